"""How a whole report stands against the baseline. `index` is always that report's."""

import math
from dataclasses import replace
from enum import Enum, auto
from statistics import fmean, median

from monte.reports.analyse.changes import Change, of_the_same_code, shared
from monte.reports.analyse.comparison import Comparison
from monte.reports.model import Row
from monte.stats.estimates import (
    Estimate,
    Time,
    cautious_mean,
    geometric_mean,
    ratio_between,
    time_of,
)
from monte.stats.significance import Direction, direction


def average(changes: list[Change]) -> Estimate:
    """The geometric mean of one report's ratios.

    Rows that were timed in turns have paired ratios, which are averaged as they are.
    Otherwise each report's times are averaged first, as they share its processes.
    """
    pairs = [change.pair for change in changes]
    if all(pair.took_turns for pair in pairs):
        return cautious_mean([change.ratio for change in changes])
    base = geometric_mean([pair.base.time for pair in pairs])
    other = geometric_mean([pair.other.time for pair in pairs])
    return ratio_between(other, base)


class Lead(Enum):
    """What the average of some changes is worth."""

    SIGNIFICANT = auto()
    UNTESTED = auto()  # a single run gives a measurement, and no test of it
    WITHIN_NOISE = auto()
    MIXED = auto()  # it comes from no more than half of the benchmarks


def lead_in(changes: list[Change], among: int = 1) -> Lead:
    """An average stands if noise cannot explain it, and most benchmarks show it.

    A benchmark shows it by moving the same way, at least half as far. `among` is the
    number of averages that are judged together.
    """
    mean = average(changes)
    if not mean.from_one_process and direction(mean, among) is Direction.UNCLEAR:
        return Lead.WITHIN_NOISE
    sign = math.copysign(1, mean.log)
    showing_it = sum(sign * change.ratio.log >= abs(mean.log) / 2 for change in changes)
    if showing_it <= len(changes) / 2:
        return Lead.MIXED
    return Lead.UNTESTED if mean.from_one_process else Lead.SIGNIFICANT


def middle(changes: list[Change]) -> Change:
    """The median change, which no few benchmarks can carry."""
    in_order = sorted(changes, key=lambda change: change.ratio.log)
    return in_order[len(changes) // 2]


def time_ratio(comparison: Comparison, index: int) -> Estimate | None:
    """The average ratio of times, over `of_the_same_code`'s changes."""
    changes = of_the_same_code(comparison, index)
    return average(changes) if changes else None


def mean_of_medians(comparison: Comparison, index: int) -> Estimate | None:
    """The geometric mean of the ratios of medians, over every shared row.

    A row's median covers all its processes, so it cannot show how they differ. The
    interval is therefore borrowed from the same ratio of each process's own medians.
    """
    pairs = [change.pair for change in shared(comparison, index)]
    if not pairs:
        return None
    mean_log = fmean(math.log(pair.other.median / pair.base.median) for pair in pairs)
    base = geometric_mean([_typical_time(pair.base) for pair in pairs])
    other = geometric_mean([_typical_time(pair.other) for pair in pairs])
    is_against_itself = index == 0
    have_several_processes = base.between_processes and other.between_processes
    if is_against_itself or not have_several_processes:
        return Estimate(log=mean_log)  # with no interval
    by_process = ratio_between(other, base)
    return replace(by_process, log=mean_log)


def _typical_time(row: Row) -> Time:
    return time_of(row.rounds or row.medians, median, row.info.games)
