"""Start-up, and from how much work on each contender pays for it."""

from monte.display.document import Section, Table
from monte.display.numbers import amount, seconds
from monte.display.text import plural
from monte.reports.analyse import breakeven
from monte.reports.analyse.breakeven import Cost, Crossover
from monte.reports.model import Report
from monte.reports.render import charts


def sections(report: Report) -> list[Section]:
    rows, work, costs = report.of_kind("startup"), report.workload, breakeven.costs(report)
    if not rows:
        return []
    reference = next((x for x in costs if x.startup.backend == work.reference), None)
    crossings = {x.startup: breakeven.crossover(reference, x) for x in costs if reference}
    columns = {
        work.noun: [row.info.title for row in rows],
        "first result": [seconds(row.time.value * row.info.games) for row in rows],
        "first call": [seconds(x) if (x := row.info.first_call) else "" for row in rows],
        "memory": [f"{x / 1e6:.0f} MB" if (x := row.info.peak_memory) else "" for row in rows],
        "pays off from": [_crossover(report, at) if (at := crossings.get(x)) else "" for x in rows],
    }
    note = "The first result includes starting Python, the imports and any compiling."
    if any(row.info.first_call for row in rows):
        note += " The first call is the part of that spent inside the function."
    if any(crossings.values()):
        note += f" One pays off once a whole script would end sooner than with {work.reference}."
        note += " Square brackets give the range over the processes."
    warm = [cost for cost in costs if not cost.startup.info.cold]
    uncompiled = [x for x in warm if not report.contender(x.startup.backend).needs_compiler]
    blocks: list[str | Table] = [Table.of(columns), note]
    if 1 < len(uncompiled) < len(warm):
        blocks.append(f"Without a C compiler, pick {_choices(report, uncompiled)}.")
    if warm[1:] and work.startup_assumes:
        blocks.append(f"The advice on what to pick assumes that {work.startup_assumes}.")
    title = next(iter(report.groups("startup").values())).title
    return [Section(title, blocks, charts.breakeven(report, warm) if warm else None)]


def advice(report: Report) -> list[str]:
    warm = [cost for cost in breakeven.costs(report) if not cost.startup.info.cold]
    return [f"Counting start-up, pick {_choices(report, warm)}."] if warm[1:] else []


def _choices(report: Report, candidates: list[Cost]) -> str:
    (first, _), *later = breakeven.quickest(candidates)
    steps = [f"{cost.startup.backend} from {_crossover(report, at)}" for cost, at in later if at]
    lead = f"{first.startup.backend} for {'a short script' if steps else 'any amount of work'}"
    return ", then ".join([lead, *steps])


def _crossover(report: Report, at: Crossover) -> str:
    games, low, high = (amount(round(x), 2) if x >= 10 else f"{x:.0f}" for x in at)
    size = f"{games} {plural(report.workload.unit)}" + f" [{low} to {high}]" * (low != high)
    return size if at.games else "the start"
