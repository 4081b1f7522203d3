"""What one report says about its contenders: speed-ups, ranks and the noise floor."""

from itertools import combinations, product
from typing import NamedTuple

from monte.reports.model import Report, Row
from monte.schema import Effort
from monte.stats.estimates import Estimate, ratio_within

WRONG_ORDER = 0.05  # the chance of it, for all the places of a ranking together
EFFORTS: tuple[Effort, ...] = ("unchanged", "ported", "tuned")


def speedup(row: Row, over: Row) -> Estimate:
    return ratio_within(over.time, row.time)


def reference_of(report: Report, group: str) -> Row | None:
    """Unchanged code plays the main group's work, and so shares its reference."""
    if group in report.groups("unchanged", "control"):
        group = report.main_group
    return report.by_contender(group).get(report.workload.reference)


def speedups_in(report: Report, *groups: str) -> dict[str, Estimate]:
    """How many times as fast as its reference each other row is."""
    gains = {}
    for group in groups:
        reference = reference_of(report, group)
        for row in report.rows_in(group):
            if reference and row is not reference:
                gains[row.contender] = speedup(row, reference)
    return gains


def main_speedups(report: Report) -> dict[str, Estimate]:
    return speedups_in(report, report.main_group, *report.groups("unchanged"))


def control(report: Report) -> Estimate | None:
    """The speed-up of the reference over itself."""
    gains = speedups_in(report, *report.groups("control"))
    return next(iter(gains.values()), None)


def main_rows(report: Report) -> dict[str, Row]:
    """Everything that was timed on the main work, in the usual order."""
    rows = report.rows_in(report.main_group) + report.rows_of_kind("unchanged")
    rows.sort(key=lambda row: report.place(row.contender))
    return {row.contender: row for row in rows}


def by_effort(report: Report) -> dict[Effort, dict[str, Estimate]]:
    """For each step of effort, each tool's speed-up over the reference."""
    steps: dict[Effort, dict[str, Estimate]] = {effort: {} for effort in EFFORTS}
    for name, gain in main_speedups(report).items():
        contender = report.describe(name)
        if contender.step:
            steps[contender.step][contender.tool] = gain
    return {effort: gains for effort, gains in steps.items() if gains}


def still_falling(report: Report) -> list[Row]:
    """The rows whose time a trial would be lower in a larger call."""
    return [row for row in report.rows_of_kind("throughput") if row.info.still_falling]


def can_be_ranked(report: Report) -> bool:
    return not report.workload.estimators and not still_falling(report)


def _fastest_first(rows: dict[str, Row]) -> list[str]:
    return sorted(rows, key=lambda name: rows[name].time.log)


def fastest(rows: dict[str, Row]) -> list[str]:
    """The quickest, and any that is not surely slower."""
    top, *others = _fastest_first(rows)
    leaders = [top]
    for name in others:
        gain = speedup(rows[top], rows[name])
        if not gain.differs_from_one(WRONG_ORDER / len(others)):
            leaders.append(name)
    return leaders


def tiers(rows: dict[str, Row]) -> list[list[str]]:
    """From fastest to slowest. Each is surely faster than all in later tiers."""
    order = _fastest_first(rows)
    false_alarm = WRONG_ORDER / max(1, len(order) - 1)
    found: list[list[str]] = []
    for place, name in enumerate(order):
        across_the_cut = product(order[:place], order[place:])
        gains = (speedup(rows[fast], rows[slow]) for fast, slow in across_the_cut)
        if all(gain.differs_from_one(false_alarm) for gain in gains):
            found.append([])
        found[-1].append(name)
    return found


class Swap(NamedTuple):
    """Two contenders whose order differs between reports, which go by their index."""

    group: str
    first: str
    second: str
    ahead: list[int]  # where `first` is surely faster
    behind: list[int]  # where `second` is faster
    sure: bool  # false if `second` leads only within the noise


def swaps(
    group: str,
    reports: list[dict[str, Row]],
) -> list[Swap]:
    names = dict.fromkeys(name for rows in reports for name in rows)
    comparisons = (len(names) - 1) * (len(reports) - 1)
    false_alarm = WRONG_ORDER / max(1, comparisons)
    found = []
    for a, b in combinations(names, 2):
        a_leads, a_surely_leads = _where_faster(a, b, reports, false_alarm)
        b_leads, b_surely_leads = _where_faster(b, a, reports, false_alarm)
        if a_surely_leads and b_surely_leads:
            found.append(Swap(group, a, b, a_surely_leads, b_surely_leads, sure=True))
        elif a_surely_leads and b_leads:
            found.append(Swap(group, a, b, a_surely_leads, b_leads, sure=False))
        elif b_surely_leads and a_leads:
            found.append(Swap(group, b, a, b_surely_leads, a_leads, sure=False))
    return found


def _where_faster(
    name: str,
    than: str,
    reports: list[dict[str, Row]],
    false_alarm: float,
) -> tuple[list[int], list[int]]:
    """The reports in which it is, and those of them in which it surely is."""
    faster = []
    surely_faster = []
    for index, rows in enumerate(reports):
        if name not in rows or than not in rows:
            continue
        gain = speedup(rows[name], rows[than])
        if gain.log > 0:
            faster.append(index)
            if gain.differs_from_one(false_alarm):
                surely_faster.append(index)
    return faster, surely_faster
