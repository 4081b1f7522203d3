"""What `solve` and `simulate` print."""

from collections import Counter
from typing import Any

from monte.cards import PACK, PUZZLE_DECKS
from monte.display.document import Section, Table
from monte.display.text import listed
from monte.exact import Odds
from monte.puzzle.matchups import (
    Chance,
    Matchup,
    best_counters,
    best_picks,
    percent,
    short_fraction,
    verdict,
)
from monte.tally import Tally

Decks = dict[str, tuple[int, ...]]
Pair = tuple[str, str]


def rules(target: int, ties: str) -> str:
    return f"First to {target}, ties to {'the dealer' if ties == 'dealer' else ties}"


def solved(decks: Decks, title: str, matchups: list[Matchup]) -> list[Section]:
    def cell(chance: Chance) -> str:
        fraction = short_fraction(chance)
        return f"{fraction if '/' in fraction else ''} {percent(chance, 3):>8}".lstrip()

    outcomes = ["win", "loss"] + ["draw"] * any(m.draw for m in matchups)
    lines = [[m.player, m.dealer, *(cell(getattr(m, x)) for x in outcomes)] for m in matchups]
    return _answer(decks, title, [Table(["you", "dealer", *outcomes], lines, 2)], matchups)


def simulated(
    decks: Decks,
    title: str,
    how: str,
    matchups: list[Matchup],
    tallies: dict[Pair, Tally],
    odds: dict[Pair, Odds],
) -> list[Section]:
    games = next(iter(tallies.values())).games
    decimals = max(2, len(str(games)) // 2 - 1)
    draws = any(m.draw for m in matchups)

    def figure(chance: Chance) -> str:
        return f"{100 * float(chance):.{decimals}f}"

    lines = [
        [
            *pair,
            figure(tally.win_rate),
            figure(tally.std_error),
            "-".join(map(figure, tally.interval())),
            figure(odds[pair].win) if pair in odds else "-",
            *[figure(m.draw)] * draws,
        ]
        for m, (pair, tally) in zip(matchups, tallies.items(), strict=True)
    ]
    headers = ["you", "dealer", "win %", "std error", "95% interval", "exact", *["draw %"] * draws]
    return _answer(decks, title, [Table(headers, lines, 2), how], matchups)


def solved_data(matchups: list[Matchup]) -> dict[str, Any]:
    def odds(m: Matchup) -> dict[str, Any]:
        return {"win": str(m.win), "loss": str(m.loss), "draw": str(m.draw)}

    return _data(matchups, [odds(m) for m in matchups])


def simulated_data(
    matchups: list[Matchup], tallies: dict[Pair, Tally], odds: dict[Pair, Odds]
) -> dict[str, Any]:
    figures = [
        {key: getattr(tally, key) for key in ("games", "wins", "losses", "draws")}
        | {
            "win_rate": tally.win_rate,
            "std_error": tally.std_error,
            "interval": tally.interval(),
            "exact": str(odds[pair].win) if pair in odds else None,
        }
        for pair, tally in tallies.items()
    ]
    return _data(matchups, figures)


def _data(matchups: list[Matchup], figures: list[dict[str, Any]]) -> dict[str, Any]:
    pairs = zip(matchups, figures, strict=True)
    return {
        "matchups": [{"player": m.player, "dealer": m.dealer} | each for m, each in pairs],
        "counters": {m.player: m.dealer for m in best_counters(matchups)},
        "best_picks": [m.player for m in best_picks(matchups)],
        "verdict": verdict(matchups),
    }


def _answer(
    decks: Decks, title: str, figures: list[str | Table], matchups: list[Matchup]
) -> list[Section]:
    counters = [[m.player, m.dealer, percent(m.win)] for m in best_counters(matchups)]
    picks = [m.player for m in best_picks(matchups)]
    pick = picks[0] if len(picks) == 1 else f"nothing to choose between {listed(picks)}"
    table = Table(["if you take", "his best counter", "you win"], counters, 2)
    sections = [
        Section(title, figures),
        Section("", [table, f"Your best pick: {pick}.", verdict(matchups)]),
    ]
    if any(
        PUZZLE_DECKS.get(name) != cards for name, cards in decks.items()
    ):  # show how they were read
        lines = [[name, _written(cards)] for name, cards in decks.items()]
        sections.insert(0, Section("", [Table(["deck", "cards"], lines, 2)]))
    return sections


def _written(cards: tuple[int, ...]) -> str:
    counts = sorted(Counter(cards).items(), reverse=True)
    # Letters for a deck that could come from a pack; among other numbers they would puzzle.
    faces = {11: "J", 12: "Q", 13: "K", 14: "A"} if set(cards) <= set(PACK) else {}
    return " ".join(
        f"{count}x" * (count > 1) + faces.get(rank, str(rank)) for rank, count in counts
    )
