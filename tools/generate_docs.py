"""Rewrite the manual's charts, tables and console output from their sources."""

import contextlib
import io
import json
import os
import re
import shlex
from pathlib import Path
from unittest import mock

from monte import solve
from monte.cli.app import app_for
from monte.display import markdown
from monte.display.content import Section, Table
from monte.display.numbers import number, seconds, span
from monte.display.plots import draw
from monte.pages import bench
from monte.pages.parts import startup
from monte.pages.parts.wording import time_cell, times
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.speedups import main_rows, speedup, speedups_in
from monte.reports.model import Report, Row
from monte.reports.read.load import load
from monte.riddle.heatmap import heatmap
from monte.riddle.matchups import exact_matchup, named_decks, pairings
from monte.stats.estimates import ratio_within

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
DATA = DOCS / "data"
REPORT = load(DATA / "report.json")
MACHINES = {"Zen 5": REPORT, "Zen 1": load(DATA / "zen-1.json")}
WORKLOADS = {
    "card game": REPORT,
    "Asian option": load(DATA / "report-asian-option.json"),
    "random walks": load(DATA / "report-random-walks.json"),
}
# Each with its test in the reports.
SAME_LOOP = {
    "Python": "test_throughput[python-puzzle]",
    "NumPy": "test_throughput[numpy-puzzle]",
    "Numba": "test_throughput[numba-puzzle]",
    "Cython": "test_throughput[cython-puzzle]",
    "R": "test_port[r-python-]",
    "Rcpp, with the whole loop in C++": "test_port[rcpp-looped-r-]",
    "C++": "test_port[c++-python-]",
}
CLAIMS = {
    "lesson": {
        "python-no-shuffle": "python, without its two shuffles",
        "numba-global-shuffle": "numba, with np.random.shuffle",
        "numba-pcg64": "numba, with NumPy's PCG64 generator, through a pointer",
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
        "no-rejection": "numba-tuned without rejection sampling (slightly biased)",
        "numpy-temporaries": (
            "numpy-tuned, with a new array for each comparison with an edge"
        ),
        "numpy-unaligned": "numpy-tuned, with rows that do not start on a cache line",
    },
    "race": {
        "numba-global-normals": "Option: numba, with np.random.standard_normal()",
        "walkers-in-turn": "Walks: numba, finishing one walk before it starts the next",
    },
}


def claims(page: str) -> str:
    measured = json.loads((DATA / "claims.json").read_bytes())
    lines = []
    for name, text in CLAIMS[page].items():
        ratio, low, high = measured[name]
        lines.append([text, f"{number(ratio)}x {span(low, high)}"])
    table = Table(["one thing changed", "time, over the original's"], lines)
    return markdown.table(table) + "\n"


def as_table(lines: list[dict[str, str]]) -> str:
    return markdown.table(Table.of_rows(lines)) + "\n"


def row_of(report: Report, test: str) -> Row:
    [row] = [row for row in report.rows if row.fullname.endswith(test)]
    return row


def over_its_rival(report: Report, test: str) -> str:
    row = row_of(report, test)
    return times(ratio_within(row.rival_time, row.time))


def lines_of(row: Row) -> str:
    return str(row.info.lines_of_code or "")


def same_loop() -> str:
    lines = []
    for tool, test in SAME_LOOP.items():
        row = row_of(REPORT, test)
        cells = {"tool": tool, "time per game, Zen 5": seconds(row.time.value)}
        for machine, report in MACHINES.items():
            python = row_of(report, SAME_LOOP["Python"])
            gain = times(speedup(row_of(report, test), python))
            cells[f"speed-up, {machine}"] = "1x" if tool == "Python" else gain
        cells["lines of code"] = lines_of(row)
        lines.append(cells)
    return as_table(lines)


def tuned() -> str:
    lines = []
    for name in ("numpy-tuned", "numba-tuned", "cython-tuned"):
        row = main_rows(REPORT)[name]
        cells = {"backend": name, "time per game, Zen 5": seconds(row.time.value)}
        for machine, report in MACHINES.items():
            gain = over_its_rival(report, f"test_goal[{name}-puzzle-c++-branchless]")
            cells[f"over branchless C++, {machine}"] = gain
        cells["lines of code"] = lines_of(row)
        lines.append(cells)
    return as_table(lines)


def algorithm_and_tool() -> str:
    rows = main_rows(REPORT)
    lines = []
    for name in ("python-tuned", "numpy-tuned", "numba-tuned", "cython-tuned"):
        row = rows[name]
        over_tuned = times(speedup(row, rows["python-tuned"]))
        cells = {
            "backend": name,
            "speed-up over python": times(speedup(row, rows["python"])),
            "over python-tuned": "1x" if name == "python-tuned" else over_tuned,
            "lines of code": lines_of(row),
        }
        lines.append(cells)
    return as_table(lines)


def speedups(group: str) -> str:
    gains = speedups_in(REPORT, group)
    lines = []
    for name, row in REPORT.by_contender(group).items():
        cells = {
            "backend": name,
            "time per game": time_cell(row),
            "speed-up over python": times(gains[name]) if name in gains else "1x",
        }
        lines.append(cells)
    return as_table(lines)


def longer_games() -> str:
    groups = {"full packs": "throughput-packs", "long games": "throughput-long"}
    gains = {title: speedups_in(REPORT, group) for title, group in groups.items()}
    return as_table(
        [
            {"backend": name} | {title: times(gains[title][name]) for title in groups}
            for name in gains["full packs"]
        ]
    )


def duels() -> str:
    tests = {
        "Rcpp over R, with a call for each game": "test_port[rcpp-r-]",
        "Rcpp over R, with the loop over games compiled too": (
            "test_port[rcpp-looped-r-]"
        ),
        "Cython over Python, with a call for each game": (
            "test_port[cython-python-a call a game]"
        ),
        "Cython over C++, on the same loop": "test_goal[cython-puzzle-c++]",
        "cython-tuned, AVX-512 over AVX2": "test_goal_over_avx2[cython-tuned]",
    }
    return as_table(
        [
            {"comparison": title, "speed-up": over_its_rival(REPORT, test)}
            for title, test in tests.items()
        ]
    )


def start_up() -> str:
    [section] = startup.start_up_times(REPORT)
    return markdown.table(section.blocks[0]) + "\n"


def console(*words: str) -> str:
    """A command of ours, and what it prints in a terminal of 80 columns."""
    command = " ".join(words)
    _, *arguments = shlex.split(command)
    printed = io.StringIO()
    with (
        contextlib.chdir(ROOT),
        contextlib.redirect_stdout(printed),
        mock.patch.dict(os.environ, COLUMNS="80"),
    ):
        app_for(arguments)(arguments, standalone_mode=False)
    return f"```console\n$ {command}\n{printed.getvalue()}```\n"


def three_workloads() -> str:
    gains = [speedups_in(report, report.main_group) for report in WORKLOADS.values()]
    tools = ("numpy", "numba", "cython")
    lines = [[tool, *(times(on_one[tool]) for on_one in gains)] for tool in tools]
    table = Table(["port", *WORKLOADS], lines)
    return markdown.render([Section("Speed-up over pure Python", [table])])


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
    chart = bench.answer(Comparison([REPORT])).chart
    (DATA / "speedups.svg").write_bytes(draw(chart, "svg"))
    games = pairings(named_decks([]), 5, "nobody")
    matchups = [exact_matchup(*pair, solve(game)) for pair, game in games.items()]
    (DATA / "heatmap.svg").write_bytes(
        heatmap(matchups, "First to 5: exact odds", "svg")
    )
