"""A race's tests on plain numbers give what SciPy's give."""

import numpy as np
import pytest
from scipy import stats

from monte.racing.stats import samples, spreads
from monte.racing.stats.samples import Mean


def test_means_get_welchs_test():
    found = samples.compare_means(Mean(1.0, 2.0, 10, 9), Mean(2.5, 1.0, 10, 9))
    known = stats.ttest_ind_from_stats(1.0, 2.0, 10, 2.5, 1.0, 10, equal_var=False)
    assert found.p_value == pytest.approx(known.pvalue, rel=1e-4)


def test_a_mean_has_the_error_and_the_degrees_of_freedom_of_its_calls():
    calls = np.array([1.0, 4.0, 2.0, 7.0, 3.0])
    found = samples.mean_of({20: calls})
    assert found.value == pytest.approx(3.4)
    assert found.error == pytest.approx(stats.sem(calls))
    assert found.degrees_of_freedom == pytest.approx(4)


def test_two_single_calls_are_no_evidence():
    one = samples.mean_of({200_000: np.array([0.5])})
    other = samples.mean_of({200_000: np.array([0.502])})
    assert samples.compare_means(one, other) == samples.MeanTest(1, None)


def test_a_small_sample_borrows_the_spread_of_a_large_one():
    small = Mean(0.0, 0.1, 100, 99)
    large = Mean(0.0, 1.0, 10_000, 99)
    assert samples.borrowing_spread(small, large).spread == 1
    assert samples.borrowing_spread(Mean(0.0, 0.5, 10**6, 99), large).spread == 0.5


def test_spreads_get_smirnovs_test():
    narrow = stats.norm.ppf(np.arange(1, 400) / 400)
    known = stats.ks_2samp(abs(narrow), abs(1.3 * narrow), alternative="greater")
    found = spreads.more_variance(4, 1.3 * narrow, narrow, scale=1.0)
    assert found.ratio == pytest.approx(1.69)
    assert found.p_value == pytest.approx(known.pvalue, rel=0.05)


def test_sizes_are_combined_by_fishers_method():
    p_values = [0.01, 0.2, 0.03]
    found = spreads.combined([spreads.Excess(p_value) for p_value in p_values])
    assert found.p_value == pytest.approx(stats.combine_pvalues(p_values).pvalue)


@pytest.mark.parametrize(
    ("draw", "least"), [("standard_normal", 365), ("exponential", 355)]
)
def test_a_variances_interval_covers_the_truth(draw, least):
    rng = np.random.default_rng(1)
    estimates = [
        samples.variance_between(getattr(rng, draw)(size=300)) for _ in range(400)
    ]
    intervals = [estimate.interval() for estimate in estimates]
    covering = [(low, high) for low, high in intervals if low <= 1 <= high]
    assert least <= len(covering) <= 392


def test_the_variance_of_means_that_differ_only_by_rounding():
    step = np.spacing(0.8)
    for count in range(4, 200):
        means = 0.8 + step * (np.arange(count) % 2)
        variance = samples.variance_between(means)
        assert variance.value == pytest.approx(
            np.var(means - 0.8, ddof=1), rel=1e-9, abs=0
        )
