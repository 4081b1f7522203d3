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
from monte.display.text import distinct, printable
from monte.exact import Odds
from monte.game import Game
from monte.system.arguments import quoted
from monte.tally import Tally

MAX_DECKS = 20
MAX_NAME = 40

Chance = Fraction | float


@dataclass(frozen=True)
class Matchup:
    player: str
    dealer: str
    win: Chance
    loss: Chance
    draw: Chance
    edge_error: float = 0.0  # the standard error of a simulated edge

    @property
    def edge(self) -> Chance:
        return self.win - self.loss


def exact_matchup(player: str, dealer: str, odds: Odds) -> Matchup:
    return Matchup(player, dealer, odds.win, odds.loss, odds.draw)


def simulated_matchup(player: str, dealer: str, tally: Tally) -> Matchup:
    # Two wins and two losses are added, or a few games that all went one way would look certain.
    games = tally.games + 4
    variance = 1 - tally.draws / games - ((tally.wins - tally.losses) / games) ** 2
    shares = (count / tally.games for count in (tally.wins, tally.losses, tally.draws))
    win, loss, draw = shares
    return Matchup(player, dealer, win, loss, draw, math.sqrt(variance / games))


def named_decks(texts: list[str]) -> dict[str, tuple[int, ...]]:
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


def pairings(
    decks: dict[str, tuple[int, ...]], target: int, ties: str
) -> dict[tuple[str, str], Game]:
    return {
        (player, dealer): Game(decks[player], decks[dealer], target, ties)
        for player, dealer in permutations(decks, 2)
    }


def best_counters(matchups: list[Matchup]) -> list[Matchup]:
    """For each deck that the player might take, the match-up that the dealer would choose."""
    return [
        min((m for m in matchups if m.player == player), key=lambda m: (m.edge, m.win))
        for player in dict.fromkeys(m.player for m in matchups)
    ]


def best_picks(matchups: list[Matchup]) -> list[Matchup]:
    """The best of those for the player, and any that cannot be told from it."""
    counters = best_counters(matchups)
    best = max(counters, key=lambda m: m.edge)
    z = _z(matchups)
    return [
        m for m in counters if best.edge - m.edge <= z * math.hypot(best.edge_error, m.edge_error)
    ]


def verdict(matchups: list[Matchup]) -> str:
    counters, picks, z = best_counters(matchups), best_picks(matchups), _z(matchups)
    best = max(picks, key=lambda m: m.edge)
    alike = all(abs(float(m.win - best.win)) <= z * best.edge_error for m in picks)
    if alike and len(picks) == len(counters):
        lead = "Whichever deck you take,"
    else:
        lead = f"Take {printable(best.player)} and he takes {printable(best.dealer)}:"
    outcome = f"you win {_chance(best.win)}"
    if best.draw:
        outcome += f", lose {_chance(best.loss)} and draw {_chance(best.draw)}"

    if best.edge > z * best.edge_error:
        advice = "take the bet"
    elif all(m.edge < -z * m.edge_error for m in counters):
        advice = "decline the bet"
    else:
        advice = "the bet is too close to call" if best.edge_error else "the bet is fair"
    return f"{lead} {outcome}, so {advice}."


def percent(chance: Chance, decimals: int = 1) -> str:
    """A percentage that is never rounded to a certainty."""
    least = 10**-decimals
    if 0 < chance * 100 < least:
        return f"<{least:.{decimals}f}%"
    if 100 - least < chance * 100 < 100:
        return f">{100 - least:.{decimals}f}%"
    return f"{float(chance):.{decimals}%}"


def short_fraction(chance: Chance) -> str:
    return str(chance) if isinstance(chance, Fraction) and chance.denominator < 10**8 else ""


def _chance(chance: Chance) -> str:
    if not isinstance(chance, Fraction):
        return f"about {percent(chance)}"
    fraction = short_fraction(chance)
    return f"{fraction}, {percent(chance)}" if "/" in fraction else percent(chance)


def _z(matchups: list[Matchup]) -> float:
    """Standard errors that leave 1% for a wrong call on any of the match-ups."""
    return -NormalDist().inv_cdf(0.005 / len(matchups))
