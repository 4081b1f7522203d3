"""The method, on made-up timings with known answers."""

import math

import numpy as np
import pytest
from made_up import report, row
from monte.reports.speedups import PUZZLE, control, speedups, tiers
from scipy import stats

from monte.display.document import amount, number, seconds
from monte.reports import breakeven, cautions, estimates
from monte.reports.read import parse


def rows_of(*rows):
    return parse(report(*rows), "test").by_backend(PUZZLE)


def test_pairing_cancels_the_machines_swings():
    python = row("python", 1e-5, [1] * 5, speeds=[1, 2, 1, 2, 2])
    numba = row("numba", 1e-7, [1] * 5, speeds=[2, 1, 1, 1, 1.5], games=10**6)
    gain = speedups(rows_of(python, numba))["numba"]
    assert gain.value == pytest.approx(100)
    assert gain.error == pytest.approx(0, abs=1e-12)
    assert gain.interval()[1] == pytest.approx(100 * math.exp(1.96 * estimates.DRIFT), rel=1e-4)


def test_degrees_of_freedom_come_from_processes():
    wobble = [1.0, 1.1, 0.95, 1.2, 0.9]
    again = row("python", 1e-5, wobble, group="throughput-control")
    same = control(parse(report(row("python", 1e-5, [1] * 5), again), "test"))
    expected = stats.ttest_1samp(-np.log(wobble), 0).confidence_interval()
    assert same.freedom == 4
    assert same.interval() == pytest.approx(tuple(np.exp(expected)))


def test_ratios_between_reports_are_welchs():
    a, b = [0.1, 0.3, 0.2, 0.6], [0.0, 0.05, 0.02, 0.01, 0.04]
    expected = stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    found = estimates.ratio(estimates.mean(a), estimates.mean(b))
    assert found.interval() == pytest.approx(tuple(np.exp(expected)))


def test_intervals_cover_the_truth():
    rng, covered = np.random.default_rng(1), 0
    for _ in range(400):
        python, numba = np.exp(rng.normal(0, 0.1, (2, 5))).tolist()
        drift = math.exp(rng.normal(0, estimates.DRIFT))
        rows = rows_of(row("python", 1e-5, python), row("numba", 1e-7 * drift, numba))
        low, high = speedups(rows)["numba"].interval()
        covered += low <= 100 <= high
    assert 370 <= covered <= 396


def test_backends_that_cannot_be_told_apart_share_a_rank():
    close = row("cython", 1.04e-7, [1.1, 0.9, 1.0, 1.05, 0.95])
    rows = rows_of(row("python", 1e-5), row("numba", 1e-7), close, row("numpy", 5e-7))
    assert tiers(rows) == [["numba", "cython"], ["numpy"], ["python"]]


def test_one_process_ranks_nothing():
    assert len(tiers(rows_of(row("python", 1e-5, [1]), row("numba", 1e-7, [1])))) == 1


def test_break_even():
    costs = {"python": (0.1, 1e-5), "numpy": (0.2, 1e-6), "numba": (1.1, 1e-7), "slow": (2, 1e-6)}
    rows = [row(name, start, group="startup", games=1) for name, (start, _) in costs.items()]
    rows += [row(name, per_game) for name, (_, per_game) in costs.items()]
    chain = breakeven.quickest(breakeven.costs(parse(report(*rows), "test")))
    assert [cost.title for cost, _ in chain] == ["python", "numpy", "numba"]
    assert [at.games for _, at in chain[1:]] == pytest.approx([0.1 / 9e-6, 0.9 / 9e-7], rel=1e-3)


@pytest.mark.parametrize(
    ("document", "remedy"),
    [
        (report(conditions=[{"busy": 0.6}]), "Close other programs"),
        (report(conditions=[{"traced": True}]), "--no-cov"),
        (report(machine={"debug_build": True}), "release build"),
        (report(row("python", 1e-5, speeds=[1, 1, 2, 2, 1])), "quieter machine"),
        (report(row("python", 1e-5), row("python", 1.2e-5, group="throughput-control")), "20%"),
    ],
)
def test_warnings_give_a_remedy(document, remedy):
    (warning,) = cautions.about(parse(document, "test"))
    assert remedy in warning


def test_a_quiet_run_has_no_warning():
    quiet = report(row("python", 1e-5), conditions=[{"busy": 0.02, "traced": False}])
    assert cautions.about(parse(quiet, "test")) == []


def test_figures_round_cleanly():
    assert [number(x) for x in (4153, 99.96, 0.5904, 0)] == ["4,150", "100", "0.590", "0"]
    assert [seconds(x) for x in (2.16e-9, 9.9996e-7, 61)] == ["2.16 ns", "1.00 us", "61.0 s"]
    assert [amount(x) for x in (999.9, 462e6)] == ["1.00k", "462M"]
