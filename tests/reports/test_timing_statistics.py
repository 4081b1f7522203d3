"""The method, on made-up timings with known answers."""

import math

import numpy as np
import pytest
from made_up import report, row
from scipy import stats

from monte.display.numbers import amount, number, seconds, span
from monte.pages.parts import notes
from monte.reports.analyse import breakeven, cautions
from monte.reports.analyse.ranking import Ranking, swaps
from monte.reports.analyse.speedups import control, speedups_in
from monte.reports.read.parse import parse
from monte.stats import estimates
from monte.stats.estimates import Time, undisturbed

PUZZLE = "throughput-puzzle"
FLAT = [1] * 5
UNSURE = [1] + [1.01] * 4  # the second has a standard error of 0.8%


def read(*rows, **facts):
    return parse(report(*rows, **facts), "test")


def time_of(logs):
    """As if each process were an independent measurement."""
    return Time(
        np.mean(logs), dict(enumerate(logs - np.mean(logs))), between_processes=True
    )


@pytest.fixture
def rounds():
    rng = np.random.default_rng(1)
    return {
        run: (rng.uniform(1, 1.02) * rng.lognormal(0, 0.02, 70)).tolist()
        for run in (0, 1, 3, 4)
    }


def test_the_time_is_the_2_percent_quantile_of_all_rounds(rounds):
    expected = np.quantile(np.concatenate([*rounds.values()]), 0.02) / 50
    assert undisturbed(rounds, games=50).value == pytest.approx(expected, rel=1e-12)


def test_its_interval_is_the_jackknife_over_processes():
    """Leaving each out gives logarithms of 0.1, 0 and 0: a jackknife error of 1/15."""
    found = undisturbed(
        {run: [math.exp(x)] * 100 for run, x in enumerate((0, 0.1, 0.5))}
    )
    half = 4.302653 / 15  # Student's t with two degrees of freedom
    assert found.estimate().interval() == pytest.approx(
        (math.exp(-half), math.exp(half))
    )


def test_disturbed_stretches_and_whole_processes_leave_the_time_alone():
    (numba,) = read(row("numba", 1e-7, [1, 1.6, 1, 1.5, 1])).rows
    assert numba.time.value == pytest.approx(1e-7)
    assert numba.median > 1.15e-7
    assert numba.time.estimate().interval()[1] < 1.07e-7


def test_one_undisturbed_process_among_slow_ones_is_in_doubt():
    (numba,) = read(row("numba", 1e-7, [1.6, 1.6, 1, 1.6, 1.6])).rows
    assert numba.time.estimate().interval()[1] > 1.6e-7


def test_paired_rounds_give_each_pair_of_processes_its_median_ratio():
    noise = [1, 7, 3, 9, 2]
    ratios = {0: [1.1, 1.1, 5, 0.2, 1.1], 1: [1.2] * 5, 2: [1.0, 9, 1.0, 1.0, 9]}
    after = {key: list(np.multiply(x, noise)) for key, x in ratios.items()}
    found = estimates.paired(after, dict.fromkeys(ratios, noise))
    expected = stats.ttest_1samp(np.log([1.1, 1.2, 1.0]), 0).confidence_interval()
    assert np.log(found.interval()) == pytest.approx(expected)


def test_a_speedup_is_the_ratio_of_the_times_shown():
    found = read(
        row("python", 1e-5, [1.3, 1, 1.1, 1, 1.2]), row("numba", 1e-7, games=10**6)
    )
    python, numba = (each.time.value for each in found.rows)
    assert speedups_in(found, PUZZLE)["numba"].value == pytest.approx(
        python / numba, rel=1e-12
    )


def test_speedups_are_paired_process_by_process():
    swings = [1.0, 1.1, 1.2, 1.3, 1.4]
    python = row("python", 1e-5, swings)
    together = speedups_in(read(python, row("numba", 1e-7, swings)), PUZZLE)["numba"]
    apart = speedups_in(read(python, row("numba", 1e-7, swings[::-1])), PUZZLE)["numba"]
    assert together.error < 0.01 < 0.05 < apart.error
    half_width = math.hypot(2.776445 * together.error, together.drift)
    assert together.interval()[1] == pytest.approx(
        together.value * math.exp(half_width)
    )


