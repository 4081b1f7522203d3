"""Tests of tallies against the exact odds and against each other.

Each gives one p-value, already corrected for the comparisons inside it, and says what was off.
"""

import math
from collections import Counter
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from monte.exact import Odds
from monte.stats.counts import POWER, Evidence, binomial, pearson, pools
from monte.tally import Tally

LEAST_EXPECTED = 50  # outcomes are pooled until a chi-squared cell expects so many games
TOTALS = 3  # wins, losses and draws


def against_odds(tally: Tally, odds: Odds) -> Evidence:
    """An exact binomial test of every outcome."""
    games = tally.games
    counts = _events(tally.wins_by_turn, tally.losses_by_turn, tally.draws)
    exact = _exact_events(odds)
    for event, count in counts.items():
        if count and not exact[event]:
            return Evidence(0.0, f"{event}: {count:,} of {games:,} games, which is impossible")
    if not games:
        return Evidence()

    seen, chance = np.array(list(counts.values()), float), np.array(list(exact.values()))
    # The three totals share half of the error rate, and the outcomes by turn the other half.
    shares = np.full(len(seen), max(1, np.count_nonzero(chance[TOTALS:])))
    shares[:TOTALS] = TOTALS
    p_values = 2 * shares * binomial(seen, games, chance)
    errors = (seen - games * chance) / np.sqrt(np.maximum(games * chance * (1 - chance), 1e-300))
    worst = np.lexsort((-abs(errors), p_values))[0]
    found = f"{list(counts)[worst]}: {100 * seen[worst] / games:.4g}% of {games:,} games"
    due = f"{100 * chance[worst]:.4g}% ({errors[worst]:+.1f} standard errors)"
    return Evidence(min(1.0, float(p_values[worst])), f"{found}, not {due}")


def smallest_bias(odds: Odds, games: int, false_alarm: float) -> float:
    """The error in the win rate that `against_odds` finds nine times in ten."""
    z = special.ndtri(POWER) - special.ndtri(false_alarm / (4 * TOTALS))
    return min(1.0, float(z) * math.sqrt(odds.win * (1 - odds.win) / games))


def spread(batches: list[Tally], odds: Odds) -> Evidence:
    """Whether batches differ from each other as much as chance says, no more and no less."""
    statistic, freedom = _homogeneity(batches, odds)
    if freedom < 10:  # too few for the lower tail: by luck, whole numbers can agree exactly
        return Evidence()
    tail = min(special.chdtr(freedom, statistic), special.chdtrc(freedom, statistic))
    cause = "copied or scaled up" if statistic > freedom else "repeated or not random"
    found = f"{len(batches)} batches have {statistic / freedom:.2g} times the variance of chance"
    # Two tails, and twice that as the distribution is approximate.
    return Evidence(min(1.0, 4 * float(tail)), f"{found}, as if games were {cause}")


def difference(first: Tally, second: Tally, odds: Odds) -> float:
    """The p-value for two tallies having come from the same odds, whatever those are."""
    statistic, freedom = _homogeneity([first, second], odds)
    return min(1.0, 2 * float(special.chdtrc(freedom, statistic))) if freedom else 1.0


def repeats(batches: dict[str, Tally], odds: Odds) -> Evidence:
    """Whether two batches of one size gave the very same tally."""
    tally, copies = Counter(batches.values()).most_common(1)[0]
    if copies == 1:
        return Evidence()
    first, second, *_ = (name for name, other in batches.items() if other == tally)
    chance = min(1.0, math.comb(len(batches), 2) * chance_of_a_match(odds, tally.games))
    return Evidence(chance, f"{first} and {second} gave the same tally, so a stream repeats")


def chance_of_a_match(odds: Odds, games: int) -> float:
    """A generous bound on the chance that two independent tallies are equal.

    It is twice the normal density of their difference at zero. Pooling only raises the chance.
    """
    chances = _outcome_chances(odds)
    pooled = np.add.reduceat(chances, pools(chances, 2 / games))
    density = (4 * math.pi * games) ** ((1 - len(pooled)) / 2) / math.sqrt(pooled.prod())
    return min(1.0, 2 * float(density))


def _events(wins: tuple[Any, ...], losses: tuple[Any, ...], draws: Any) -> dict[str, Any]:
    """From counts of games, or from exact chances."""
    events = {"wins": sum(wins), "losses": sum(losses), "draws": draws}
    ended = accumulate(win + loss for win, loss in zip(wins, losses, strict=True))
    for turn, (win, loss, over) in enumerate(zip(wins, losses, ended, strict=True), 1):
        events[f"wins on turn {turn}"] = win
        events[f"losses on turn {turn}"] = loss
        events[f"games decided by turn {turn}"] = over
    return events


@lru_cache(maxsize=64)
def _exact_events(odds: Odds) -> dict[str, float]:
    events = _events(odds.win_by_turn, odds.loss_by_turn, odds.draw)
    return {event: float(chance) for event, chance in events.items()}


@lru_cache(maxsize=64)
def _outcome_chances(odds: Odds) -> NDArray[Any]:
    """From the quickest loss to the quickest win, so that neighbours are alike."""
    return np.array([*odds.loss_by_turn, odds.draw, *odds.win_by_turn[::-1]], float)


def _homogeneity(batches: list[Tally], odds: Odds) -> tuple[float, int]:
    """Pearson's statistic for batches by pooled outcomes, and its degrees of freedom."""
    if len(batches) < 2:
        return 0.0, 0
    starts = pools(_outcome_chances(odds), LEAST_EXPECTED / min(b.games for b in batches))
    table = np.array([[*b.losses_by_turn, b.draws, *b.wins_by_turn[::-1]] for b in batches], float)
    return pearson(np.add.reduceat(table, starts, axis=1))
