"""Comparing distributions through some levels that their outcomes lie above or below.

What is counted is bounded, so no heavy tail can upset a test. Each call gives one mean,
so the trials within a call may depend on each other.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from monte.stats.counts import Floats
from monte.stats.samples import Mean, compare_alike, mean_of, rounding

QUANTILES = (0.001, 0.01, 0.05, 0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 0.95, 0.99, 0.999)
ENOUGH_FOR_LEVELS = 20_000  # outcomes
WORTH_A_TEST = 3  # standard errors; no smaller difference could be significant


class Shares(NamedTuple):
    """Of two samples' outcomes, those at or below the level where they differ most."""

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
        mean = mean_of({self.n: self.table[:, column].astype(float)})
        if not self.are_shares:
            return mean
        # By luck, a few large calls can have nearly the same count.
        binomial = math.sqrt(max(0.0, mean.value * (1 - mean.value)))
        return replace(mean, spread=max(mean.spread, binomial))


def clearest_difference(own: Columns, other: Columns) -> tuple[int, float]:
    """Its column, and its p-value with Bonferroni's allowance for their number."""
    differences = abs(own.means - other.means)
    errors = np.sqrt(own.squared_errors + other.squared_errors)
    p_values = {
        int(column): compare_alike(own.mean(column), other.mean(column)).p_value
        for column in _largest(differences / np.maximum(errors, 1e-300))
    }
    if not p_values:
        return 0, 1.0
    clearest = min(p_values, key=p_values.__getitem__)
    return clearest, len(differences) * p_values[clearest]


def _largest(standard_errors: Floats) -> list[int]:
    """The full test is slow, so only the likeliest columns get it."""
    likeliest = np.argsort(-standard_errors)[: len(QUANTILES)]
    return [column for column in likeliest if standard_errors[column] > WORTH_A_TEST]


def levels_for(samples: list[Floats], is_exact: bool) -> Floats:
    """Each lies just above an outcome, so that rounding moves none across it."""
    pooled = np.concatenate([each.ravel()[:ENOUGH_FOR_LEVELS] for each in samples])
    levels = np.unique(np.quantile(pooled, QUANTILES, method="lower"))
    if is_exact:
        return np.asarray(levels)
    return np.asarray(levels + rounding(levels) + rounding(pooled).mean())


def shares(outcomes: Floats, levels: Floats) -> Columns:
    """Of each call's outcomes, those at or below each level. A call is a row."""
    columns = [(outcomes <= level).mean(axis=1) for level in levels]
    return Columns(np.array(columns).T, outcomes.shape[1], are_shares=True)


def compare_shares(own: Columns, other: Columns, levels: Floats) -> Shares:
    column, p_value = clearest_difference(own, other)
    return Shares(
        p_value, float(levels[column]), own.means[column], other.means[column]
    )


def ranks(outcomes: Floats, levels: Floats) -> Floats:
    """From -1, below all the levels, to 1, above them all."""
    return np.asarray(2 * np.searchsorted(levels, outcomes) / len(levels) - 1)


def products(of_outputs: Floats) -> Columns:
    """As in Spearman's correlation, for each two outputs' `ranks`.

    Their distances from the middle are used too, for a relation that is not monotonic.
    Each of those four kinds of product has a column for every pair, in their order.
    """
    by_call = of_outputs.transpose(1, 0, 2).astype(np.float32)
    _, outputs, n = by_call.shape
    first, second = np.triu_indices(outputs, 1)
    features = (by_call, 2 * abs(by_call) - 1)
    columns = [
        (left @ right.transpose(0, 2, 1))[:, first, second] / n
        for left in features
        for right in features
    ]
    return Columns(np.hstack(columns), n)


def compare_concordance(own: Floats, other: Floats) -> tuple[int, float]:
    """Blomqvist's: how often two rows are on the same side of their medians."""
    medians = np.quantile(np.hstack([own, other]), 0.5, axis=1, method="lower")
    just_above = medians + [rounding(row).mean() for row in own]
    first, second = np.triu_indices(len(own), 1)

    def concordance(rows: Floats) -> Columns:
        is_high = rows > just_above[:, np.newaxis]
        agrees = is_high[first] == is_high[second]
        return Columns(agrees.T.astype(float), 1, are_shares=True)

    return clearest_difference(concordance(own), concordance(other))