def test_pairing_follows_the_numbers_of_the_processes():
    python = [None, 1.2, 1.0, 1.3, 1.25]
    numba = [1.4, 1.2, 1.0, 1.3, None]
    found = read(row("python", 1e-5, python), row("numba", 1e-7, numba))
    assert [[*each.rounds] for each in found.rows] == [[1, 2, 3, 4], [0, 1, 2, 3]]
    assert min(found.rows[0].rounds[2]) == pytest.approx(1)
    gain = speedups_in(found, PUZZLE)["numba"]
    assert gain.degrees_of_freedom == 2
    assert gain.error < 0.005


def test_ratios_between_reports_are_welchs():
    a = np.array([0.1, 0.3, 0.2, 0.6])
    b = np.array([0.0, 0.05, 0.02, 0.01, 0.04])
    expected = stats.ttest_ind(a, b, equal_var=False)
    found = estimates.ratio_between(time_of(a), time_of(b))
    assert (found.log / found.error, found.degrees_of_freedom) == pytest.approx(
        (expected.statistic, expected.df)
    )


def test_a_mean_of_times_keeps_what_its_processes_share():
    swings = np.array([0.1, -0.1, 0.0, 0.2, -0.2])
    alike = estimates.geometric_mean([time_of(swings), time_of(swings + 1)])
    opposed = estimates.geometric_mean([time_of(swings), time_of(1 - swings)])
    assert alike.log == pytest.approx(0.5)
    assert alike.estimate().error == pytest.approx(stats.sem(swings))
    assert opposed.estimate().error == pytest.approx(0, abs=1e-12)


def test_intervals_cover_the_truth():
    """Each process has its own level, and a disturbed stretch that may fill it."""
    rng = np.random.default_rng(1)
    covered = 0

    def measured():
        found = {}
        for run in range(5):
            times = rng.lognormal(0, 0.02) * rng.lognormal(0, 0.01, 60)
            times[: rng.integers(70)] *= rng.uniform(1.2, 2)
            found[run] = times.tolist()
        return undisturbed(found)

    for _ in range(400):
        low, high = estimates.ratio_within(measured(), measured()).interval()
        covered += low <= 1 <= high
    assert 340 <= covered <= 385, (
        "the jackknife of a low quantile is a little too narrow"
    )


def test_processes_that_agree_still_leave_room_for_a_busier_machine():
    """In each, 5% of the rounds were undisturbed, and the rest took 3% longer."""
    time = undisturbed(dict.fromkeys(range(5), [1.0] * 5 + [1.03] * 95))
    assert time.estimate().interval() == pytest.approx((1 / 1.03, 1.03))
    both = 1.03 ** math.sqrt(2)
    assert estimates.ratio_within(time, time).interval().high == pytest.approx(both)
    assert estimates.ratio_between(time, time).interval().high == pytest.approx(both)
    mean = estimates.geometric_mean([time, time])
    assert mean.estimate().interval().high == pytest.approx(1.03)


def test_the_control_has_no_allowance_to_hide_in():
    same = control(
        read(
            row("python", 1e-5, FLAT),
            row("python", 1.015e-5, FLAT, "throughput-control"),
        )
    )
    assert same.value == pytest.approx(1 / 1.015)
    assert same.differs_from_one()


def test_backends_that_cannot_be_told_apart_share_a_rank():
    close = row("cython", 1.04e-7, [1.1, 0.9, 1.0, 1.05, 0.95])
    found = read(row("python", 1e-5), row("numba", 1e-7), close, row("numpy", 5e-7))
    assert Ranking.of(found, PUZZLE).tiers == [
        ["cython", "numba"],
        ["numpy"],
        ["python"],
    ]


@pytest.mark.parametrize(("others", "apart"), [(0, True), (6, False)])
def test_more_places_need_stronger_evidence(others, apart):
    """A lead of 3.5 standard errors will do for one place, but not one of seven."""
    slower = [row(f"other{i}", 2e-6 * 2**i, FLAT) for i in range(others)]
    found = read(row("numba", 1e-7, FLAT), row("cython", 1.029e-7, UNSURE), *slower)
    assert (Ranking.of(found, PUZZLE).tiers[0] == ["numba"]) == apart


@pytest.mark.parametrize(("reports", "sure"), [(2, True), (8, False)])
def test_more_reports_need_stronger_evidence_of_a_swap(reports, sure):
    ahead, behind = (
        read(row("numba", time, UNSURE), row("cython", 1e-7, FLAT))
        for time in (0.5e-7, 1.029e-7)
    )
    found = swaps([ahead] * (reports - 1) + [behind])
    assert [(swap.first, swap.behind) for swap in found] == [("numba", [1])] * sure


