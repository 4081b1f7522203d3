"""Estimates and their intervals, against SciPy's and in seeded simulations."""

import numpy as np
import pytest
from scipy import stats

from monte.stats import estimates, totals
from monte.stats.estimates import Estimate, combined, low_percentile, time_of
from monte.stats.significance import Direction, direction
from monte.stats.totals import Total


def time_from(logs):
    return combined(dict(enumerate(np.exp(logs))))


def test_a_time_is_the_trimmed_mean_of_each_processs_estimate():
    rng = np.random.default_rng(1)
    rounds = {run: list(rng.lognormal(run / 50, 0.02, 70)) for run in (0, 1, 3, 4, 7)}
    logs = np.log([np.quantile(times, 0.1) / 50 for times in rounds.values()])
    found = time_of(rounds, low_percentile, games=50)
    assert found.log == pytest.approx(stats.trim_mean(logs, 0.2))


@pytest.mark.parametrize("sizes", [(4, 3), (5, 5), (6, 14), (30, 9)])
def test_a_ratio_between_reports_is_yuens_test(sizes):
    rng = np.random.default_rng(2)
    a, b = (rng.normal(0, 0.1, size) for size in sizes)
    expected = stats.ttest_ind(a, b, equal_var=False, trim=0.2)
    found = estimates.ratio_between(time_from(a), time_from(b))
    assert found.log / found.error == pytest.approx(expected.statistic)
    assert found.degrees_of_freedom == pytest.approx(expected.df)


def test_paired_rounds_give_each_pair_of_processes_its_median_ratio():
    noise = [1, 7, 3, 9, 2]
    ratios = {0: [1.1, 1.1, 5, 0.2, 1.1], 1: [1.2] * 5, 2: [1.0, 9, 1.0, 1.0, 9]}
    after = {key: list(np.multiply(x, noise)) for key, x in ratios.items()}
    found = estimates.paired(after, dict.fromkeys(ratios, noise))
    expected = stats.ttest_1samp(np.log([1.1, 1.2, 1.0]), 0).confidence_interval()
    assert np.log(found.interval()) == pytest.approx(expected)


def test_a_mean_of_times_keeps_what_its_processes_share():
    swings = np.array([0.1, -0.1, 0.2, -0.2])
    alike = estimates.geometric_mean([time_from(swings), time_from(swings + 1)])
    opposed = estimates.geometric_mean([time_from(swings), time_from(1 - swings)])
    assert alike.log == pytest.approx(0.5)
    assert alike.estimate().error == pytest.approx(stats.sem(swings))
    assert opposed.estimate().error == pytest.approx(0, abs=1e-12)


def five_processes(rng):
    """Each has its own level and a disturbed stretch, and may meet a burst of speed."""
    rounds = {}
    for process in range(5):
        times = rng.lognormal(0, 0.02) * rng.lognormal(0, 0.01, 40)
        times[: rng.integers(45)] *= rng.uniform(1.2, 2)
        if rng.random() < 0.2:
            times[-rng.integers(1, 8) :] *= 0.85
        rounds[process] = list(times)
    return time_of(rounds, low_percentile)


@pytest.mark.parametrize("ratio", [estimates.ratio_within, estimates.ratio_between])
def test_equal_code_seldom_differs_significantly(ratio):
    rng = np.random.default_rng(3)
    ratios = [ratio(five_processes(rng), five_processes(rng)) for _ in range(1000)]
    false_alarms = sum(
        direction(each, by=1) is not Direction.UNCLEAR for each in ratios
    )
    assert 10 <= false_alarms <= 60


@pytest.mark.parametrize(
    ("ratio", "among", "expected"),
    [
        (Estimate(0.05, 0.01, 4), 1, Direction.SLOWER),
        (Estimate(-0.05, 0.01, 4), 1, Direction.FASTER),
        (Estimate(0.05, 0.01, 4), 20, Direction.UNCLEAR),
        (Estimate(0.04, 0.01, 4, looks=3), 1, Direction.UNCLEAR),
        (Estimate(0.001, 0, 4), 1, Direction.UNCLEAR),
        (Estimate(1), 1, Direction.UNCLEAR),
        (Estimate(1, 0.01, 4, from_one_process=True), 1, Direction.UNCLEAR),
    ],
)
def test_the_rule_of_significance(ratio, among, expected):
    assert direction(ratio, among) is expected


def test_a_total_that_rests_on_one_process_is_not_significant():
    before = dict.fromkeys(range(9), Total(1, 1)) | {9: Total(20, 20)}
    after = before | {9: Total(40, 20)}
    in_the_longest = totals.paired_ratio(totals.longest(after), before)
    assert in_the_longest.value == pytest.approx(2)
    assert direction(in_the_longest) is Direction.UNCLEAR
    assert direction(totals.paired_ratio(after, before)) is Direction.UNCLEAR
