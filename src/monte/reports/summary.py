"""One report, in words and tables."""

from monte.reports import breakeven
from monte.reports.document import (
    Section,
    Table,
    amount,
    number,
    seconds,
    time_with_interval,
    times_with_interval,
)
from monte.reports.estimates import DRIFT, inverse, level
from monte.reports.model import TOOLS, Report, Row
from monte.reports.speedups import PUZZLE, REFERENCE, WORKLOADS, control, speedups, tiers
from monte.text import listed

_COLUMNS = {"min": "min", "lq": "q1", "mean": "mean", "median": "median", "uq": "q3", "max": "max"}
_DUELS = {
    "workers": "Workers, on long runs of the puzzle",
    "peers-ports": "R against Rcpp, and Python against Cython: the plain loop",
    "peers-goals": "Speed goals",
}


def closing_summary(report: Report) -> list[Section]:
    """For a terminal, where the last lines are the ones seen: the puzzle comes last."""
    return details(report) + throughput(report)[::-1]


def throughput(report: Report) -> list[Section]:
    sections: list[Section] = []
    for group, title in WORKLOADS.items():
        if rows := report.by_backend(group):
            notes = [] if sections else [interval_note(report), *_method_notes(report)]
            sections.append(Section(title, [_throughput(report, rows), *notes], group))
    return sections


def details(report: Report) -> list[Section]:
    duels = [_duels(report.group(group), title) for group, title in _DUELS.items()]
    return [s for s in (_single_game(report), _scaling(report), _startup(report), *duels) if s]


def headline(report: Report) -> list[str]:
    rows = report.by_backend(PUZZLE)
    gains = speedups(rows)
    if not gains:
        return []
    best = tiers(rows)[0]
    top = best[0]
    if report.processes == 1:
        lead = f"On {report.label}, in one process, {top} measured fastest."
    elif len(best) > 1:
        lead = f"On {report.label}, {listed(best)} are fastest, and too close to tell apart."
    else:
        lead = f"On {report.label}, {top} is fastest."
    if top in gains:
        lead += (
            f" A puzzle game takes {top} {seconds(level(rows[top].times).value)}: "
            f"{times_with_interval(gains[top])} the speed of pure Python."
        )
    ported = [f"{times_with_interval(gains[tool])} in {tool}" for tool in TOOLS if tool in gains]
    return [lead + (f" Porting the loop unchanged gives {listed(ported)}." if ported else "")]


def interval_note(report: Report) -> str:
    if report.processes > 1:
        return f"In brackets: 95% intervals from {report.processes} processes."
    return (
        "In brackets: the spread within one process, which understates the real uncertainty. "
        "For 95% intervals and ranks, run monte bench."
    )


def speedup_cells(rows: dict[str, Row]) -> dict[str, str]:
    cells = {backend: times_with_interval(gain) for backend, gain in speedups(rows).items()}
    return {name: cells.get(name, "reference" if name == REFERENCE else "-") for name in rows}


def _throughput(report: Report, rows: dict[str, Row]) -> Table:
    headers = ["backend", "time a game", "games/s", "speed-up over python"]
    cells = speedup_cells(rows)
    lines = [
        [name, time_with_interval(time), amount(1 / time.value), cells[name]]
        for name, time in ((name, level(row.times)) for name, row in rows.items())
    ]
    if report.processes > 1:
        ranks: dict[str, str] = {}
        for tier in tiers(rows):
            ranks |= dict.fromkeys(tier, f"{'=' if len(tier) > 1 else ''}{len(ranks) + 1}")
        headers, lines = [*headers, "rank"], [[*line, ranks[line[0]]] for line in lines]
    return Table(headers, lines)


def _method_notes(report: Report) -> list[str]:
    notes = ["Times are raw. Speed-ups are corrected for the machine's changes of speed."]
    if report.processes > 1:
        notes.append("A rank marked = is shared by backends too close to tell apart.")
    if same := control(report):
        low, high = same.interval()
        notes.append(
            f"Noise floor (control, python against itself): {same.value:.3f}x "
            f"({low:.3f}-{high:.3f})."
        )
    return notes


