"""Rewrite the charts and generated tables of the README and docs from docs/report.json."""

import re
from dataclasses import replace
from pathlib import Path

from monte.reports.compare import Comparison
from monte.reports.estimates import DRIFT, inverse
from monte.reports.load import load
from monte.reports.speedups import PUZZLE

from monte import solve
from monte.display.document import times_with_interval
from monte.puzzle.heatmap import heatmap
from monte.puzzle.matchups import exact_matchup, named_decks, pairings
from monte.reports import charts, markdown, side_by_side, summary

DOCS = Path(__file__).parent
REPORT = load(DOCS / "report.json")


def pages() -> dict[Path, str]:
    """Each page that has generated text, as it should read."""
    speeds = summary.throughput(REPORT)
    machine = side_by_side.machines(Comparison([REPORT]))
    table, notes = speeds[0].blocks[0], " ".join(speeds[0].blocks[1:-1])
    (row,) = (r for r in REPORT.rows if r.fullname.endswith("[cython-tuned-puzzle-c++-30]"))
    race = (
        f"On the puzzle, cython-tuned has {times_with_interval(inverse(row.over_rival, DRIFT))} "
        "the speed of the plain loop in C++ (std::shuffle, mt19937_64, -O3 -march=native)."
    )
    generated = {
        DOCS.parent / "README.md": [replace(speeds[0], blocks=[table, notes, race])],
        DOCS / "figures.md": [machine, *speeds, *summary.details(REPORT)],
    }
    return {
        path: re.sub(
            r"(?<=<!-- generated -->\n).*(?=<!-- end -->)",
            lambda _, sections=sections: markdown.render(sections),
            path.read_text(encoding="utf-8"),
            flags=re.DOTALL,
        )
        for path, sections in generated.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
    bars = charts.speedup_bars([REPORT.label], [REPORT.by_backend(PUZZLE)], width=7)
    (DOCS / "speedups.svg").write_bytes(bars)
    games = pairings(named_decks([]), 5, "nobody")
    matchups = [exact_matchup(*pair, solve(game)) for pair, game in games.items()]
    (DOCS / "heatmap.svg").write_bytes(heatmap(matchups, "First to 5: exact odds", "svg"))
