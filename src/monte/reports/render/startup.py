"""Start-up, and which contender to pick for a script of each size."""

from monte.display.document import Block, Section, Table
from monte.display.numbers import rough_count, seconds
from monte.display.text import listed, plural
from monte.reports.analyse import breakeven, speedups
from monte.reports.analyse.breakeven import Choice, Cost
from monte.reports.model import Report, Row
from monte.reports.render import charts


def advice(report: Report) -> list[str]:
    """In one sentence."""
    candidates = _candidates(report)
    if not candidates:
        return []
    first, *later = breakeven.advised(candidates)
    pick = first.cost.contender
    counting = "For a script that runs once, start-up counts too"
    if not later:
        return [f"{counting}: pick {pick}, whatever the size."]
    units = plural(report.workload.unit)
    steps = []
    for choice in later:
        size = rough_count(choice.begins.games)
        steps.append(f"{choice.cost.contender} from about {size} {units}")
    return [f"{counting}: pick {pick}, then {listed(steps)}."]


def _candidates(report: Report) -> list[Cost]:
    """None, unless there is a choice to make."""
    costs = breakeven.warm_costs(report)
    if len(costs) < 2 or not speedups.can_be_ranked(report):
        return []
    return costs


def which_to_pick(report: Report) -> list[Section]:
    candidates = _candidates(report)
    if not candidates:
        return []
    choices = breakeven.advised(candidates)
    blocks: list[Block] = [_table_of_choices(report, choices)]

    uncompiled = []
    for cost in candidates:
        if not report.describe(cost.contender).needs_compiler:
            uncompiled.append(cost)
    if 1 < len(uncompiled) < len(candidates):
        without_a_compiler = breakeven.advised(uncompiled)
        blocks.append("If you have no C compiler:")
        blocks.append(_table_of_choices(report, without_a_compiler))

    blocks.append(
        "The break-even is the size at which a pick catches up with the one before it. "
        "The pick changes only where the lead is larger than the noise."
    )
    if assumption := report.workload.startup_assumes:
        blocks.append(f"This assumes that {assumption}.")
    chart = charts.breakeven(report, candidates, choices)
    return [Section("Which to pick for a script that runs once", blocks, chart)]


def _table_of_choices(report: Report, choices: list[Choice]) -> Table:
    units = plural(report.workload.unit)
    lines = []
    for choice in choices:
        cells = {"pick": choice.cost.contender, f"for so many {units}": _sizes(choice)}
        if choice.begins.games:
            low = rough_count(choice.begins.low)
            high = rough_count(choice.begins.high)
            cells["break-even could be"] = f"{low} to {high}"
        lines.append(cells)
    return Table.of_rows(lines)


def _sizes(choice: Choice) -> str:
    is_first = choice.begins == breakeven.AT_ONCE
    is_last = choice.ends == breakeven.NEVER
    begins = rough_count(choice.begins.games)
    if is_first and is_last:
        return "any number"
    if is_last:
        return f"from {begins}"
    ends = rough_count(choice.ends.games)
    if is_first:
        return f"up to {ends}"
    return f"{begins} to {ends}"


def start_up_times(report: Report) -> list[Section]:
    rows = report.rows_of_kind("startup")
    if not rows:
        return []
    title = report.workload.groups[rows[0].group].title
    table = Table.of_rows([_line(report, row) for row in rows])
    note = (
        "The time to the first result includes starting Python, the imports and any "
        "compiling."
    )
    if any(row.info.first_call for row in rows):
        note += " The first call is the part of that spent inside the function."
    return [Section(title, [table, note])]


def _line(report: Report, row: Row) -> dict[str, str]:
    info = row.info
    cells = {
        report.workload.noun: info.title,
        "first result": seconds(row.time.value * info.games),
    }
    if info.first_call:
        cells["first call"] = seconds(info.first_call)
    if info.peak_memory:
        megabytes = info.peak_memory / 1e6
        cells["memory"] = f"{megabytes:.0f} MB"
    return cells
