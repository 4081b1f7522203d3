"""Tests on counts, and what every check shares."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

FALSE_ALARM = 0.001  # for one whole check, however many backends or functions it covers
POWER = 0.9  # the chance of catching the smallest bias that a check claims to see


class Evidence(NamedTuple):
    p_value: float = 1.0
    detail: str = ""  # what was off, in words for the code's author


def binomial(seen: NDArray[Any], trials: int, chance: NDArray[Any]) -> NDArray[Any]:
    """Exact two-sided p-values, so a rare outcome needs no special care."""
    at_least = np.where(seen > 0, special.betainc(seen, trials - seen + 1, chance), 1)
    at_most = np.where(seen < trials, special.betaincc(seen + 1, trials - seen, chance), 1)
    return np.asarray(2 * np.minimum(at_least, at_most))


def pools(chances: NDArray[Any], least: float) -> list[int]:
    """Where each run of neighbouring outcomes starts, so that all have at least this chance."""
    starts, held = [0], 0.0
    for index, chance in enumerate(chances):
        held += chance
        if held >= least:
            starts.append(index + 1)
            held = 0.0
    return starts[:-1] or [0]  # what is left over joins the last pool


def pearson(table: NDArray[Any]) -> tuple[float, int]:
    """The statistic for rows of counts being alike, and its degrees of freedom."""
    table = table[:, table.any(axis=0)]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return float(((table - expected) ** 2 / expected).sum()), (len(table) - 1) * (len(table.T) - 1)
