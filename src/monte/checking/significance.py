"""Tests of tallies against the exact odds and against each other.

A tally counts how a batch of games ended: won or lost on each turn, or drawn. The odds
give the chance of each of those outcomes. Each test gives one p-value, already
corrected for the comparisons inside it, and says what was off.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import lru_cache

import numpy as np
from scipy import special

from monte.exact import Odds
from monte.stats.counts import (
    POWER,
    ChiSquared,
    Evidence,
    Floats,
    binomial,
    binomial_error,
    pearson,
    pool_starts,
)
from monte.tally import Tally

LEAST_EXPECTED = 50  # games in a chi-squared cell; outcomes are pooled until it has
TOTALS = 3  # wins, losses and draws
LEAST_DEGREES_OF_FREEDOM = 10  # with fewer, the counts can agree exactly by luck
LEAST_VARIANCE = 1e-300  # so that a variance of zero can be divided by

Amount = int | Fraction  # a count of games, or an exact chance


def against_odds(tally: Tally, odds: Odds) -> Evidence:
    """An exact binomial test of each of `_events`. The worst fit is reported."""
    games = tally.games
    counts = _events(tally.wins_by_turn, tally.losses_by_turn, tally.draws)
    exact = _exact_events(odds)
    for event, count in counts.items():
        if count and not exact[event]:
            detail = f"{event}: {count:,} of {games:,} games, which is impossible"
            return Evidence(0.0, detail)
    if not games:
        return Evidence()

    seen = np.array(list(counts.values()), float)
    chance = np.array(list(exact.values()))
    p_values = _bonferroni_factors(chance) * binomial(seen, games, chance)

    expected = games * chance
    variance = np.maximum(expected * (1 - chance), LEAST_VARIANCE)
    z_scores = (seen - expected) / np.sqrt(variance)
    worst_first = np.lexsort((-abs(z_scores), p_values))  # by p-value, then z-score
    worst = worst_first[0]
    event = list(counts)[worst]
    percent_seen = 100 * seen[worst] / games
    percent_due = 100 * chance[worst]
    detail = (
        f"{event}: {percent_seen:.4g}% of {games:,} games, "
        f"not {percent_due:.4g}% ({z_scores[worst]:+.1f} standard errors)"
    )
    return Evidence(min(1.0, float(p_values[worst])), detail)


def _bonferroni_factors(chance: Floats) -> Floats:
    """What to multiply each event's p-value by, given each event's chance.

    The totals share half of the false alarms, and the events by turn the other half.
    """
    possible_by_turn = np.count_nonzero(chance[TOTALS:])
    tests_in_its_half = np.full(len(chance), max(1, possible_by_turn))
    tests_in_its_half[:TOTALS] = TOTALS
    return np.asarray(2 * tests_in_its_half)


def smallest_bias(odds: Odds, games: int, false_alarm: float) -> float:
    """The error in the win rate that `against_odds` finds nine times in ten."""
    for_the_wins = false_alarm / (2 * TOTALS)  # the totals share half of the rate
    one_tail = for_the_wins / 2
    z = special.ndtri(POWER) - special.ndtri(one_tail)
    return min(1.0, float(z) * binomial_error(float(odds.win), games))


def spread(batches: list[Tally], odds: Odds) -> Evidence:
    """Whether batches differ as much as chance says, by a two-sided chi-squared."""
    statistic, degrees_of_freedom = _homogeneity(batches, odds)
    if degrees_of_freedom < LEAST_DEGREES_OF_FREEDOM:
        return Evidence()
    lower_tail = special.chdtr(degrees_of_freedom, statistic)
    upper_tail = special.chdtrc(degrees_of_freedom, statistic)
    # Two tails, and twice that as the distribution is approximate.
    smaller_tail = float(min(lower_tail, upper_tail))
    p_value = min(1.0, 4 * smaller_tail)

    ratio = statistic / degrees_of_freedom
    cause = "copied or scaled up" if ratio > 1 else "repeated or not random"
    detail = (
        f"{len(batches)} batches have {ratio:.2g} times the variance of chance, as if "
        f"games were {cause}"
    )
    return Evidence(p_value, detail)


def difference(first: Tally, second: Tally, odds: Odds) -> float:
    """The p-value for two tallies having the same odds, whatever those are."""
    statistic, degrees_of_freedom = _homogeneity([first, second], odds)
    if not degrees_of_freedom:
        return 1.0
    upper_tail = float(special.chdtrc(degrees_of_freedom, statistic))
    return min(1.0, 2 * upper_tail)  # doubled, as the distribution is approximate


def repeats(batches: dict[str, Tally], odds: Odds) -> Evidence:
    """Whether two batches of one size gave the very same tally."""
    copies_of = Counter(batches.values())
    [(commonest, copies)] = copies_of.most_common(1)
    if copies == 1:
        return Evidence()
    alike = [name for name in batches if batches[name] == commonest]
    first, second = alike[:2]
    pairs = math.comb(len(batches), 2)
    chance = min(1.0, pairs * chance_of_a_match(odds, commonest.games))
    detail = f"{first} and {second} gave the same tally, so a stream repeats"
    return Evidence(chance, detail)


def chance_of_a_match(odds: Odds, games: int) -> float:
    """A generous bound on the chance that two independent tallies are equal.

    Their difference is about multivariate normal, and this is twice its density at
    zero. Rare outcomes are pooled for that to hold, which only makes a match likelier.
    """
    chances = _outcome_chances(odds)
    least_chance = 2 / games  # so that each pool expects two games
    first_of_each_pool = pool_starts(chances, least_chance)
    pooled = _sum_each_pool(chances, first_of_each_pool)
    dimensions = len(pooled) - 1  # the last count follows from the others
    normalising_factor = (4 * math.pi * games) ** (-dimensions / 2)
    density = normalising_factor / math.sqrt(pooled.prod())
    return min(1.0, 2 * float(density))


def _events(
    wins: tuple[Amount, ...],
    losses: tuple[Amount, ...],
    draws: Amount,
) -> dict[str, Amount]:
    """The count or chance of each event that is tested, by name. Totals come first."""
    events = {"wins": sum(wins), "losses": sum(losses), "draws": draws}
    decided: Amount = 0
    by_turn = zip(wins, losses, strict=True)
    for turn, (win, loss) in enumerate(by_turn, 1):
        decided += win + loss
        events[f"wins on turn {turn}"] = win
        events[f"losses on turn {turn}"] = loss
        events[f"games decided by turn {turn}"] = decided
    return events


@lru_cache(maxsize=64)
def _exact_events(odds: Odds) -> dict[str, float]:
    events = _events(odds.win_by_turn, odds.loss_by_turn, odds.draw)
    return {event: float(chance) for event, chance in events.items()}


@lru_cache(maxsize=64)
def _outcome_chances(odds: Odds) -> Floats:
    """Each outcome's chance, from the quickest loss to the quickest win.

    In that order neighbours are alike, so they can be pooled.
    """
    wins = odds.win_by_turn[::-1]
    return np.array([*odds.loss_by_turn, odds.draw, *wins], float)


def _outcome_counts(tally: Tally) -> list[int]:
    """Each outcome's count, from the quickest loss to the quickest win."""
    wins = tally.wins_by_turn[::-1]
    return [*tally.losses_by_turn, tally.draws, *wins]


def _homogeneity(batches: list[Tally], odds: Odds) -> ChiSquared:
    """Pearson's test of homogeneity: do all the batches have the same odds?

    The exact `odds` only decide which outcomes are rare enough to be pooled.
    """
    if len(batches) < 2:
        return ChiSquared(0.0, 0)
    fewest_games = min(batch.games for batch in batches)
    least_chance = LEAST_EXPECTED / fewest_games
    first_of_each_pool = pool_starts(_outcome_chances(odds), least_chance)
    counts = np.array([_outcome_counts(batch) for batch in batches], float)
    pooled_counts = _sum_each_pool(counts, first_of_each_pool)
    return pearson(pooled_counts)


def _sum_each_pool(by_outcome: Floats, first_of_each_pool: list[int]) -> Floats:
    """Add up neighbours in each row: [1, 2, 3, 4] with pools at 0, 3 gives [6, 4]."""
    return np.add.reduceat(by_outcome, first_of_each_pool, axis=-1)