def _single_game(report: Report) -> Section | None:
    rows = report.by_backend("single-game")
    cells = speedup_cells(rows)
    lines = [
        [
            name,
            *(number(row.stats[x] * 1e6) if x in row.stats else "-" for x in _COLUMNS.values()),
            f"{row.stats.get('rounds', 0):.0f}",
            cells[name],
        ]
        for name, row in rows.items()
    ]
    table = Table(["backend", *_COLUMNS, "calls", "speed-up"], lines)
    note = "In the R post, the median was 10.576 us for R and 1.824 us for Rcpp."
    return Section("One game a call, in microseconds", [table, note]) if rows else None


def _scaling(report: Report) -> Section | None:
    rows = report.group("scaling")
    sizes = sorted({row.side.games for row in rows})
    times = {(row.backend, row.side.games): seconds(row.median).replace(" ", "") for row in rows}
    backends = dict.fromkeys(row.backend for row in rows)
    lines = [[name, *(times.get((name, size), "") for size in sizes)] for name in backends]
    table = Table(["backend", *(amount(size, 1) for size in sizes)], lines)
    return Section("Median time a game, by games a call", [table], "scaling") if rows else None


def _startup(report: Report) -> Section | None:
    costs = breakeven.costs(report)
    python = next((cost for cost in costs if cost.startup.backend == REFERENCE), None)
    beats = {
        cost.title: _crossover(at)
        for cost in costs
        if python and (at := breakeven.crossover(python, cost))
    }
    lines = [
        [
            row.side.title,
            seconds(level(row.times).value),
            f"{row.peak_memory / 1e6:.0f} MB" if row.peak_memory else "-",
            beats.get(row.side.title, "-"),
        ]
        for row in report.group("startup")
    ]
    table = Table(["backend", "first result", "peak memory", "games to beat python"], lines)
    title = "Start-up, in a fresh process"
    return Section(title, [table, *_advice(costs)], "startup") if lines else None


def _advice(costs: list[breakeven.Cost]) -> list[str]:
    def choices(candidates: list[breakeven.Cost]) -> str:
        chain = breakeven.quickest(candidates)
        steps = [c.title + (f" from {_crossover(at)} games" if at else "") for c, at in chain]
        return steps[0] + " at any size" if len(steps) == 1 else ", then ".join(steps)

    if len(costs) < 2:
        return []
    advice = f"Quickest for a one-off script: {choices(costs)}."
    uncompiled = [cost for cost in costs if not cost.startup.backend.startswith("cython")]
    if 1 < len(uncompiled) < len(costs):
        advice += f" With no C compiler: {choices(uncompiled)}."
    return [advice + " Brackets give the range seen, where start-up was timed more than once."]


def _crossover(at: breakeven.Crossover) -> str:
    low, games, high = (
        amount(round(x), 2) if x >= 10 else "0" for x in (at.low, at.games, at.high)
    )
    return f"about {games}" if low == high else f"{games} ({low}-{high})"


def _duels(rows: list[Row], title: str) -> Section | None:
    lines = []
    for row in sorted(rows, key=lambda row: (row.workload != "puzzle", _duel_order(row))):
        if not row.rival:
            continue
        same = row.rival.backend == row.backend
        gain = inverse(row.over_rival, 0 if same else DRIFT)
        goal = ""
        if row.goal:
            low, high = gain.interval()
            outcome = "met" if low >= row.goal else "missed" if high < row.goal else "unsure"
            goal = f"{row.goal:.2g} {outcome}"
        lines.append(
            [
                row.side.title + ("" if row.workload == "puzzle" else f", {row.workload}"),
                row.rival.note if same else row.rival.backend,
                seconds(level(row.times).value),
                times_with_interval(gain),
                goal,
            ]
        )
    width = 5 if any(line[4] for line in lines) else 4
    headers = ["timed", "against", "a game", "speed-up", "goal"][:width]
    return Section(title, [Table(headers, [x[:width] for x in lines], 2)]) if lines else None


def _duel_order(row: Row) -> tuple[bool, bool]:
    """R's ports, then Python's, so that each stands next to its counterpart."""
    return not (row.rival and row.rival.backend == "r"), row.backend not in TOOLS
