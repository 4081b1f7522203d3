"""What one report says about its contenders: speed-ups, ranks and the noise floor."""

from itertools import combinations
from typing import NamedTuple

from monte.reports.model import Report, Row
from monte.schema import Step
from monte.stats.estimates import Estimate, ratio_within

WRONG_ORDER = 0.05  # the chance of it, for all the places of a ranking together


def speedup(row: Row, over: Row) -> Estimate:
    return ratio_within(over.time, row.time)


def reaches(gain: Estimate, goal: float) -> bool | None:
    low, high = gain.interval()
    return low >= goal if not low < goal <= high else None


def reference_of(report: Report, group: str) -> Row | None:
    """Unchanged code plays the main group's work, and so shares its reference."""
    home = report.main_group if group in report.groups("unchanged", "control") else group
    return report.by_backend(home).get(report.workload.reference)


def speedups_in(report: Report, *groups: str) -> dict[str, Estimate]:
    """How many times as fast as its reference each other row is; nothing without one."""
    pairs = ((row, reference_of(report, x)) for x in groups for row in report.group(x))
    return {row.backend: speedup(row, over) for row, over in pairs if over and row is not over}


def control(report: Report) -> Estimate | None:
    """The speed-up of the reference over itself."""
    return next(iter(speedups_in(report, *report.groups("control")).values()), None)


def main_rows(report: Report) -> dict[str, Row]:
    """Everything that was timed on the main work, in the usual order."""
    rows = [*report.group(report.main_group), *report.of_kind("unchanged")]
    return {row.backend: row for row in sorted(rows, key=lambda row: report.place(row.backend))}


def by_effort(report: Report) -> dict[Step, dict[str, Estimate]]:
    """For each step of effort, each tool's speed-up over the reference."""
    found: dict[Step, dict[str, Estimate]] = {"unchanged": {}, "ported": {}, "tuned": {}}
    for name, gain in speedups_in(report, report.main_group, *report.groups("unchanged")).items():
        if (contender := report.contender(name)).step:
            found[contender.step][contender.tool] = gain
    return {step: gains for step, gains in found.items() if gains}


def fastest(rows: dict[str, Row]) -> list[str]:
    """The quickest, and any that is not surely slower."""
    top, *others = sorted(rows, key=lambda name: rows[name].time.log)
    gain = {name: speedup(rows[top], rows[name]) for name in others}
    return [top, *(x for x in others if not gain[x].differs_from_one(WRONG_ORDER / len(others)))]


def tiers(rows: dict[str, Row]) -> list[list[str]]:
    """Contenders from fastest to slowest. Each is surely faster than all those in later tiers."""
    order = sorted(rows, key=lambda name: rows[name].time.log)
    false_alarm = WRONG_ORDER / max(1, len(order) - 1)
    found: list[list[str]] = []
    for cut, name in enumerate(order):
        gains = (speedup(rows[a], rows[b]) for a in order[:cut] for b in order[cut:])
        if all(gain.differs_from_one(false_alarm) for gain in gains):
            found.append([])
        found[-1].append(name)
    return found


class Swap(NamedTuple):
    """`first` is surely faster in the reports `ahead`, and `second` faster in those `behind`."""

    first: str
    second: str
    ahead: list[int]
    behind: list[int]
    sure: bool  # false if `second` leads only within the noise


def swaps(reports: list[dict[str, Row]]) -> list[Swap]:
    names = list(dict.fromkeys(name for rows in reports for name in rows))
    false_alarm = WRONG_ORDER / max(1, (len(names) - 1) * (len(reports) - 1))
    found = []
    for a, b in combinations(names, 2):
        gains = {i: speedup(x[a], x[b]) for i, x in enumerate(reports) if a in x and b in x}
        sure = {index for index, gain in gains.items() if gain.differs_from_one(false_alarm)}
        first, second = ([i for i, x in gains.items() if sign * x.log > 0] for sign in (1, -1))
        sure_first, sure_second = ([i for i in side if i in sure] for side in (first, second))
        if sure_first and second:
            found.append(Swap(a, b, sure_first, sure_second or second, bool(sure_second)))
        elif sure_second and first:
            found.append(Swap(b, a, sure_second, first, False))
    return found
