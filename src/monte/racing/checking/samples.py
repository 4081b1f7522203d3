"""What the tests need of a function's calls.

A call runs n trials, and n is its size. Each thing that it returns is an output. An
output is either one number, or an outcome for each trial.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from monte.racing.functions.results_of_calls import ResultReader
from monte.racing.stats import spreads
from monte.racing.stats.samples import Calls, Mean, compare_alike, deviation, mean_of
from monte.stats.counts import Floats

N_MATTERS = 0.001  # the p-value at which results are taken to depend on n
FAR_SMALLER = 5  # times; closer sizes cannot tell a total from a mean
CLEAR_OF_ZERO = 5  # standard errors
WHOLE_IN_A_FLOAT32 = 2**24  # it holds every whole number up to this
LARGEST_COUNT = 2**44  # above this, any float64 is too nearly whole to tell


@dataclass
class OutputSample:
    """One output's results. Both fields are keyed by n, from the smallest."""

    means: Calls
    # A row for each of the first calls, unless it returns only one number.
    outcomes: dict[int, Floats] = field(default_factory=dict)

    @property
    def largest_n(self) -> int:
        return max(self.means)

    @property
    def calls(self) -> int:
        return sum(len(means) for means in self.means.values())

    def mean_at(self, n: int) -> Mean:
        if n not in self._at_each_n:
            self._at_each_n[n] = self.mean_over({n: self.means[n]})
        return self._at_each_n[n]

    def mean_over(self, calls: Calls) -> Mean:
        return replace(mean_of(calls), is_exact=self.is_exact)

    @cached_property
    def _at_each_n(self) -> dict[int, Mean]:
        return {}

    @cached_property
    def is_exact(self) -> bool:
        """Whether it counts in whole numbers, which float32 cannot have rounded.

        Every large float32 is whole, so large numbers count only if at least one of
        them is too precise to have come from a float32.
        """
        totals = [n * means for n, means in self.means.items()]
        outcomes = [each.ravel() for each in self.outcomes.values()]
        values = np.concatenate(outcomes or totals)
        largest = abs(values).max()
        is_whole = np.allclose(values, values.round(), rtol=1e-15, atol=0)
        if not is_whole or largest > LARGEST_COUNT:
            return False
        if largest < WHOLE_IN_A_FLOAT32:
            return True
        values = values.round()
        is_too_precise = values != values.astype(np.float32)
        return bool(is_too_precise.any())

    @cached_property
    def mean(self) -> Mean:
        """The mean at the two largest sizes, which have nearly all the trials.

        If it depends on n, it is the mean at the largest alone.
        """
        if self.drifts:
            return self.mean_at(self.largest_n)
        sizes = list(self.means)[-2:]
        return self.mean_over({n: self.means[n] for n in sizes})

    @cached_property
    def shuffled(self) -> Floats:
        """All its outcomes in random order, so that neighbours are independent."""
        rows = [calls.ravel() for calls in self.outcomes.values()]
        outcomes = np.concatenate([[], *rows])
        rng = np.random.default_rng(0)
        return rng.permutation(outcomes)

    @cached_property
    def spread_of_outcomes(self) -> float:
        if self.outcomes:
            return deviation(self.shuffled)
        return 0.0

    @cached_property
    def is_never_negative(self) -> bool:
        return all(values.min() >= 0 for values in self._arrays())

    @cached_property
    def ever_varied(self) -> bool:
        """Whether any two calls of the same size gave different results."""
        ranges = (np.ptp(values, axis=0) for values in self._arrays())
        return any(each.any() for each in ranges)

    def independent_means(self, n: int) -> Floats:
        """What means of n of its trials would look like, were those independent."""
        if self.outcomes:
            regrouped = spreads.grouped(self.shuffled, n)
            return np.asarray(regrouped.mean(axis=1))
        return spreads.regrouped(self.means, n, largest=n)

    @cached_property
    def drifts(self) -> bool:
        """Whether its mean depends on n, as a chain's or a standard error's does."""
        *smaller, largest = (self.mean_at(n) for n in self.means)
        return any(compare_alike(mean, largest).p_value < N_MATTERS for mean in smaller)

    @cached_property
    def is_autocorrelated(self) -> bool:
        """Whether its calls' means vary more than those of independent trials would."""
        excesses = []
        for n, means in self.means.items():
            if_independent = spreads.regrouped(self.means, n, largest=n - 1)
            if self.outcomes:
                if_independent = self.independent_means(n)
            excess = spreads.more_variance(n, means, if_independent, self.mean.spread)
            excesses.append(excess)
        return spreads.combined(excesses).p_value < N_MATTERS

    @property
    def depends_on_n(self) -> bool:
        """A chain's distribution changes as it runs, even if its mean does not."""
        return self.drifts or self.is_autocorrelated

    @property
    def is_a_total(self) -> bool:
        """Whether it grows in step with n, as a sum over the trials does."""
        large_n = self.largest_n
        far_smaller = [n for n in self.means if FAR_SMALLER * n <= large_n]
        if self.outcomes or not far_smaller:
            return False
        small_n = far_smaller[-1]
        small = self.mean_at(small_n)
        large = self.mean_at(large_n)
        small_per_trial = small.value / small_n
        large_per_trial = large.value / large_n
        is_clear_of_zero = abs(large.value) > CLEAR_OF_ZERO * large.error
        # A mean would give the ratio of the sizes here, and a total about 1.
        return is_clear_of_zero and 0.5 < small_per_trial / large_per_trial < 2

    def divided_by_n(self) -> "OutputSample":
        means = {n: totals / n for n, totals in self.means.items()}
        return OutputSample(means)

    def _arrays(self) -> list[Floats]:
        return [*self.means.values(), *self.outcomes.values()]


@dataclass
class Sample:
    outputs: dict[str, OutputSample]
    reader: ResultReader
    repeats: bool = True  # whether one seed always gives one result
    affordable_n: float = math.inf  # about the largest size that its budget allows

    @property
    def first(self) -> OutputSample:
        return next(iter(self.outputs.values()))

    def without_outcomes(self) -> "Sample":
        """A copy with only the means. Only the check needs the bulky outcomes."""
        outputs = {
            name: OutputSample(each.means) for name, each in self.outputs.items()
        }
        return replace(self, outputs=outputs)
