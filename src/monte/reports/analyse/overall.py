"""How a whole report stands against the baseline. `index` is always that report's."""

import math
from dataclasses import replace
from statistics import fmean

from monte.reports.analyse.changes import Change, of_the_same_code, shared
from monte.reports.analyse.comparison import Comparison
from monte.reports.model import Row
from monte.stats.estimates import (
    Estimate,
    Time,
    cautious_mean,
    geometric_mean,
    ratio_between,
    typical,
)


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


def is_carried_by_a_few(changes: list[Change]) -> bool:
    """Whether the average change comes from no more than half of the benchmarks.

    A benchmark counts if it moved the same way as the average, at least half as far.
    """
    log_ratios = [change.ratio.log for change in changes]
    mean = fmean(log_ratios)
    if mean == 0:
        return False
    shares_of_mean = [log_ratio / mean for log_ratio in log_ratios]
    supporting = sum(share >= 0.5 for share in shares_of_mean)
    return supporting <= len(changes) / 2


def time_ratio(comparison: Comparison, index: int) -> Estimate | None:
    """The headline: the average ratio of times, over `of_the_same_code`'s changes."""
    changes = of_the_same_code(comparison, index)
    return average(changes) if changes else None


def mean_of_medians(comparison: Comparison, index: int) -> Estimate | None:
    """The geometric mean of the ratios of medians, over every shared row.

    It has an interval only for a later report, where both have several processes.
    """
    pairs = [change.pair for change in shared(comparison, index)]
    if not pairs:
        return None
    mean_log = fmean(math.log(pair.other.median / pair.base.median) for pair in pairs)
    base = geometric_mean([_typical_time(pair.base) for pair in pairs])
    other = geometric_mean([_typical_time(pair.other) for pair in pairs])
    is_baseline = index == 0
    if not is_baseline and base.between_processes and other.between_processes:
        for_its_uncertainty = ratio_between(other, base)
        return replace(for_its_uncertainty, log=mean_log)
    return Estimate(log=mean_log)


def _typical_time(row: Row) -> Time:
    return typical(row.rounds or row.medians, row.info.games)
