"""Tests on counts, and what every check shares.

scipy.stats has both tests. But importing it takes longer than a worker spends in them,
and each worker that checks or times a backend would have to.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]

FALSE_ALARM = 0.001  # for one whole check, however many contenders it covers
WRONGLY_REFUSED = 1e-7  # for one test of what was timed. A report has thousands
POWER = 0.9  # the chance of catching the smallest bias that a check claims to see


class Evidence(NamedTuple):
    p_value: float = 1.0
    detail: str = ""  # what was off, in words for the code's author


class ChiSquared(NamedTuple):
    statistic: float
    degrees_of_freedom: int


def binomial(seen: Floats, trials: int, chance: Floats) -> Floats:
    """The two-sided p-value of each count in `seen`, by the exact binomial test.

    As it is exact, a rare outcome needs no special care. The binomial's tails are
    incomplete beta functions, and the smaller one is doubled, so it may exceed 1.
    """
    others = trials - seen
    upper_tail = special.betainc(seen, others + 1, chance)
    lower_tail = special.betaincc(seen + 1, others, chance)
    # Those need positive counts. But "at least none" and "at most all" are certain.
    at_least = np.where(seen > 0, upper_tail, 1)
    at_most = np.where(others > 0, lower_tail, 1)
    return np.asarray(2 * np.minimum(at_least, at_most))


def binomial_error(chance: float, trials: int) -> float:
    """The standard error of an observed rate, given the true one."""
    return math.sqrt(chance * (1 - chance) / trials)


def pool_starts(chances: Floats, least: float) -> list[int]:
    """The index at which each pool starts, when neighbouring outcomes are pooled.

    A pool takes in outcomes until their chances add up to `least`.
    """
    starts = [0]
    pooled = 0.0
    for index, chance in enumerate(chances):
        pooled += chance
        if pooled >= least:
            starts.append(index + 1)
            pooled = 0.0
    return starts[:-1] or [0]  # what is left over joins the last pool


def pearson(table: Floats) -> ChiSquared:
    """Pearson's chi-squared statistic for whether rows of counts are in proportion."""
    is_column_used = table.any(axis=0)
    table = table[:, is_column_used]
    row_totals = table.sum(axis=1)
    column_totals = table.sum(axis=0)
    expected = np.outer(row_totals, column_totals) / table.sum()
    statistic = ((table - expected) ** 2 / expected).sum()
    rows, columns = table.shape
    degrees_of_freedom = (rows - 1) * (columns - 1)
    return ChiSquared(float(statistic), degrees_of_freedom)
