"""The ratio of total times, which shows a cost that comes only now and then.

Each process gives the mean time of all its calls. Such a cost may show in only a few,
so here none is trimmed.
"""

import math
from statistics import fmean, stdev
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


def longest(totals: Totals) -> Totals:
    """Those that timed at least half as much as any. A brief one misses a rare cost."""
    most = max(total.units for total in totals.values())
    return {key: total for key, total in totals.items() if total.units >= most / 2}


def paired_ratio(top: Totals, bottom: Totals) -> Estimate:
    """The ratio in the pairs that `top` has. Processes with the same key took turns."""
    return _mean([log_of(top[pair].mean) - log_of(bottom[pair].mean) for pair in top])


def independent_ratio(top: Totals, bottom: Totals) -> Estimate:
    """The ratio between two separate reports."""
    above = _mean([log_of(total.mean) for total in top.values()])
    below = _mean([log_of(total.mean) for total in bottom.values()])
    return product([above, below.inverse])


def _mean(logs: list[float]) -> Estimate:
    if len(logs) == 1:
        return Estimate(logs[0], from_one_process=True)
    error = stdev(logs) / math.sqrt(len(logs))
    return Estimate(fmean(logs), error, degrees_of_freedom=len(logs) - 1)
