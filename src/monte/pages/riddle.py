"""What `solve` and `simulate` print."""

from collections import Counter

from monte.cards import PACK, PUZZLE_DECKS
from monte.display.content import NOTHING, Section, Table
from monte.display.numbers import percent, short_fraction
from monte.display.text import listed
from monte.riddle.matchups import (
    Chance,
    Decks,
    Matchup,
    best_counters,
    best_picks,
    verdict,
)
from monte.schema import Document
from monte.tally import Tally

FACES = {11: "J", 12: "Q", 13: "K", 14: "A"}


def rules(target: int, ties: str) -> str:
    winner = "the dealer" if ties == "dealer" else ties
    return f"First to {target}, ties to {winner}"


def as_data(matchups: list[Matchup]) -> Document:
    counters = best_counters(matchups)
    return {
        "matchups": [_matchup_as_data(matchup) for matchup in matchups],
        "counters": {counter.player: counter.dealer for counter in counters},
        "best_picks": [pick.player for pick in best_picks(matchups)],
        "verdict": verdict(matchups),
    }


def _matchup_as_data(matchup: Matchup) -> Document:
    decks: Document = {"player": matchup.player, "dealer": matchup.dealer}
    tally = matchup.tally
    if tally is None:
        return decks | {
            "win": str(matchup.win),
            "loss": str(matchup.loss),
            "draw": str(matchup.draw),
        }
    return decks | {
        "games": tally.games,
        "wins": tally.wins,
        "losses": tally.losses,
        "draws": tally.draws,
        "win_rate": tally.win_rate,
        "std_error": tally.std_error,
        "interval": tally.interval(),
        "exact": None if matchup.exact is None else str(matchup.exact),
    }


def sections(
    decks: Decks,
    title: str,
    matchups: list[Matchup],
    *notes: str,
) -> list[Section]:
    any_draws = any(matchup.draw for matchup in matchups)
    lines = [_cells(matchup, any_draws) for matchup in matchups]
    return [
        _decks_as_read(decks),
        Section(title, [Table.of_rows(lines, text_columns=2), *notes]),
        _advice(matchups),
    ]


def _decks_as_read(decks: Decks) -> Section:
    if decks.items() <= PUZZLE_DECKS.items():
        return Section("", [])
    lines = [[name, _written(cards)] for name, cards in decks.items()]
    return Section("", [Table(["deck", "cards"], lines, text_columns=2)])


def _advice(matchups: list[Matchup]) -> Section:
    lines = [
        [counter.player, counter.dealer, percent(counter.win)]
        for counter in best_counters(matchups)
    ]
    table = Table(["if you take", "his best counter", "you win"], lines, text_columns=2)
    picks = [pick.player for pick in best_picks(matchups)]
    best = picks[0]
    if len(picks) > 1:
        best = f"nothing to choose between {listed(picks)}"
    advice = f"Your best pick: {best}."
    return Section("", [table, advice, verdict(matchups)])


def _cells(matchup: Matchup, with_draws: bool) -> dict[str, str]:
    cells = {"you": matchup.player, "dealer": matchup.dealer}
    if matchup.tally:
        return cells | _simulated_cells(matchup, matchup.tally, with_draws)
    cells["win"] = _exactly(matchup.win)
    cells["loss"] = _exactly(matchup.loss)
    if with_draws:
        cells["draw"] = _exactly(matchup.draw)
    return cells


def _exactly(chance: Chance) -> str:
    fraction = short_fraction(chance)
    percentage = percent(chance, 3)
    return f"{fraction} {percentage:>8}".lstrip()


def _simulated_cells(
    matchup: Matchup,
    tally: Tally,
    with_draws: bool,
) -> dict[str, str]:
    # A hundred times the games earn one more decimal.
    digits = len(str(tally.games))
    decimals = max(2, digits // 2 - 1)

    def in_percent(chance: Chance) -> str:
        percentage = 100 * float(chance)
        return f"{percentage:.{decimals}f}"

    low, high = tally.interval()
    cells = {
        "win %": in_percent(matchup.win),
        "std error": in_percent(tally.std_error),
        "95% interval": f"{in_percent(low)}-{in_percent(high)}",
        "exact": NOTHING if matchup.exact is None else in_percent(matchup.exact),
    }
    if with_draws:
        cells["draw %"] = in_percent(matchup.draw)
    return cells


def _written(cards: tuple[int, ...]) -> str:
    # Among numbers that no pack has, letters would puzzle.
    faces = FACES if set(cards) <= set(PACK) else {}
    words = []
    for rank, count in sorted(Counter(cards).items(), reverse=True):
        card = faces.get(rank, str(rank))
        if count > 1:
            words.append(f"{count}x{card}")
        else:
            words.append(card)
    return " ".join(words)
