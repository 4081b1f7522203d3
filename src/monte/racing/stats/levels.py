"""Comparing distributions by the share of outcomes at or below some levels.

A level is a threshold, set at a quantile of all the outcomes.

What is counted is bounded, so no heavy tail can upset a test. Each call gives one mean,
so the trials within a call may depend on each other.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from monte.racing.stats.samples import Mean, compare_alike, mean_of, rounding
from monte.stats.counts import Floats

QUANTILES = (0.001, 0.01, 0.05, 0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 0.95, 0.99, 0.999)
ENOUGH_FOR_LEVELS = 20_000  # outcomes
WORTH_A_TEST = 3  # standard errors; no smaller difference could be significant
LEAST_ERROR = 1e-300  # so that an error of zero can be divided by


class Shares(NamedTuple):
    """The level where two samples differ most, and each one's share at or below it."""

    p_value: float = 1.0
    level: float = 0.0
    own: float = 0.0
    other: float = 0.0


@dataclass(frozen=True, eq=False)
class Columns:
    """Several figures for each call, each a mean over its n trials."""

    table: Floats  # a row for each call
    n: int
    are_shares: bool = False

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.table.mean(axis=0, dtype=float))

    @cached_property
    def squared_errors(self) -> Floats:
        return np.asarray(self.table.var(axis=0, dtype=float) / len(self.table))

    def mean(self, column: int) -> Mean:
        """A column's mean. A share gets at least the spread of independent trials."""
        mean = mean_of({self.n: self.table[:, column].astype(float)})
        if not self.are_shares:
            return mean
        # By luck, a few large calls can have nearly the same count.
        binomial_spread = math.sqrt(max(0.0, mean.value * (1 - mean.value)))
        return replace(mean, spread=max(mean.spread, binomial_spread))


def clearest_difference(own: Columns, other: Columns) -> tuple[int, float]:
    """The column whose means differ most clearly, and the p-value of that difference.

    The p-value has Bonferroni's correction for the number of columns.
    """
    differences = abs(own.means - other.means)
    errors = np.sqrt(own.squared_errors + other.squared_errors)
    z_scores = differences / np.maximum(errors, LEAST_ERROR)
    p_values = {
        int(column): compare_alike(own.mean(column), other.mean(column)).p_value
        for column in _columns_worth_testing(z_scores)
    }
    if not p_values:
        return 0, 1.0
    clearest = min(p_values, key=p_values.__getitem__)
    return clearest, len(differences) * p_values[clearest]


def _columns_worth_testing(z_scores: Floats) -> list[int]:
    """The few with the largest z-scores, since the full test is slow."""
    likeliest = np.argsort(-z_scores)[: len(QUANTILES)]
    return [column for column in likeliest if z_scores[column] > WORTH_A_TEST]


def levels_for(samples: list[Floats], is_exact: bool) -> Floats:
    """The levels at which to compare these samples: quantiles of their outcomes.

    Unless the outcomes are exact, each level is raised a little, so that rounding
    moves no outcome across it.
    """
    pooled = np.concatenate([each.ravel()[:ENOUGH_FOR_LEVELS] for each in samples])
    levels = np.unique(np.quantile(pooled, QUANTILES, method="lower"))
    if is_exact:
        return np.asarray(levels)
    typical_rounding = rounding(pooled).mean()  # raises them even if they are all zero
    return np.asarray(levels + rounding(levels) + typical_rounding)


def shares(outcomes: Floats, levels: Floats) -> Columns:
    """The share of each call's outcomes at or below each level. A call is a row."""
    columns = [(outcomes <= level).mean(axis=1) for level in levels]
    return Columns(np.array(columns).T, outcomes.shape[1], are_shares=True)


def compare_shares(own: Columns, other: Columns, levels: Floats) -> Shares:
    column, p_value = clearest_difference(own, other)
    return Shares(
        p_value, float(levels[column]), own.means[column], other.means[column]
    )


def ranks(outcomes: Floats, levels: Floats) -> Floats:
    """Each outcome's rank among the levels, from -1 (below all) to 1 (above all)."""
    levels_below = np.searchsorted(levels, outcomes)
    return np.asarray(2 * levels_below / len(levels) - 1)


def products(ranks_of_outputs: Floats) -> Columns:
    """The mean product of each two outputs' `ranks`, as in Spearman's correlation.

    An output is one of the things that a function returns. The axes of the argument
    are output, call and trial.

    Each rank's distance from the middle is used too, to catch a relation that is not
    monotonic. That makes four kinds of product, each with a column for every pair.
    """
    by_call = ranks_of_outputs.transpose(1, 0, 2).astype(np.float32)
    _, outputs, n = by_call.shape
    first, second = np.triu_indices(outputs, 1)
    from_the_middle = 2 * abs(by_call) - 1  # also from -1 to 1
    features = (by_call, from_the_middle)
    columns = []
    for left in features:
        for right in features:
            sums = left @ right.transpose(0, 2, 1)  # by call, output and output
            columns.append(sums[:, first, second] / n)
    return Columns(np.hstack(columns), n)


def compare_concordance(own: Floats, other: Floats) -> tuple[int, float]:
    """The pair of rows whose concordance differs most clearly, and the p-value.

    Each row has one output's means, call by call. Blomqvist's concordance is how often
    two rows are on the same side of their medians. The pair is given by its index, in
    the order of `itertools.combinations`.
    """
    medians = np.quantile(np.hstack([own, other]), 0.5, axis=1, method="lower")
    rounding_margins = [rounding(row).mean() for row in own]
    just_above_medians = medians + rounding_margins
    first, second = np.triu_indices(len(own), 1)

    def concordance(rows: Floats) -> Columns:
        is_high = rows > just_above_medians[:, np.newaxis]
        agrees = is_high[first] == is_high[second]
        return Columns(agrees.T.astype(float), n=1, are_shares=True)

    return clearest_difference(concordance(own), concordance(other))
