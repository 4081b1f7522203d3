"""Start-up, and from how much work on each contender pays for it."""

from monte.display.document import Block, Section, Table
from monte.display.numbers import amount, seconds
from monte.display.text import plural
from monte.reports.analyse import breakeven, speedups
from monte.reports.analyse.breakeven import Cost, Crossover
from monte.reports.model import Report, Row
from monte.reports.render import charts


def sections(report: Report) -> list[Section]:
    rows = report.rows_of_kind("startup")
    if not rows:
        return []
    title = report.workload.groups[rows[0].group].title
    payoffs = _payoffs(report)
    lines = []
    for row in rows:
        lines.append(_line(report, row, payoffs.get(row)))
    table = Table.of_rows(lines)
    key = _how_to_read(report, rows, bool(payoffs))
    blocks: list[Block] = [table, key]

    warm = breakeven.warm_costs(report)
    if not warm or not speedups.can_be_ranked(report):
        return [Section(title, blocks)]
    uncompiled = []
    for cost in warm:
        if not report.describe(cost.contender).needs_compiler:
            uncompiled.append(cost)
    if 1 < len(uncompiled) < len(warm):
        blocks.append(f"Without a C compiler, pick {_choices(report, uncompiled)}.")
    assumption = report.workload.startup_assumes
    if len(warm) > 1 and assumption:
        blocks.append(f"The advice on what to pick assumes that {assumption}.")
    return [Section(title, blocks, charts.breakeven(report, warm))]


def advice(report: Report) -> list[str]:
    warm = breakeven.warm_costs(report)
    if len(warm) < 2:
        return []
    return [f"Counting start-up, pick {_choices(report, warm)}."]


def _payoffs(report: Report) -> dict[Row, Crossover]:
    """From where each start-up is made up for, against the reference."""
    costs = breakeven.costs(report)
    references = [cost for cost in costs if cost.contender == report.workload.reference]
    if not references or not speedups.can_be_ranked(report):
        return {}
    payoffs = {}
    for cost in costs:
        if crossover := breakeven.crossover(references[0], cost):
            payoffs[cost.startup] = crossover
    return payoffs


def _line(report: Report, row: Row, payoff: Crossover | None) -> dict[str, str]:
    info = row.info
    return {
        report.workload.noun: info.title,
        "first result": seconds(row.time.value * info.games),
        "first call": seconds(info.first_call) if info.first_call else "",
        "memory": f"{info.peak_memory / 1e6:.0f} MB" if info.peak_memory else "",
        "pays off from": _crossover(report, payoff) if payoff else "",
    }


def _how_to_read(report: Report, rows: list[Row], any_pays_off: bool) -> str:
    note = "The first result includes starting Python, the imports and any compiling."
    if any(row.info.first_call for row in rows):
        note += " The first call is the part of that spent inside the function."
    if any_pays_off:
        note += (
            " One pays off once a whole script would end sooner than with "
            f"{report.workload.reference}. Square brackets give the range over the "
            "processes."
        )
    return note


def _choices(report: Report, candidates: list[Cost]) -> str:
    first, *later = breakeven.quickest(candidates)
    if not later:
        return f"{first.cost.contender} for any amount of work"
    steps = [f"{first.cost.contender} for a short script"]
    for choice in later:
        start = _crossover(report, choice.leads_from)
        steps.append(f"{choice.cost.contender} from {start}")
    return ", then ".join(steps)


def _crossover(report: Report, crossover: Crossover) -> str:
    if not crossover.games:
        return "the start"
    units = plural(report.workload.unit)
    size = f"{_count(crossover.games)} {units}"
    low = _count(crossover.low)
    high = _count(crossover.high)
    if low == high:
        return size
    return f"{size} [{low} to {high}]"


def _count(games: float) -> str:
    if games >= 10:
        return amount(round(games), 2)
    return f"{games:.0f}"
