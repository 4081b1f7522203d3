"""The puzzle's question for any decks: which should you pick, and should you bet?

The bet is at even money and a draw returns the stake. So a match-up is worth its chance
of a win less its chance of a loss: its *edge*.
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
from monte.system.errors import UsageError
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
    # Only for one that was simulated:
    error: float = 0.0  # the standard error of its edge
    tally: Tally | None = None
    exact: Fraction | None = None  # its chance of a win, if that is quick to work out

    @property
    def edge(self) -> Chance:
        return self.win - self.loss


def exact_matchup(player: str, dealer: str, odds: Odds) -> Matchup:
    return Matchup(
        player,
        dealer,
        win=odds.win,
        loss=odds.loss,
        draw=odds.draw,
    )


def simulated_matchup(
    player: str,
    dealer: str,
    tally: Tally,
    odds: Odds | None,
) -> Matchup:
    # With two more wins and losses, a few games that went one way do not look certain.
    padded_games = tally.games + 4
    padded_edge = (tally.wins - tally.losses) / padded_games
    variance = 1 - tally.draws / padded_games - padded_edge**2
    return Matchup(
        player,
        dealer,
        win=tally.wins / tally.games,
        loss=tally.losses / tally.games,
        draw=tally.draws / tally.games,
        error=math.sqrt(variance / padded_games),
        tally=tally,
        exact=odds.win if odds else None,
    )


def named_decks(texts: list[str]) -> Decks:
    """Decks typed as "red", "4xA 4x9" or "mine=4xA 4x9". None means the puzzle's."""
    texts = texts or list(PUZZLE_DECKS)
    if not 2 <= len(texts) <= MAX_DECKS:
        raise UsageError(
            f"give 2 to {MAX_DECKS} decks, each in quotes, not {len(texts)}"
        )
    names = []
    decks = []
    for number, text in enumerate(texts, 1):
        name, deck = _named_deck(text, number)
        names.append(name)
        decks.append(deck)
        first_of_that_name = decks[names.index(name)]
        if sorted(first_of_that_name) != sorted(deck):
            raise UsageError(f"two different decks are named {quoted(name)}")
    return dict(zip(distinct(names), decks, strict=True))


def _named_deck(text: str, number: int) -> tuple[str, tuple[int, ...]]:
    # Under an ASCII locale, Python leaves a terminal's UTF-8 undecoded.
    text = text.encode(errors="surrogateescape").decode(errors="replace")
    name, _, cards = text.rpartition("=")
    name = name.strip()
    cards = cards.strip()
    if len(name) > MAX_NAME:
        raise UsageError(
            f"the name {quoted(name)} is longer than {MAX_NAME} characters"
        )
    if not name:
        name = f"deck {number}"
        if cards.lower() in PUZZLE_DECKS:
            name = cards.lower()
    try:
        return name, parse_deck(cards)
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None


def pairings(decks: Decks, target: int, ties: str) -> dict[tuple[str, str], Game]:
    return {
        (player, dealer): Game(
            player=decks[player],
            dealer=decks[dealer],
            target=target,
            ties=ties,
        )
        for player, dealer in permutations(decks, 2)
    }


def best_counters(matchups: list[Matchup]) -> list[Matchup]:
    """For each deck that the player might take, the dealer's best reply."""
    counters = []
    for player in dict.fromkeys(matchup.player for matchup in matchups):
        replies = [matchup for matchup in matchups if matchup.player == player]
        hardest = min(replies, key=lambda reply: (reply.edge, reply.win))
        counters.append(hardest)
    return counters


def best_picks(matchups: list[Matchup]) -> list[Matchup]:
    """The best of those for the player, and any that cannot be told from it."""
    counters = best_counters(matchups)
    best = max(counters, key=lambda counter: counter.edge)
    z = _standard_errors_to_be_sure(matchups)
    level = []
    for counter in counters:
        noise = z * math.hypot(best.error, counter.error)
        if best.edge - counter.edge <= noise:
            level.append(counter)
    return level


def verdict(matchups: list[Matchup]) -> str:
    counters = best_counters(matchups)
    picks = best_picks(matchups)
    best = max(picks, key=lambda pick: pick.edge)
    z = _standard_errors_to_be_sure(matchups)

    noise = z * best.error
    alike = [pick for pick in picks if math.fabs(pick.win - best.win) <= noise]
    if len(alike) == len(counters):
        choice = "Whichever deck you take,"
    else:
        yours = printable(best.player)
        his = printable(best.dealer)
        choice = f"Take {yours} and he takes {his}:"

    outcome = f"you win {_in_words(best.win)}"
    if best.draw:
        lose = _in_words(best.loss)
        draw = _in_words(best.draw)
        outcome += f", lose {lose} and draw {draw}"

    if best.edge > z * best.error:
        advice = "take the bet"
    elif all(counter.edge < -z * counter.error for counter in counters):
        advice = "decline the bet"
    elif best.error:
        advice = "the bet is too close to call"
    else:
        advice = "the bet is fair"
    return f"{choice} {outcome}, so {advice}."


def _in_words(chance: Chance) -> str:
    if not isinstance(chance, Fraction):
        return f"about {percent(chance)}"
    if fraction := short_fraction(chance):
        return f"{fraction}, {percent(chance)}"
    return percent(chance)


def _standard_errors_to_be_sure(matchups: list[Matchup]) -> float:
    """So many leave 1% for a wrong call on any of the match-ups."""
    return -NormalDist().inv_cdf(0.005 / len(matchups))
