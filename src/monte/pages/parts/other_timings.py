"""Our reports' further measurements: single calls, calls of each size, and rivals."""

from monte.display.content import Block, Section, Table
from monte.display.numbers import amount, number, seconds
from monte.pages.parts import charts, startup
from monte.pages.parts.wording import rival_name, times, with_its_work
from monte.reports.model import Report, Row
from monte.schema import Group
from monte.stats.estimates import ratio_within

# As R's microbenchmark heads them, and as pytest-benchmark saves them.
_STATS = {
    "min": "min",
    "lq": "q1",
    "mean": "mean",
    "median": "median",
    "uq": "q3",
    "max": "max",
}


def sections(report: Report) -> list[Section]:
    found = startup.start_up_times(report)
    for name, group in report.groups("single", "scaling", "duel").items():
        rows = report.rows_in(name)
        if not rows:
            continue
        if group.kind == "single":
            found.append(_single_calls(report, rows, group))
        elif group.kind == "scaling":
            found.append(_scaling(report, rows, group))
        else:
            found += _duels(report, rows, group)
    return found


def _single_calls(report: Report, rows: list[Row], group: Group) -> Section:
    lines = []
    for row in rows:
        cells = {report.workload.noun: row.contender}
        for heading, key in _STATS.items():
            cells[heading] = ""
            if key in row.stats:
                cells[heading] = number(row.stats[key] * 1e6)
        cells["rounds"] = f"{row.stats.get('rounds', 0):.0f}"
        lines.append(cells)
    title = f"{group.title}: microseconds per call, over all the rounds"
    note = "lq and uq are the lower and upper quartiles."
    return Section(title, [Table.of_rows(lines), note])


def _scaling(report: Report, rows: list[Row], group: Group) -> Section:
    sizes = sorted({row.info.games for row in rows})
    cells = {row.contender: dict.fromkeys(sizes, "") for row in rows}
    for row in rows:
        time = seconds(row.time.value).replace(" ", "")
        cells[row.contender][row.info.games] = time
    labels = [amount(size, 1) for size in sizes]
    headers = [report.workload.noun, *labels]
    lines = [[name, *by_size.values()] for name, by_size in cells.items()]
    blocks: list[Block] = [Table(headers, lines)]
    if group.note:
        blocks.append(group.note)
    return Section(group.title, blocks, charts.scaling(report, rows))


def _duels(report: Report, rows: list[Row], group: Group) -> list[Section]:
    lines = []
    for row in rows:
        if not row.info.rival or not row.rival_time:
            continue
        gain = ratio_within(row.rival_time, row.time)
        cells = {
            "timed": with_its_work(report, row),
            f"per {report.workload.unit}": seconds(row.time.value),
            "against": f"{rival_name(row)}: {seconds(row.rival_time.value)}",
            "speed-up": times(gain),
        }
        lines.append(cells)
    if lines:
        return [Section(group.title, [Table.of_rows(lines)])]
    return []
