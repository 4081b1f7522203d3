"""Our own reports' further measurements: single calls, calls of each size, and rivals."""

from monte.display.document import Section, Table
from monte.display.numbers import amount, number, seconds
from monte.display.text import one
from monte.reports.analyse.speedups import reaches
from monte.reports.model import Report, Row
from monte.reports.render import charts, startup
from monte.reports.render.wording import rival_name, times, with_its_work
from monte.schema import Group
from monte.stats.estimates import ratio_within

_STATS = {"min": "min", "lq": "q1", "mean": "mean", "median": "median", "uq": "q3", "max": "max"}
_GOAL = {True: "met", False: "missed", None: "unsure"}


def sections(report: Report, goals: bool = False) -> list[Section]:
    found = startup.sections(report)
    for name, group in report.groups("single", "scaling", "duel").items():
        if (rows := report.group(name)) and group.kind == "duel":
            found += _duels(report, rows, group, goals)
        elif rows:
            found.append((_single if group.kind == "single" else _scaling)(report, rows, group))
    return found


def _single(report: Report, rows: list[Row], group: Group) -> Section:
    columns = {report.workload.noun: [row.backend for row in rows]}
    for heading, key in _STATS.items():
        columns[heading] = [number(x.stats[key] * 1e6) if key in x.stats else "" for x in rows]
    columns["calls"] = [f"{row.stats.get('rounds', 0):.0f}" for row in rows]
    note = "lq and uq are the lower and upper quartiles."
    return Section(f"{group.title}: all the calls, in microseconds", [Table.of(columns), note])


def _scaling(report: Report, rows: list[Row], group: Group) -> Section:
    sizes = sorted({row.info.games for row in rows})
    cells = {(r.backend, r.info.games): seconds(r.time.value).replace(" ", "") for r in rows}
    names = dict.fromkeys(row.backend for row in rows)
    lines = [[name, *(cells.get((name, size), "") for size in sizes)] for name in names]
    table = Table([report.workload.noun, *(amount(size, 1) for size in sizes)], lines)
    return Section(group.title, [table, *filter(None, [group.note])], charts.scaling(report, rows))


def _duels(report: Report, rows: list[Row], group: Group, goals: bool) -> list[Section]:
    lines = []
    for row in rows:
        if row.info.rival and row.rival_time:
            rival, goal = f"{rival_name(row)}: {seconds(row.rival_time.value)}", row.info.rival.goal
            figures = with_its_work(report, row), seconds(row.time.value), rival
            gain = ratio_within(row.rival_time, row.time)
            met = f"{goal:.3g}x {_GOAL[reaches(gain, goal)]}" if goals and goal else ""
            lines.append([*figures, times(gain), met])
    headers = ["timed", one(report.workload.unit), "against", "speed-up", "our goal"]
    table = Table.of(dict(zip(headers, zip(*lines, strict=True), strict=False)))
    return [Section(group.title, [table])] * bool(lines)
