"""What `solve` and `simulate` print."""

from collections import Counter
from typing import Any

from monte.cards import PACK, PUZZLE_DECKS
from monte.display.document import Section, Table
from monte.display.numbers import percent, short_fraction
from monte.display.text import listed
from monte.puzzle.matchups import Chance, Decks, Matchup, best_counters, best_picks, verdict


def rules(target: int, ties: str) -> str:
    return f"First to {target}, ties to {'the dealer' if ties == 'dealer' else ties}"


def as_data(matchups: list[Matchup]) -> dict[str, Any]:
    def figures(m: Matchup) -> dict[str, Any]:
        if not m.tally:
            return {"win": str(m.win), "loss": str(m.loss), "draw": str(m.draw)}
        keys = "games", "wins", "losses", "draws", "win_rate", "std_error"
        more = {"interval": m.tally.interval(), "exact": None if m.exact is None else str(m.exact)}
        return {key: getattr(m.tally, key) for key in keys} | more

    return {
        "matchups": [{"player": m.player, "dealer": m.dealer} | figures(m) for m in matchups],
        "counters": {m.player: m.dealer for m in best_counters(matchups)},
        "best_picks": [m.player for m in best_picks(matchups)],
        "verdict": verdict(matchups),
    }


def sections(decks: Decks, title: str, matchups: list[Matchup], *notes: str) -> list[Section]:
    cells = [_cells(m, any(x.draw for x in matchups)) for m in matchups]
    figures = Table([*cells[0]], [[*line.values()] for line in cells], 2)
    counters = [[m.player, m.dealer, percent(m.win)] for m in best_counters(matchups)]
    picks = [m.player for m in best_picks(matchups)]
    pick = picks[0] if len(picks) == 1 else f"nothing to choose between {listed(picks)}"
    table = Table(["if you take", "his best counter", "you win"], counters, 2)
    as_read = Table(["deck", "cards"], [[name, _written(x)] for name, x in decks.items()], 2)
    return [
        Section("", [as_read] * (not decks.items() <= PUZZLE_DECKS.items())),
        Section(title, [figures, *notes]),
        Section("", [table, f"Your best pick: {pick}.", verdict(matchups)]),
    ]


def _cells(m: Matchup, draws: bool) -> dict[str, str]:
    def figure(chance: Chance) -> str:
        if m.tally:
            return f"{100 * float(chance):.{max(2, len(str(m.tally.games)) // 2 - 1)}f}"
        return f"{short_fraction(chance)} {percent(chance, 3):>8}".lstrip()

    found = {"you": m.player, "dealer": m.dealer}
    if not m.tally:
        return found | {x: figure(getattr(m, x)) for x in ["win", "loss", *["draw"] * draws]}
    found |= {"win %": figure(m.win), "std error": figure(m.tally.std_error)}
    found["95% interval"] = "-".join(map(figure, m.tally.interval()))
    found["exact"] = "-" if m.exact is None else figure(m.exact)
    return found | ({"draw %": figure(m.draw)} if draws else {})


def _written(cards: tuple[int, ...]) -> str:
    counts = sorted(Counter(cards).items(), reverse=True)
    # Letters for a deck that could come from a pack; among other numbers they would puzzle.
    faces = {11: "J", 12: "Q", 13: "K", 14: "A"} if set(cards) <= set(PACK) else {}
    return " ".join(f"{n}x" * (n > 1) + faces.get(rank, str(rank)) for rank, n in counts)
