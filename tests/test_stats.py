"""Our tests on plain numbers give what SciPy's give."""

import numpy as np
import pytest
from scipy import stats

from monte.stats import counts, samples
from monte.stats.estimates import Estimate, paired


@pytest.mark.parametrize("seen", [30, 70])
def test_a_count_is_tested_at_both_ends(seen):
    found = counts.binomial(np.array([seen]), 100, np.array([0.5]))
    assert found == pytest.approx([stats.binomtest(seen, 100).pvalue])


def test_rows_of_counts_get_pearsons_test():
    table = np.array([[12, 30, 9, 0], [20, 25, 14, 0]])
    known = stats.chi2_contingency(table[:, :3])
    assert counts.pearson(table) == pytest.approx((known.statistic, known.dof))


def test_means_get_welchs_test():
    a, b = samples.Mean(1.0, 4.0, 10, 9), samples.Mean(2.5, 1.0, 10, 9)
    known = stats.ttest_ind_from_stats(1.0, 2.0, 10, 2.5, 1.0, 10, equal_var=False)
    assert samples.compare_means(a, b, 0.05)[0] == pytest.approx(known.pvalue, rel=1e-4)


def test_a_mean_has_the_error_and_the_freedom_of_its_calls():
    calls = np.array([1.0, 4.0, 2.0, 7.0, 3.0])
    found = samples.mean_of({20: calls})
    assert (found.value, found.error, found.freedom) == pytest.approx((3.4, stats.sem(calls), 4))


def test_spreads_get_smirnovs_test():
    narrow = stats.norm.ppf(np.arange(1, 400) / 400)
    known = stats.ks_2samp(abs(narrow), abs(1.3 * narrow), alternative="greater")
    found = samples.compare_spread(1.3 * narrow, narrow, 1.0)
    assert found == pytest.approx((1.69, known.pvalue), rel=0.05)


def test_an_inverse_has_the_inverse_interval():
    ratio = Estimate(0.3, 0.02, 4, below=0.1, above=0.5)
    low, high = ratio.interval()
    assert ratio.inverse.interval() == pytest.approx((1 / high, 1 / low))


def test_one_unlucky_pair_of_processes_moves_neither_ratio_nor_interval():
    logs = np.array([-3, -2, -2, -1, 0, 0, 1, 2, 2, 3]) / 100
    known = stats.mstats.trimmed_mean_ci(logs, (0.2, 0.2))
    for last in (0.03, 0.5):
        top = {key: [np.exp(x)] for key, x in enumerate([*logs[:-1], last])}
        found = paired(top, {key: [1.0] for key in top}).estimate()
        assert (found.log, found.freedom) == pytest.approx((0, 5))
        assert np.log(found.interval()) == pytest.approx(known, rel=0.05)
