"""The shape of a function's outcomes: their distribution, and how outputs relate.

A call runs n trials, and n is its size. Each output that it returns is either one
number, or an outcome for each trial.

Shapes are told by shares of outcomes below some levels. The levels are the same for all
the functions, so each is summed up once, however many it is compared with.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from monte.racing.checking.sampled import SampledFunction
from monte.racing.stats import levels
from monte.racing.stats.levels import Columns, Shares
from monte.racing.stats.samples import deviation
from monte.racing.stats.spreads import CLEARLY
from monte.stats.counts import Floats

# Calls of this size are many, and yet hold many trials.
JOINT_SIZES = (200, 20, 4)
MOST_JOINT_TRIALS = 200_000


class JointEvidence(NamedTuple):
    p_value: float = 1.0
    outputs: tuple[int, int] = (0, 0)  # by their indices


class Shapes:
    def __init__(self, functions: list[SampledFunction]) -> None:
        self._functions = functions
        self._levels = cache(self._levels_of)
        self._shares = cache(self._shares_of)
        self._products = cache(self._products_of)

    def compare_output(
        self, a: SampledFunction, b: SampledFunction, index: int, n: int
    ) -> Shares:
        """Compare the distributions of one output's outcomes, in calls of size n."""
        if not all(n in function.outputs[index].outcomes for function in (a, b)):
            return Shares()
        ours = self._shares(a, index, n)
        theirs = self._shares(b, index, n)
        return levels.compare_shares(ours, theirs, self._levels(index, n))

    def compare_jointly(self, a: SampledFunction, b: SampledFunction) -> JointEvidence:
        """The two outputs whose relation differs most clearly between `a` and `b`.

        Two outputs may each agree, and yet be related in one function only.
        """
        if len(a.outputs) < 2:
            return JointEvidence()
        with_outcomes = _with_outcomes(a) & _with_outcomes(b)
        usable_sizes = (size for size in JOINT_SIZES if _have_outcomes_at(size, a, b))
        n = next(usable_sizes, None)
        found = [self._compare_across_calls(a, b, with_outcomes)]
        if n is not None and len(with_outcomes) > 1:
            indices = tuple(sorted(with_outcomes))
            found.append(self._compare_across_trials(a, b, indices, n))
        clearest = min(found)  # by p-value, which then gets Bonferroni's correction
        return clearest._replace(p_value=len(found) * clearest.p_value)

    def _compare_across_trials(
        self, a: SampledFunction, b: SampledFunction, indices: tuple[int, ...], n: int
    ) -> JointEvidence:
        """Compare how outputs go together from trial to trial, by their ranks.

        Each column of the products is one measure of how one pair of outputs relates.
        """
        ours = self._products(a, indices, n)
        theirs = self._products(b, indices, n)
        column, p_value = levels.clearest_difference(ours, theirs)
        pairs = list(combinations(indices, 2))
        pair = pairs[column % len(pairs)]  # the columns go round the pairs repeatedly
        return JointEvidence(p_value, pair)

    def _compare_across_calls(
        self, a: SampledFunction, b: SampledFunction, with_outcomes: set[int]
    ) -> JointEvidence:
        """Compare how outputs go together from call to call: are both high at once?

        This is for when some output is only one number a call.
        """
        if len(with_outcomes) == len(a.outputs):
            return JointEvidence()
        n = _size_with_most_calls(a, b)
        # Leave out an output whose means vary less in one function, as with antithetic
        # draws. That gets a note elsewhere.
        indices = [
            index
            for index in range(len(a.outputs))
            if _vary_alike(a.outputs[index].means[n], b.outputs[index].means[n])
        ]
        if len(indices) < 2:
            return JointEvidence()
        ours, theirs = (
            np.array([function.outputs[index].means[n] for index in indices])
            for function in (a, b)
        )
        column, p_value = levels.compare_concordance(ours, theirs)
        pairs = list(combinations(indices, 2))
        return JointEvidence(p_value, pairs[column])

    def _levels_of(self, index: int, n: int) -> Floats:
        outputs = [function.outputs[index] for function in self._functions]
        having = [output for output in outputs if n in output.outcomes]
        is_exact = all(output.is_exact for output in having)
        return levels.levels_for([output.outcomes[n] for output in having], is_exact)

    def _shares_of(self, function: SampledFunction, index: int, n: int) -> Columns:
        outcomes = function.outputs[index].outcomes[n]
        return levels.shares(outcomes, self._levels(index, n))

    def _products_of(
        self, function: SampledFunction, indices: tuple[int, ...], n: int
    ) -> Columns:
        """Each call's mean products of these outputs' ranks, two outputs at a time.

        Ranks run from -1 to 1, so a product is positive if both are high or both low.
        """
        most_calls = MOST_JOINT_TRIALS // n
        ranks = [
            levels.ranks(
                function.outputs[index].outcomes[n][:most_calls], self._levels(index, n)
            )
            for index in indices
        ]
        return levels.products(np.array(ranks))


def _size_with_most_calls(a: SampledFunction, b: SampledFunction) -> int:
    """The n at which both have the most calls. A tie goes to the larger n."""
    ours = a.first.means
    theirs = b.first.means
    calls = {n: min(len(ours[n]), len(theirs[n])) for n in ours if n in theirs}
    return max(calls, key=lambda n: (calls[n], n))


def _with_outcomes(function: SampledFunction) -> set[int]:
    """The indices of the outputs that give an outcome for each trial."""
    return {index for index, output in enumerate(function.outputs) if output.outcomes}


def _have_outcomes_at(n: int, *functions: SampledFunction) -> bool:
    """Whether every output that gives outcomes has some from calls of size n."""
    outputs = [
        output
        for function in functions
        for output in function.outputs
        if output.outcomes
    ]
    return all(n in output.outcomes for output in outputs)


def _vary_alike(ours: Floats, theirs: Floats) -> bool:
    less, more = sorted([deviation(ours), deviation(theirs)])
    return more < CLEARLY * less
