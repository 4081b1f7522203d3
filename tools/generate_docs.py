"""Rewrite the manual's charts, tables and code listings from their sources."""

import json
import re
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from monte import solve
from monte.display import markdown
from monte.display.content import Section, Table
from monte.display.numbers import number, span
from monte.display.plots import draw
from monte.pages import bench
from monte.pages.parts import machines, other_timings, startup
from monte.pages.parts.wording import times
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.speedups import speedup, speedups_in
from monte.reports.model import Report, Row
from monte.reports.read.load import load
from monte.riddle.heatmap import heatmap
from monte.riddle.matchups import exact_matchup, named_decks, pairings
from monte.stats.estimates import Estimate, ratio_within

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
DATA = DOCS / "data"
REPORT = load(DATA / "report.json")
ON_EACH_CPU = [REPORT, *map(load, sorted(DATA.glob("cpu-*.json")))]
WORKLOADS = {
    "card game": REPORT,
    "Asian option": load(DATA / "report-asian-option.json"),
    "random walks": load(DATA / "report-random-walks.json"),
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


def headline() -> str:
    return markdown.render(bench.speed_and_cost(REPORT))


def over_cpp(report: Report, backend: str) -> Estimate:
    test = f"test_goal[{backend}-puzzle-c++-branchless]"
    [row] = [row for row in report.rows if row.fullname.endswith(test)]
    return ratio_within(row.rival_time, row.time)


def on_each_cpu() -> str:
    lines = []
    for report in ON_EACH_CPU:
        cells = {
            "CPU": re.sub(r"\(R\)| @ \S+", "", report.cpu),
            "vectors": report.header.machine.simd,
        }
        for backend in ("cython-tuned", "numba-tuned"):
            cells[backend] = times(over_cpp(report, backend))
        lines.append(cells)
    table = Table.of_rows(lines, text_columns=2)
    return markdown.render(
        [Section("Speed-up over ordinary C++, on the puzzle", [table])]
    )


def algorithm_and_tool() -> str:
    rows = REPORT.by_contender(REPORT.main_group)
    algorithm = speedup(rows["python-tuned"], rows["python"])
    lines = []
    for name in ("python-tuned", "numpy-tuned", "numba-tuned", "cython-tuned"):
        cells = {
            "backend": name,
            "speed-up over python": times(speedup(rows[name], rows["python"])),
            "from the algorithm": times(algorithm),
        }
        if name != "python-tuned":
            cells["from the tool"] = times(speedup(rows[name], rows["python-tuned"]))
        lines.append(cells)
    return markdown.table(Table.of_rows(lines)) + "\n"


def is_timed_elsewhere(row: Row) -> bool:
    """Whether the main table already gives its speed-up over python."""
    rival = row.info.rival
    is_in_the_main_table = row.contender in REPORT.by_contender(REPORT.main_group)
    return bool(
        rival
        and rival.backend == "python"
        and is_in_the_main_table
        and not row.info.note
    )


def whole_report() -> str:
    sections = [machines.of_one(REPORT)]
    sections += bench.of_each_group(REPORT)
    sections += startup.which_to_pick(REPORT)
    rows = [row for row in REPORT.rows if not is_timed_elsewhere(row)]
    sections += other_timings.sections(replace(REPORT, rows=rows))
    return markdown.render(sections)


def three_workloads() -> str:
    gains = [speedups_in(report, report.main_group) for report in WORKLOADS.values()]
    tools = ("numpy", "numba", "cython")
    lines = [[tool, *(times(on_one[tool]) for on_one in gains)] for tool in tools]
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
    chart = bench.answer(Comparison([REPORT])).chart
    (DATA / "speedups.svg").write_bytes(draw(chart, "svg"))
    games = pairings(named_decks([]), 5, "nobody")
    matchups = [exact_matchup(*pair, solve(game)) for pair, game in games.items()]
    (DATA / "heatmap.svg").write_bytes(
        heatmap(matchups, "First to 5: exact odds", "svg")
    )
