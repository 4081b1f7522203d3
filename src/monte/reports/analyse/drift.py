"""Whether one machine ran at different speeds for different reports.

The calibration loop never changes. So where the machine and set-up are the same, a
change in its time is a change in the machine's state, such as its load or clock rate.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from monte.reports.analyse.gate import SAME_MACHINE
from monte.reports.analyse.ratios import NOTABLE
from monte.reports.model import NOT_RECORDED, Report
from monte.stats.estimates import Estimate, Time, ratio_between
from monte.stats.significance import Direction, direction

NOTABLE_DRIFT = math.sqrt(NOTABLE)  # half of a notable change, as in the gate


class Drift(NamedTuple):
    """Between the two extremes of one machine's reports."""

    slow: Report
    fast: Report
    ratio: Estimate  # of the calibration loop's times
    reports: int  # that this machine made


def drifts(reports: list[Report]) -> list[Drift]:
    """One for each machine whose speed changed notably."""
    found = [_between_extremes(loops) for loops in _loops_by_machine(reports)]
    return [drift for drift in found if _is_notable(drift)]


def _loops_by_machine(reports: list[Report]) -> list[dict[Report, Time]]:
    machines: dict[tuple[str | None, ...], dict[Report, Time]] = defaultdict(dict)
    for report in reports:
        if report.calibration and report.cpu != NOT_RECORDED:
            machine = tuple(report.facts.get(fact) for fact in SAME_MACHINE)
            machines[machine][report] = report.calibration
    return [loops for loops in machines.values() if len(loops) > 1]


def _between_extremes(loops: dict[Report, Time]) -> Drift:
    fast, *_, slow = sorted(loops, key=lambda report: loops[report].log)
    return Drift(slow, fast, ratio_between(loops[slow], loops[fast]), len(loops))


def _is_notable(drift: Drift) -> bool:
    """A single run cannot show that its drift is only noise, so there it counts."""
    if drift.ratio.value <= NOTABLE_DRIFT:
        return False
    pairs = math.comb(drift.reports, 2)
    is_significant = direction(drift.ratio, among=pairs) is Direction.SLOWER
    return is_significant or drift.ratio.from_one_process
