"""Tests on samples of a user's function, for outcomes of any distribution.

Each takes the call as its independent unit, and allows for rounding, heavy tails and rare events.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from monte.stats.counts import POWER, Evidence

Floats = NDArray[np.float64]

ROUNDING = 2e-5  # relative; what a few hundred float32 steps can do to an outcome
MEAN_ROUNDING = 2e-7  # and what one does to a mean
UNSEEN = 25  # rare large outcomes that a sample may lack by bad luck, in units of those seen
NEVER_HAPPENS = 20_000  # trials that would have shown an event of one in a thousand
LEVELS = (0.001, 0.01, 0.05, 0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 0.95, 0.99, 0.999)
LEAST_GROUPS = 30
CLEARLY = 1.3  # a ratio of variances


@dataclass(frozen=True)
class Mean:
    value: float
    variance: float = 0.0  # of one trial, as the batches show it
    trials: float = math.inf
    freedom: float = math.inf
    jump: float = 0.0  # the size of the outcomes that skew the sum
    scale: float = 0.0  # of the numbers added up, which may cancel and leave only their rounding

    @property
    def error(self) -> float:
        return math.sqrt(self.variance / self.trials)

    def __str__(self) -> str:
        return f"{self.value:.7g}" + f" (standard error {self.error:.2g})" * bool(self.error)


def mean_of(batches: dict[int, Floats]) -> Mean:
    """From the batches' means, so that it holds for antithetic or copied trials too."""
    sizes = np.concatenate([np.full(len(x), float(size)) for size, x in batches.items()])
    means = np.concatenate(list(batches.values()))
    value = float(means[0] + sizes @ (means - means[0]) / sizes.sum())
    excess = sizes * (means - value)
    squares, count = float(excess @ excess), float(sizes.sum() ** 2 / (sizes @ sizes))
    trials, freedom = int(sizes.sum()), max(count - 1, 0.1)
    jump = abs(float(excess**2 / squares @ excess)) if squares else 0.0
    return Mean(value, squares / trials * count / freedom, trials, freedom, jump)


def in_proportion(own: dict[int, Floats], other: dict[int, Floats]) -> Iterator[Mean]:
    """Each over calls of every size that both have, mixed alike, so that a drift with n cancels."""
    counts = {n: min(len(own[n]), len(other[n])) for n in own.keys() & other.keys()}
    for batches in (own, other):
        times = min(len(batches[n]) // count for n, count in counts.items())
        yield mean_of({n: batches[n][: count * times] for n, count in counts.items()})


def compare_means(
    own: Mean, other: Mean, false_alarm: float, lender: Mean | None = None
) -> tuple[float, float | None]:
    """The p-value of Welch's test, and the smallest difference that it would have seen.

    A small sample may lack the rare large outcomes that its variance depends on. So it borrows
    the variance of a larger one, and the skew of its own sum widens the margin.
    """
    pair = own, other
    larger = [x for x in (*pair, lender) if x and math.isfinite(x.trials)]
    variances = [
        max([x.variance] + [y.variance for y in larger if y.trials > x.trials]) / x.trials
        for x in pair
    ]
    size, fewest = max(max(abs(x.value), x.scale) for x in pair), min(x.trials for x in pair)
    slack = MEAN_ROUNDING * size + UNSEEN * sum(x.jump / x.trials for x in pair)
    difference, error = abs(own.value - other.value), math.sqrt(sum(variances))
    if error <= 1e-12 * size:  # nothing ever varied
        if fewest < NEVER_HAPPENS:
            return 1.0, None
        slack += UNSEEN * max(1.0, size) / fewest
        return float(difference <= slack), slack
    freedom = 1 / sum((v / error**2) ** 2 / x.freedom for v, x in zip(variances, pair, strict=True))
    p_value = 2 * float(stdtr(freedom, -max(0.0, difference - slack) / error))
    needed = float(stdtrit(freedom, POWER) - stdtrit(freedom, false_alarm / 2))
    return p_value, slack + needed * error


def compare_outcomes(own: Floats, other: Floats) -> Evidence:
    """The shares of outcomes below some levels, with a row of outcomes for each call."""
    found, size = [], own.shape[1]
    both = np.concatenate([own.ravel()[:20_000], other.ravel()[:20_000]])
    levels = np.unique(np.quantile(both, LEVELS, method="lower"))
    for level in levels + _rounding(levels) + _rounding(both).mean():
        shares = [mean_of({size: (x <= level).mean(axis=1)}) for x in (own, other)]
        low, high = sorted(x.value for x in shares)
        detail = f"{low:.2%} of one's outcomes are at most {level:.4g}, against {high:.2%}"
        found.append(Evidence(len(levels) * compare_means(shares[0], shares[1], 1)[0], detail))
    return min(found)


def compare_spread(means: Floats, alike: Floats, scale: float) -> tuple[float, float]:
    """For batches of one size: the ratio of variances, and the p-value for its being off 1."""
    if min(len(means), len(alike)) < LEAST_GROUPS:
        return 1.0, 1.0
    if max(means.std(), alike.std()) <= MEAN_ROUNDING * max(scale, abs(means.mean())):
        return 1.0, 1.0
    ratio = float(means.var() / alike.var()) if alike.var() else math.inf
    if 1 / CLEARLY < ratio < CLEARLY:
        return ratio, 1.0
    wide, narrow = (means, alike) if ratio > 1 else (alike, means)
    centre = np.median(np.concatenate([means, alike]))
    return ratio, _exceeds(abs(wide - centre) - _rounding(wide) / 10, abs(narrow - centre))


def grouped(values: Floats, count: int) -> Floats:
    """The means of consecutive groups."""
    groups = values[: len(values) // count * count].reshape(-1, count)
    return groups.mean(axis=1) if len(groups) else np.empty(0)


def regrouped(batches: dict[int, Floats], size: int, largest: int) -> Floats:
    """Means of `size` trials, made from batches of up to `largest`."""
    fitting = (n for n in batches if n <= largest and size % n == 0)
    return np.concatenate([np.empty(0), *(grouped(batches[n], size // n) for n in fitting)])


def _exceeds(high: Floats, low: Floats) -> float:
    """Smirnov's p-value for the first values being larger somewhere."""
    below = np.searchsorted(np.sort(high), np.sort(low), side="right") / len(high)
    gap = max(0.0, (np.arange(1, len(low) + 1) / len(low) - below).max())
    return math.exp(-2 * gap**2 * len(high) * len(low) / (len(high) + len(low)))


def _rounding(values: Floats) -> Floats:
    return np.asarray(ROUNDING * (abs(values) + abs(values).mean() / 10))
