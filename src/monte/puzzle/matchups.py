"""The puzzle's question for any decks: which should you pick, and should you bet at all?

The bet is at even money and a draw returns the stake, so a match-up is worth its chance of a win
less its chance of a loss: its *edge*.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from statistics import NormalDist

from monte.cards import PUZZLE_DECKS, parse_deck
from monte.display.numbers import percent, short_fraction
from monte.display.text import distinct, printable
from monte.exact import Odds
from monte.game import Game
from monte.system.arguments import quoted
from monte.tally import Tally

MAX_DECKS = 20
MAX_NAME = 40

Chance = Fraction | float
Decks = dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class Matchup:
    player: str
    dealer: str
    win: Chance
    loss: Chance
    draw: Chance
    error: float = 0.0  # the standard error of a simulated edge
    tally: Tally | None = None  # of a simulated one,
    exact: Fraction | None = None  # and its chance of a win, if that is quick to work out

    @property
    def edge(self) -> Chance:
        return self.win - self.loss


def exact_matchup(player: str, dealer: str, odds: Odds) -> Matchup:
    return Matchup(player, dealer, odds.win, odds.loss, odds.draw)


def simulated_matchup(player: str, dealer: str, tally: Tally, odds: Odds | None) -> Matchup:
    # Two wins and two losses are added, or a few games that all went one way would look certain.
    games = tally.games + 4
    variance = 1 - tally.draws / games - ((tally.wins - tally.losses) / games) ** 2
    win, loss, draw = (count / tally.games for count in (tally.wins, tally.losses, tally.draws))
    exact = odds.win if odds else None
    return Matchup(player, dealer, win, loss, draw, math.sqrt(variance / games), tally, exact)


def named_decks(texts: list[str]) -> Decks:
    """Decks typed as "red", "4xA 4x9" or "mine=4xA 4x9". None means the puzzle's three."""
    texts = texts or list(PUZZLE_DECKS)
    if not 2 <= len(texts) <= MAX_DECKS:
        raise ValueError(f"give 2 to {MAX_DECKS} decks, each in quotes, not {len(texts)}")
    names, decks = [], []
    for number, text in enumerate(texts, 1):
        # Under an ASCII locale, Python leaves a terminal's UTF-8 undecoded.
        text = text.encode(errors="surrogateescape").decode(errors="replace")
        name, _, cards = (part.strip() for part in text.rpartition("="))
        if len(name) > MAX_NAME:
            raise ValueError(f"the name {quoted(name)} is longer than {MAX_NAME} characters")
        names.append(name or (cards.lower() if cards.lower() in PUZZLE_DECKS else f"deck {number}"))
        try:
            decks.append(parse_deck(cards))
        except ValueError as error:
            raise ValueError(f"{names[-1]}: {error}") from None
        if sorted(decks[names.index(names[-1])]) != sorted(decks[-1]):
            raise ValueError(f"two different decks are named {quoted(names[-1])}")
    return dict(zip(distinct(names), decks, strict=True))


def pairings(decks: Decks, target: int, ties: str) -> dict[tuple[str, str], Game]:
    return {(a, b): Game(decks[a], decks[b], target, ties) for a, b in permutations(decks, 2)}


def best_counters(matchups: list[Matchup]) -> list[Matchup]:
    """For each deck that the player might take, the match-up that the dealer would choose."""
    return [
        min((m for m in matchups if m.player == player), key=lambda m: (m.edge, m.win))
        for player in dict.fromkeys(m.player for m in matchups)
    ]


def best_picks(matchups: list[Matchup]) -> list[Matchup]:
    """The best of those for the player, and any that cannot be told from it."""
    counters, z = best_counters(matchups), _z(matchups)
    top = max(counters, key=lambda m: m.edge)
    return [m for m in counters if top.edge - m.edge <= z * math.hypot(top.error, m.error)]


def verdict(matchups: list[Matchup]) -> str:
    counters, picks, z = best_counters(matchups), best_picks(matchups), _z(matchups)
    best = max(picks, key=lambda m: m.edge)
    alike = all(abs(float(m.win - best.win)) <= z * best.error for m in picks)
    if alike and len(picks) == len(counters):
        lead = "Whichever deck you take,"
    else:
        lead = f"Take {printable(best.player)} and he takes {printable(best.dealer)}:"
    outcome = f"you win {_chance(best.win)}"
    if best.draw:
        outcome += f", lose {_chance(best.loss)} and draw {_chance(best.draw)}"

    if best.edge > z * best.error:
        advice = "take the bet"
    elif all(m.edge < -z * m.error for m in counters):
        advice = "decline the bet"
    else:
        advice = "the bet is too close to call" if best.error else "the bet is fair"
    return f"{lead} {outcome}, so {advice}."


def _chance(chance: Chance) -> str:
    if not isinstance(chance, Fraction):
        return f"about {percent(chance)}"
    return ", ".join(filter(None, (short_fraction(chance), percent(chance))))


def _z(matchups: list[Matchup]) -> float:
    """Standard errors that leave 1% for a wrong call on any of the match-ups."""
    return -NormalDist().inv_cdf(0.005 / len(matchups))