def picks_in(found):
    costs = breakeven.warm_costs(found)
    return breakeven.advise(costs, Ranking.of(found, PUZZLE)).picks


def test_break_even():
    costs = {
        "python": (0.1, 1e-5),
        "numpy": (0.2, 1e-6),
        "numba": (1.1, 1e-7),
        "slow": (2, 1e-6),
    }
    rows = [
        row(name, start, FLAT, "startup", games=1) for name, (start, _) in costs.items()
    ]
    rows += [row(name, per_game, FLAT) for name, (_, per_game) in costs.items()]
    choices = picks_in(read(*rows))
    assert [choice.cost.contender for choice in choices] == ["python", "numpy", "numba"]
    begins = [choice.begins.games for choice in choices]
    assert begins == pytest.approx([0, 0.1 / 9e-6, 0.9 / 9e-7], rel=1e-3)


@pytest.mark.parametrize(
    ("start", "per_game", "wobble", "advised"),
    [
        (0.105, 5e-6, [1, 1.1, 1, 1, 1], ["other", "fast"]),
        (0.15, 5e-6, [1, 1.1, 1, 1, 1], ["python", "other", "fast"]),
        (0.29, 5e-6, [1, 1.1, 1, 1, 1], ["python", "fast"]),
        (0.29, 5e-6, FLAT, ["python", "other", "fast"]),
    ],
    ids=["starts alike", "a clear lead", "a lead within the noise", "with no noise"],
)
def test_advice_changes_only_where_the_lead_is_outside_the_noise(
    start, per_game, wobble, advised
):
    found = read(
        row("python", 0.1, wobble, "startup", games=1),
        row("other", start, wobble, "startup", games=1),
        row("fast", 0.5, wobble, "startup", games=1),
        row("python", 1e-5, FLAT),
        row("other", per_game, FLAT),
        row("fast", 1e-8, FLAT),
    )
    choices = picks_in(found)
    assert [choice.cost.contender for choice in choices] == advised


@pytest.mark.parametrize(
    ("document", "remedy"),
    [
        (report(conditions=[{"busy": 0.3}]), "Close other programs"),
        (report(conditions=[{"traced": True}]), "--no-cov"),
        (report(machine={"debug_build": True}), "release build"),
        (report(row("python", 1e-5, [1, 1.3, 1.3, 1.3, 1.3])), "raise --runs"),
        (
            report(
                row("python", 1e-5), row("python", 1.06e-5, group="throughput-control")
            ),
            "6%",
        ),
        (report(row("mine:Fast", 1e-9, games=128)), "chunk_games"),
    ],
)
def test_warnings_give_a_remedy(document, remedy):
    (warning,) = notes.warnings(cautions.about_report(parse(document)))
    assert remedy in warning


def test_a_quiet_run_has_no_warning():
    again = row("python", 1.04e-5, group="throughput-control")
    assert not cautions.about_report(
        read(row("python", 1e-5), again, conditions=[{"busy": 0.2}])
    )


def test_figures_round_cleanly():
    assert [number(value) for value in (4153, 99.96, 0.5904, 0)] == [
        "4,150",
        "100",
        "0.590",
        "0",
    ]
    assert [seconds(time) for time in (2.16e-9, 9.9996e-7, 61)] == [
        "2.16 ns",
        "1.00 us",
        "61.0 s",
    ]
    assert [amount(count) for count in (999.9, 462e6)] == ["1.00k", "462M"]
    assert [span(1, 2), span(1e-9, 2e-9)] == ["(1.00-2.00)", "(1e-09 to 2e-09)"]
    assert [span(1, 2, mere_range=True), span(0, math.inf)] == [
        "[1.00 to 2.00]",
        "(spread unknown)",
    ]
    assert span(0.015, 122_000) == "(too few runs to tell)"


def test_disturbed_rounds_beside_firm_times_are_no_cause_for_a_warning():
    assert not cautions.about_report(read(row("python", 1e-5, [1, 1.6, 1.6, 1, 1.6])))


def test_no_break_even_between_two_that_cannot_be_told_apart():
    starts = [
        row(name, time, FLAT, "startup", games=1)
        for name, time in (("a", 0.1), ("b", 0.5))
    ]
    found = read(*starts, row("a", 1e-7, FLAT), row("b", 0.99e-7, UNSURE))
    [choice] = picks_in(found)
    assert choice.cost.contender == "a"
