"""Tests of whether calls vary more than they should, as when trials are copied.

One call of a user's function runs n trials, and n is the call's size.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy  # it loads scipy.stats, which is slow, only when that is used

from monte.racing.stats.samples import MEAN_ROUNDING, Calls, deviation, rounding
from monte.stats.counts import Floats

LEAST_CALLS = 5  # with fewer, no order of them is unlikely enough to count
TIE = 0.1  # of the rounding allowed for an outcome; averaging removes the rest
CLEARLY = 1.3  # a smaller ratio may come from rounding, and does no harm
LEAST_P_VALUE = 1e-300  # Fisher's method takes logarithms, and zero has none


class Excess(NamedTuple):
    """How many times as large something is in one set of calls as in another."""

    p_value: float = 1.0
    ratio: float = 1.0
    n: int = 0  # the calls' size


def more_variance(n: int, means: Floats, others: Floats, scale: float) -> Excess:
    """Whether `means` scatter more than `others`. Each is the mean of n trials.

    As in Brown and Forsythe's test, it looks at distances from the median. Those are
    compared by Smirnov's test, which a heavy tail cannot upset. `scale` is the size of
    the numbers which were averaged, and so says how much scatter is only rounding.
    """
    if min(len(means), len(others)) < LEAST_CALLS:
        return Excess()
    our_spread = deviation(means)
    their_spread = deviation(others)
    is_only_rounding = our_spread <= MEAN_ROUNDING * max(scale, abs(means.mean()))
    spread_ratio = our_spread / their_spread if their_spread else math.inf
    variance_ratio = spread_ratio * spread_ratio
    if is_only_rounding or variance_ratio < CLEARLY:
        return Excess()
    centre = np.median(np.concatenate([means, others]))
    # Whole numbers tie often, and rounding must not break those ties against us.
    our_distances = abs(means - centre) - TIE * rounding(means)
    their_distances: Floats = abs(others - centre)
    p_value = _smirnov(high=our_distances, low=their_distances)
    return Excess(p_value, variance_ratio, n)


def more_repeats(n: int, outcomes: Floats, others: Floats) -> Excess:
    """Whether some calls have fewer distinct outcomes than others. A call is a row."""
    if min(len(outcomes), len(others)) < LEAST_CALLS:
        return Excess()
    our_counts = _count_distinct(outcomes)
    their_counts = _count_distinct(others)
    ratio = float(their_counts.mean() / our_counts.mean())
    if ratio < CLEARLY:
        return Excess()
    return Excess(_smirnov(high=their_counts, low=our_counts), ratio, n)


def combined(by_size: Sequence[Excess]) -> Excess:
    """The excess with the least p-value, but with Fisher's p-value for them all."""
    if not by_size:
        return Excess()
    p_values = [max(each.p_value, LEAST_P_VALUE) for each in by_size]
    fisher = scipy.stats.combine_pvalues(p_values, method="fisher")
    return min(by_size)._replace(p_value=float(fisher.pvalue))


def grouped(values: Floats, size: int) -> Floats:
    """The values in rows of `size`. What is left over is dropped."""
    groups = len(values) // size
    return values[: groups * size].reshape(groups, size)


def regrouped(calls: Calls, n: int, largest: int) -> Floats:
    """Means of n trials each, made by grouping calls of at most `largest` trials."""
    means = [np.empty(0)]
    for size, of_that_size in calls.items():
        if size <= largest and n % size == 0:
            groups = grouped(of_that_size, n // size)
            means.append(groups.mean(axis=1))
    return np.concatenate(means)


def _count_distinct(rows: Floats) -> Floats:
    """The number of distinct values in each row."""
    steps = np.diff(np.sort(rows, axis=1), axis=1)
    return np.asarray(1.0 + np.count_nonzero(steps, axis=1))


def _smirnov(high: Floats, low: Floats) -> float:
    """The p-value of the one-sided Smirnov test that `high` tends to exceed `low`.

    It is Smirnov's limit, which errs on the safe side for few calls and for ties.
    """
    # SciPy's "less" is of the distribution function, which is lower for higher values.
    gap = scipy.stats.ks_2samp(high, low, alternative="less", method="asymp").statistic
    effective_count = len(high) * len(low) / (len(high) + len(low))
    return math.exp(-2 * gap**2 * effective_count)
