"""The ratio of total times, which shows a cost that comes only now and then.

Such a cost may show in one long process alone. So here nothing is trimmed, and each
process counts for as much work as it timed. The standard error is the jackknife's,
which stays wide for as long as the result rests on one process.
"""

import math
from collections.abc import Callable, Collection
from functools import partial
from statistics import pstdev
from typing import NamedTuple

from monte.stats.estimates import Estimate, log_of, product


class Total(NamedTuple):
    """All that one process timed."""

    seconds: float
    units: float  # of work, such as calls or trials

    @property
    def mean(self) -> float:
        return self.seconds / self.units


Totals = dict[int, Total]  # by the number of their process


def paired_ratio(top: Totals, bottom: Totals) -> Estimate:
    """The ratio of the mean times. Processes with the same key took turns."""

    def log_ratio(pairs: Collection[int]) -> float:
        return _log_mean(top, pairs) - _log_mean(bottom, pairs)

    return _jackknife(log_ratio, set(top))


def independent_ratio(top: Totals, bottom: Totals) -> Estimate:
    """The ratio of the mean times in two separate reports."""
    above = _jackknife(partial(_log_mean, top), set(top))
    below = _jackknife(partial(_log_mean, bottom), set(bottom))
    return product([above, below.inverse])


def _log_mean(totals: Totals, processes: Collection[int]) -> float:
    seconds = sum(totals[process].seconds for process in processes)
    units = sum(totals[process].units for process in processes)
    return log_of(seconds / units)


def _jackknife(
    statistic: Callable[[Collection[int]], float], processes: set[int]
) -> Estimate:
    """The statistic, with an error from how it moves as each process is left out."""
    degrees_of_freedom = len(processes) - 1
    if not degrees_of_freedom:
        return Estimate(statistic(processes), from_one_process=True)
    without_each = [statistic(processes - {left_out}) for left_out in processes]
    error = math.sqrt(degrees_of_freedom) * pstdev(without_each)
    return Estimate(statistic(processes), error, degrees_of_freedom)
