"""Rewrite the manual's charts, tables and code listings from their sources."""

import json
import re
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from monte import solve
from monte.display import markdown
from monte.display.document import Section, Table
from monte.display.numbers import number, span
from monte.display.plots import draw
from monte.puzzle.heatmap import heatmap
from monte.puzzle.matchups import exact_matchup, named_decks, pairings
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.speedups import speedups_in
from monte.reports.read.load import load
from monte.reports.render import charts, further, machines, outline, summary_tables
from monte.reports.render.wording import as_fast, times
from monte.stats.estimates import ratio_within

DOCS = Path(__file__).parent
ROOT = DOCS.parent
REPORT = load(DOCS / "report.json")
WORKLOADS = {
    "card game": REPORT,
    "Asian option": load(DOCS / "report-asian-option.json"),
    "random walks": load(DOCS / "report-random-walks.json"),
}
CLAIMS = {
    "lesson": {
        "python-no-shuffle": "python, without its two shuffles",
        "numba-global-shuffle": "numba, with np.random.shuffle",
        "numba-pcg64": "numba, with words from NumPy's PCG64, through a pointer",
        "cython-pcg64": "cython, with the same",
        "numba-integers": "numba, with Generator.integers for each draw",
    },
    "choosing": {
        "edges-in-memory": (
            "numba-tuned, with the puzzle's edges in memory and not in registers"
        ),
        "edges-for-packs": (
            "numba-tuned on full packs, keeping edges and not the cards dealt"
        ),
        "no-rejection": "numba-tuned, rejecting no word, and so biased",
        "numpy-temporaries": (
            "numpy-tuned, with a new array for each comparison with an edge"
        ),
        "numpy-unaligned": "numpy-tuned, with rows that do not start on a cache line",
    },
    "race": {
        "numba-own-normals": "Option: numba, with its own rng.standard_normal()",
        "cython-numpys-normals": (
            "Option: cython, calling NumPy's C function for normals"
        ),
        "walkers-together": "Walks: numba, moving all the walkers a step at a time",
    },
}


def claims(page: str) -> str:
    measured = json.loads((DOCS / "claims.json").read_bytes())
    lines = []
    for name, text in CLAIMS[page].items():
        ratio, low, high = measured[name]
        lines.append([text, f"{number(ratio)}x {span(low, high)}"])
    table = Table(["one thing changed", "time, over the original's"], lines)
    return markdown.table(table) + "\n"


def headline() -> str:
    [row] = [row for row in REPORT.rows if "[cython-tuned-puzzle-c++]" in row.fullname]
    gain = ratio_within(row.rival_time, row.time)
    race = (
        f"cython-tuned is {as_fast(gain, 'ordinary C++')}: the same game with "
        "std::shuffle and mt19937_64, built with -O3 -march=native."
    )
    [efforts] = summary_tables.by_effort(REPORT)
    return markdown.render([replace(efforts, blocks=[*efforts.blocks, race])])


def whole_report() -> str:
    sections = [machines.section([REPORT], every_fact=True)]
    sections += outline.speeds(Comparison([REPORT]))
    sections += further.sections(REPORT, goals=True)
    return markdown.render(sections)


def three_workloads() -> str:
    gains = [speedups_in(report, report.main_group) for report in WORKLOADS.values()]
    lines = []
    for tool in ("numpy", "numba", "cython"):
        lines.append([tool] + [times(on_one[tool]) for on_one in gains])
    table = Table(["port", *WORKLOADS], lines)
    return markdown.render([Section("Speed-up over pure Python", [table])])


def listing(path: str, *names: str) -> str:
    """These functions as they stand in the file, each with its decorators."""
    source = (ROOT / path).read_text(encoding="utf-8")
    found = []
    for name in names:
        head = rf"^(?:@\w+\n)*( *)c?def [\w ]*\b{name}\((?:.*\n)*?.*:\n"
        body = r"(?:\1 +.*\n)+"
        found.append(dedent(re.search(head + body, source, re.MULTILINE)[0]))
    code = "\n\n".join(found)
    return f"```{'cython' if path.endswith('x') else 'python'}\n{code}```\n"


def filled(block: re.Match[str]) -> str:
    maker, *arguments = block[1].split()
    return f"<!-- generated: {block[1]} -->\n{globals()[maker](*arguments)}<!-- end -->"


def pages() -> dict[Path, str]:
    """Each page as it should read. A block names the function that fills it."""
    block = re.compile(r"<!-- generated: ([^>]+) -->\n.*?<!-- end -->", re.DOTALL)
    paths = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
    return {path: block.sub(filled, path.read_text(encoding="utf-8")) for path in paths}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
    chart = charts.lead(Comparison([REPORT]))
    (DOCS / "speedups.svg").write_bytes(draw(chart, "svg", slide=True))
    games = pairings(named_decks([]), 5, "nobody")
    matchups = [exact_matchup(*pair, solve(game)) for pair, game in games.items()]
    (DOCS / "heatmap.svg").write_bytes(
        heatmap(matchups, "First to 5: exact odds", "svg")
    )
