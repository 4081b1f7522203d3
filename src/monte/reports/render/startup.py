"""Start-up, and from how much work on each contender pays for it."""

from monte.display.document import Section, Table
from monte.display.numbers import amount, seconds
from monte.display.text import plural
from monte.reports.analyse import breakeven
from monte.reports.analyse.breakeven import Cost, Crossover
from monte.reports.model import Report
from monte.reports.render import charts


def sections(report: Report) -> list[Section]:
    rows, work = report.of_kind("startup"), report.workload
    if not rows:
        return []
    costs = breakeven.costs(report)
    reference = next((cost for cost in costs if cost.startup.backend == work.reference), None)
    crossings = {
        cost.startup: breakeven.crossover(reference, cost)
        for cost in costs
        if reference and cost is not reference
    }
    columns = {
        work.noun: [row.info.title for row in rows],
        "first result": [seconds(row.time.value * row.info.games) for row in rows],
        "first call": [seconds(x) if (x := row.info.first_call) else "" for row in rows],
        "memory": [f"{x / 1e6:.0f} MB" if (x := row.info.peak_memory) else "" for row in rows],
        f"{plural(work.unit)} to beat {work.reference}": [
            _crossover(crossings[row]) if row in crossings else "" for row in rows
        ],
    }
    note = "The first result includes starting Python, the imports and any compiling."
    if any(row.info.first_call for row in rows):
        note += " The first call is the part of that spent inside the function."
    if any(at and at.low < at.high for at in crossings.values()):
        note += " Brackets give the range over the processes."
    warm = [cost for cost in costs if not cost.startup.info.cold]
    title = next(iter(report.groups("startup").values())).title
    chart = charts.breakeven(report, warm) if warm else None
    return [Section(title, [Table.of(columns), note, *_advice(report, warm)], chart)]


def _advice(report: Report, costs: list[Cost]) -> list[str]:
    units = plural(report.workload.unit)

    def choices(candidates: list[Cost]) -> str:
        (first, _), *later = breakeven.quickest(candidates)
        steps = [f"{c.startup.backend} from {_crossover(at)} {units}" for c, at in later if at]
        return ", then ".join(
            [f"{first.startup.backend} at {'first' if steps else 'any size'}", *steps]
        )

    if len(costs) < 2:
        return []
    advice = f"For a script that runs once, the quickest is {choices(costs)}."
    uncompiled = [c for c in costs if not report.contender(c.startup.backend).needs_compiler]
    if 1 < len(uncompiled) < len(costs):
        advice += f" Without a C compiler, it is {choices(uncompiled)}."
    assumes = report.workload.startup_assumes
    return [advice + f" This assumes that {assumes}." * bool(assumes)]


def _crossover(at: Crossover | None) -> str:
    if not (at and at.games):
        return "any number" if at else "never"
    low, games, high = (
        amount(round(x), 2) if x >= 10 else f"{x:.0f}" for x in (at.low, at.games, at.high)
    )
    return f"about {games}" if low == high else f"{games} ({low}-{high})"
