"""Means of a user's function, and tests on them, for outcomes of any distribution.

One call of the function runs n trials, and n is the call's size. The call is the
independent unit, so the trials within a call may depend on each other. The tests allow
for rounding, heavy tails and rare events. Nothing here squares an outcome, which may be
too small for that.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from monte.stats.counts import POWER, Floats
from monte.stats.estimates import Estimate, welch

Calls = dict[int, Floats]  # by their number of trials: each call's mean

ROUNDING = 2e-5  # relative; what a few hundred float32 steps can do to an outcome
MEAN_ROUNDING = 2e-7  # and what one does to a mean
EXACT_ROUNDING = 1e-14  # what our own arithmetic does to a mean of whole numbers
UNSEEN = 25  # rare large outcomes that a sample may lack by bad luck
NEVER_HAPPENS = 20_000  # trials that would have shown an event of one in a thousand
NEGLIGIBLE_ERROR = 1e-12  # relative; with no more than this, nothing varied


@dataclass(frozen=True)
class Mean:
    """A mean and its uncertainty. Given only a value, it has no sampling error."""

    value: float
    spread: float = 0.0  # one trial's standard deviation, as the calls' means imply it
    trials: float = math.inf
    degrees_of_freedom: float = math.inf
    jump: float = 0.0  # the size of the outcomes that skew the sum
    scale: float = 0.0  # of the numbers added, which may cancel and leave only rounding
    is_exact: bool = False  # no rounding has touched it, as with whole numbers

    @property
    def error(self) -> float:
        return self.spread / math.sqrt(self.trials)

    def __str__(self) -> str:
        if self.error:
            return f"{self.sure_digits} (standard error {self.error:.2g})"
        return f"{self.value:.7g}"

    @property
    def sure_digits(self) -> str:
        """The value as text, with the digits that are sure and two or three more."""
        sure = 4.0
        if self.value and self.error:
            sure = math.log10(abs(self.value) / self.error)
        digits = min(15, max(2, int(sure + 3)))
        return f"{self.value:#.{digits}g}"


class MeanTest(NamedTuple):
    p_value: float = 1.0
    smallest_bias: float | None = None  # that it would most likely catch, if any
    rounding: float = 0.0  # the part of that which no number of trials would shrink


def mean_of(calls: Calls) -> Mean:
    """The mean of all the calls' trials, with Kish's effective number of calls."""
    sizes = np.concatenate([np.full(len(calls[n]), float(n)) for n in calls])
    means = np.concatenate(list(calls.values()))
    trials = int(sizes.sum())
    # Measured from the first, so that equal means give exactly that value.
    first = means[0]
    value = float(first + sizes @ (means - first) / trials)
    effective_calls = float(trials**2 / (sizes @ sizes))
    degrees_of_freedom = max(effective_calls - 1, 0.1)  # Student's t needs some

    residuals = sizes * (means - value)  # of each call's total
    unit = float(abs(residuals).max())  # in which they are safe to square
    if not unit:
        return Mean(value, 0.0, trials, degrees_of_freedom)
    squares = float(((residuals / unit) ** 2).sum())
    cubes = float(((residuals / unit) ** 3).sum())
    bessel_correction = effective_calls / degrees_of_freedom
    spread = unit * math.sqrt(bessel_correction * squares / trials)
    # Near zero if the residuals are symmetric, and near the largest if it stands alone.
    jump = unit * abs(cubes) / squares
    return Mean(value, spread, trials, degrees_of_freedom, jump)


def borrowing_spread(mean: Mean, *others: Mean) -> Mean:
    """`mean`, with its spread raised to that of any larger sample among `others`.

    A small sample may lack the rare large outcomes that a larger one has met.
    """
    sampled = [other for other in others if math.isfinite(other.trials)]
    larger = [other for other in sampled if other.trials > mean.trials]
    widest = max(each.spread for each in (mean, *larger))
    return replace(mean, spread=widest)


def compare_alike(own: Mean, other: Mean, false_alarm: float = 0.05) -> MeanTest:
    """Test the means of two samples that should have the same distribution."""
    own_borrowing = borrowing_spread(own, other)
    other_borrowing = borrowing_spread(other, own)
    return compare_means(own_borrowing, other_borrowing, false_alarm)


def compare_means(own: Mean, other: Mean, false_alarm: float = 0.05) -> MeanTest:
    """Welch's test, with a margin for rounding and for the skew of each sum.

    SciPy's has no such margin, and gives no power. Samples that never varied have no
    standard error to divide by, so they get a test of their own.
    """
    largest_mean = max(abs(own.value), abs(other.value))
    magnitude = max(largest_mean, own.scale, other.scale)
    is_exact = own.is_exact and other.is_exact
    rounding_margin = magnitude * (EXACT_ROUNDING if is_exact else MEAN_ROUNDING)
    skew_margin = UNSEEN * (_shift_by_one_jump(own) + _shift_by_one_jump(other))
    margin = rounding_margin + skew_margin
    error = math.hypot(own.error, other.error)

    nothing_varied = error <= NEGLIGIBLE_ERROR * magnitude
    if nothing_varied:
        return _compare_constants(own, other, magnitude, margin, rounding_margin)

    difference = abs(own.value - other.value)
    degrees_of_each = [own.degrees_of_freedom, other.degrees_of_freedom]
    degrees_of_freedom = welch([own.error, other.error], degrees_of_each)
    t = max(0.0, difference - margin) / error
    p_value = 2 * float(stdtr(degrees_of_freedom, -t))
    critical_t = -stdtrit(degrees_of_freedom, false_alarm / 2)
    detectable_t = float(critical_t + stdtrit(degrees_of_freedom, POWER))
    smallest_bias = margin + detectable_t * error
    return MeanTest(p_value, smallest_bias, rounding_margin)


def _shift_by_one_jump(mean: Mean) -> float:
    """How far one more of its rare large outcomes would move the mean."""
    return mean.jump / mean.trials


def _compare_constants(
    own: Mean, other: Mean, magnitude: float, margin: float, rounding_margin: float
) -> MeanTest:
    """Test two samples that never varied: the p-value is 1 within a margin, else 0.

    Either may have missed a rare outcome, so `margin` is widened to allow for that.
    """
    fewest_trials = min(own.trials, other.trials)
    has_under_two_calls = min(own.degrees_of_freedom, other.degrees_of_freedom) < 1
    too_few_to_tell = fewest_trials < NEVER_HAPPENS or has_under_two_calls
    if too_few_to_tell:
        return MeanTest()
    # Samples of all zeros give no hint of that outcome's size, so take at least 1.
    unseen_outcome = max(1.0, magnitude)
    margin += UNSEEN * unseen_outcome / fewest_trials
    p_value = 1.0 if abs(own.value - other.value) <= margin else 0.0
    return MeanTest(p_value, smallest_bias=margin, rounding=rounding_margin)


def variance_between(means: Floats) -> Estimate | None:
    """The variance of calls' means, or None if they are too few or never varied.

    The standard error of its logarithm is Bonett's, which allows for heavy tails.
    """
    count = len(means)
    if count < 4 or not np.ptp(means):
        return None
    offsets = means - np.median(means)
    spread = deviation(offsets)
    bessel_correction = count / (count - 1)
    log_variance = 2 * math.log(spread) + math.log(bessel_correction)
    # A sample understates a skewed tail, but less so in a kurtosis about its median.
    standardised = offsets / spread
    kurtosis = float(np.mean(standardised**4))
    variance_of_log = (kurtosis - (count - 3) / count) / (count - 1)
    error_of_log = math.sqrt(variance_of_log)
    return Estimate(log_variance, error_of_log, degrees_of_freedom=count - 1)


def deviation(values: Floats) -> float:
    """The standard deviation, even of numbers too small to square."""
    unit = float(abs(values).max())
    if unit:
        return unit * float((values / unit).std())
    return 0.0


def rounding(values: Floats) -> Floats:
    """How far float32 arithmetic may have moved each value, even one near zero."""
    sizes = abs(values)
    return np.asarray(ROUNDING * (sizes + sizes.mean() / 10))
