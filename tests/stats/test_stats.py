"""Our tests on plain numbers give what SciPy's give."""

import numpy as np
import pytest
from scipy import stats

from monte.stats import counts
from monte.stats.estimates import Estimate, paired


@pytest.mark.parametrize("seen", [30, 70])
def test_a_count_is_tested_at_both_ends(seen):
    found = counts.binomial(np.array([seen]), 100, np.array([0.5]))
    assert found == pytest.approx([stats.binomtest(seen, 100).pvalue])


def test_rows_of_counts_get_pearsons_test():
    table = np.array([[12, 30, 9, 0], [20, 25, 14, 0]])
    known = stats.chi2_contingency(table[:, :3])
    assert counts.pearson(table) == pytest.approx((known.statistic, known.dof))


def test_an_inverse_has_the_inverse_interval():
    ratio = Estimate(0.3, 0.02, 4)
    low, high = ratio.interval()
    assert ratio.inverse.interval() == pytest.approx((1 / high, 1 / low))


@pytest.mark.parametrize("last", [0.03, 0.5])
def test_one_unlucky_pair_of_processes_moves_neither_ratio_nor_interval(last):
    logs = np.array([-3, -2, -2, -1, 0, 0, 1, 2, 2, 3]) / 100
    known = stats.mstats.trimmed_mean_ci(logs, (0.2, 0.2))
    top = {pair: [np.exp(log)] for pair, log in enumerate([*logs[:-1], last])}
    bottom = {pair: [1.0] for pair in top}
    found = paired(top, bottom)
    assert found.log == pytest.approx(0)
    assert found.degrees_of_freedom == 5
    assert np.log(found.interval()) == pytest.approx(known, rel=0.05)
