"""Tests of whether calls vary more than they should, as when trials are copied."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from monte.stats.counts import Floats
from monte.stats.samples import MEAN_ROUNDING, Calls, deviation, rounding

LEAST_CALLS = 5
CLEARLY = 1.3  # a smaller ratio may come from rounding, and does no harm


class Excess(NamedTuple):
    """How many times as large something is in one set of calls as in another."""

    p_value: float = 1.0
    ratio: float = 1.0
    n: int = 0  # the calls' size


def more_variance(
    n: int,
    means: Floats,
    others: Floats,
    scale: float,
) -> Excess:
    """`scale` is that of the numbers which were averaged."""
    if min(len(means), len(others)) < LEAST_CALLS:
        return Excess()
    ours = deviation(means)
    theirs = deviation(others)
    size = max(scale, abs(means.mean()))
    if ours <= MEAN_ROUNDING * size:
        return Excess()
    ratio = math.inf
    if theirs:
        ratio = (ours / theirs) * (ours / theirs)
    if ratio < CLEARLY:
        return Excess()
    centre = np.median(np.concatenate([means, others]))
    our_distances = abs(means - centre) - rounding(means) / 10
    their_distances: Floats = abs(others - centre)
    p_value = _smirnov(our_distances, their_distances)
    return Excess(p_value, ratio, n)


def more_repeats(n: int, outcomes: Floats, others: Floats) -> Excess:
    """Whether a call has fewer different outcomes than the others. Each is a row."""
    if min(len(outcomes), len(others)) < LEAST_CALLS:
        return Excess()
    ours = _different_in_each(outcomes)
    theirs = _different_in_each(others)
    ratio = float(theirs.mean() / ours.mean())
    if ratio < CLEARLY:
        return Excess()
    return Excess(_smirnov(theirs, ours), ratio, n)


def combined(by_size: Sequence[Excess]) -> Excess:
    """The clearest of them, with Fisher's p-value for all together."""
    if not by_size:
        return Excess()
    p_values = [max(each.p_value, 1e-300) for each in by_size]
    statistic = -2 * sum(map(math.log, p_values))
    p_value = float(chdtrc(2 * len(by_size), statistic))
    return min(by_size)._replace(p_value=p_value)


def grouped(values: Floats, size: int) -> Floats:
    """Consecutive groups as rows. What is left over is dropped."""
    groups = len(values) // size
    return values[: groups * size].reshape(groups, size)


def regrouped(calls: Calls, n: int, largest: int) -> Floats:
    """Means of n trials, made from calls of up to `largest`."""
    means = [np.empty(0)]
    for size, of_that_size in calls.items():
        if size <= largest and n % size == 0:
            groups = grouped(of_that_size, n // size)
            means.append(groups.mean(axis=1))
    return np.concatenate(means)


def _different_in_each(rows: Floats) -> Floats:
    steps = np.diff(np.sort(rows, axis=1), axis=1)
    return np.asarray(1.0 + np.count_nonzero(steps, axis=1))


def _smirnov(high: Floats, low: Floats) -> float:
    """The p-value for the first values being larger somewhere."""
    ranks = np.arange(1, len(low) + 1)
    share_of_low = ranks / len(low)
    high_below_each = np.searchsorted(np.sort(high), np.sort(low), "right")
    share_of_high = high_below_each / len(high)
    gap = max(0.0, (share_of_low - share_of_high).max())
    pairs = len(high) * len(low)
    effective_count = pairs / (len(high) + len(low))
    return math.exp(-2 * gap**2 * effective_count)
