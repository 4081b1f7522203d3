"""The tables of one of our own reports."""

from monte.display.document import NOTHING, Section, Table
from monte.display.numbers import amount, number, seconds
from monte.display.text import capitalised, one, plural
from monte.reports.analyse import speedups
from monte.reports.analyse.estimates import ratio_within
from monte.reports.model import Report, Row
from monte.reports.render import charts
from monte.reports.render.wording import on_main_work, rival_name, time_a_unit, time_cell, times
from monte.schema import Group

_COLUMNS = {"min": "min", "lq": "q1", "mean": "mean", "median": "median", "uq": "q3", "max": "max"}
_EFFORTS = {"unchanged": "code unchanged", "ported": "ported", "tuned": "tuned"}


def speeds(report: Report) -> list[Section]:
    """The main work first."""
    found: list[Section] = []
    for name, group in report.groups("throughput").items():
        if report.group(name):
            notes = [] if found else _how_to_read(report)
            found.append(Section(group.title, [_speed_table(report, name), *notes]))
    unchanged = [
        Section(group.title, [_speed_table(report, name), *filter(None, [group.note])])
        for name, group in report.groups("unchanged").items()
        if report.group(name)
    ]
    return found[:1] + _efforts(report) + unchanged + found[1:]


def details(report: Report, goals: bool = False) -> list[Section]:
    makers = {"single": _single, "scaling": _scaling}
    found = [
        makers[group.kind](report, name, group)
        for name, group in report.groups("single", "scaling").items()
        if report.group(name)
    ]
    duels = (_duels(report, name, group, goals) for name, group in report.groups("duel").items())
    return found + [section for section in duels if section]


def speedup_cells(report: Report, group: str) -> dict[str, str]:
    cells = {name: times(gain) for name, gain in speedups.speedups_in(report, group).items()}
    return {report.workload.reference: "reference"} | cells


def _speed_table(report: Report, group: str) -> Table:
    work, rows, cells = report.workload, report.by_backend(group), speedup_cells(report, group)
    headers = [work.noun, time_a_unit(report), "typical", f"speed-up over {work.reference}"]
    lines = [
        [row.info.title, time_cell(row.time), seconds(row.median), cells.get(name, NOTHING)]
        for name, row in rows.items()
    ]
    if report.processes > 1 and group in report.groups("throughput"):
        ranks: dict[str, str] = {}
        for tier in speedups.tiers(rows):
            ranks |= dict.fromkeys(tier, f"{'=' if len(tier) > 1 else ''}{len(ranks) + 1}")
        headers.append("rank")
        lines = [[*line, ranks[name]] for line, name in zip(lines, rows, strict=True)]
    if work.command == "race":
        headers.append(f"{plural(work.unit)} a call")
        lines = [[*x, f"{row.info.games:,}"] for x, row in zip(lines, rows.values(), strict=True)]
    return Table(headers, lines)


def _how_to_read(report: Report) -> list[str]:
    text = (
        f"The {time_a_unit(report)} is undisturbed: it is what the quickest 2% of many short "
        "rounds took, so other work on the machine is left out. The typical time is their median, "
        "and is higher on a busy machine. A speed-up is the ratio of two undisturbed times."
    )
    if any(len(tier) > 1 for tier in speedups.tiers(report.by_backend(report.main_group))):
        text += " Ranks marked = are too close to tell apart." * (report.processes > 1)
    if same := speedups.control(report):
        low, high = same.interval()
        text += (
            f" Noise floor: {report.workload.reference}, timed twice, has {same.value:.3f}x "
            f"({low:.3f}-{high:.3f}) the speed of itself."
        )
    return [text]


def _efforts(report: Report) -> list[Section]:
    steps = speedups.by_effort(report)
    if len(steps) < 2:
        return []
    rows = speedups.main_rows(report)
    tools = dict.fromkeys(report.contender(name).tool for name in rows)
    lines = [
        [tool, *(times(gains[tool]) if tool in gains else NOTHING for gains in steps.values())]
        for tool in tools
        if any(tool in gains for gains in steps.values())
    ]
    title = f"What each step of effort buys: speed-up over {report.workload.reference}"
    return [Section(title, [Table(["tool", *(_EFFORTS[step] for step in steps)], lines)])]


def _single(report: Report, name: str, group: Group) -> Section:
    rows, cells, work = report.by_backend(name), speedup_cells(report, name), report.workload
    speed = [[x, time_cell(row.time), cells.get(x, NOTHING)] for x, row in rows.items()]
    spread = [
        [
            x,
            *(number(row.stats[k] * 1e6) if k in row.stats else NOTHING for k in _COLUMNS.values()),
            f"{row.stats.get('rounds', 0):.0f}",
        ]
        for x, row in rows.items()
    ]
    blocks: list[str | Table] = [
        Table([work.noun, time_a_unit(report), f"speed-up over {work.reference}"], speed),
        "All the calls, in microseconds (lq and uq are the lower and upper quartiles):",
        Table([work.noun, *_COLUMNS, "calls"], spread),
    ]
    return Section(group.title, blocks + [group.note] * bool(group.note))


def _scaling(report: Report, name: str, group: Group) -> Section:
    rows = report.group(name)
    sizes = sorted({row.info.games for row in rows})
    cells = {(r.backend, r.info.games): seconds(r.time.value).replace(" ", "") for r in rows}
    names = dict.fromkeys(row.backend for row in rows)
    lines = [[name, *(cells.get((name, size), "") for size in sizes)] for name in names]
    table = Table([report.workload.noun, *(amount(size, 1) for size in sizes)], lines)
    return Section(group.title, [table], charts.scaling(report, rows))


def _duels(report: Report, name: str, group: Group, goals: bool) -> Section | None:
    def line(row: Row) -> list[str]:
        if not (row.info.rival and row.rival_time):
            return []
        gain, goal = ratio_within(row.rival_time, row.time), row.info.rival.goal
        low, high = gain.interval()
        outcome = "met" if goal and low >= goal else "missed" if goal and high < goal else "unsure"
        return [
            row.info.title + ("" if on_main_work(report, row) else f", {row.info.workload}"),
            seconds(row.time.value),
            f"{rival_name(row)}: {seconds(row.rival_time.value)}",
            times(gain),
            f"{goal:.3g}x {outcome}" if goal else "",
        ]

    lines = list(filter(None, map(line, report.group(name))))
    width = 5 if goals and any(line[4] for line in lines) else 4
    headers = ["timed", one(report.workload.unit), "against", "speed-up", "our goal"][:width]
    table = Table(headers, [line[:width] for line in lines])
    return Section(capitalised(group.title), [table]) if lines else None
