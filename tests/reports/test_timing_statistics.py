"""The method, on made-up timings with known answers."""

import json
import math
from dataclasses import asdict, replace

import numpy as np
import pytest
from made_up import DATA, report, row

from monte.display.numbers import amount, number, seconds, span
from monte.pages.parts import notes
from monte.reports.analyse import breakeven, cautions
from monte.reports.analyse.ranking import Ranking, swaps
from monte.reports.analyse.speedups import control, speedups_in
from monte.reports.card_game import CARD_GAME
from monte.reports.read.parse import parse
from monte.stats.estimates import low_percentile, time_of

PUZZLE = "throughput-puzzle"
FLAT = [1] * 5
UNSURE = [0.99, 0.995, 1, 1.005, 1.01]  # a standard error of 0.4%


def read(*rows, **facts):
    return parse(report(*rows, **facts), "test")


def test_disturbed_stretches_and_a_whole_process_leave_the_time_alone():
    (numba,) = read(row("numba", 1e-7, [1, 1.6, 1, 1, 1])).rows
    assert numba.time.value == pytest.approx(1e-7)
    assert numba.median > 1.1e-7
    assert numba.time.estimate().interval().high < 1.01e-7


def test_one_lucky_process_does_not_set_the_time():
    (numba,) = read(row("numba", 1e-7, [1, 1, 0.85, 1, 1])).rows
    assert numba.time.value == pytest.approx(1e-7)


def test_several_disturbed_processes_widen_the_interval():
    (numba,) = read(row("numba", 1e-7, [1, 1.6, 1, 1.5, 1])).rows
    assert numba.time.estimate().interval().low < 1e-7


def test_bursts_of_speed_do_not_move_real_times():
    """Three reports of one commit on a Zen 1. Some processes met such bursts."""
    runs = json.loads((DATA / "zen-1-bursts.json").read_text())
    for its_reports in runs.values():
        times = [
            time_of(dict(enumerate(processes)), low_percentile).value
            for processes in its_reports
        ]
        assert np.std(np.log(times), ddof=1) < 0.025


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


def test_pairing_follows_the_numbers_of_the_processes():
    python = [None, 1.2, 1.0, 1.3, 1.25]
    numba = [1.4, 1.2, 1.0, 1.3, None]
    found = read(row("python", 1e-5, python), row("numba", 1e-7, numba))
    assert [[*each.rounds] for each in found.rows] == [[1, 2, 3, 4], [0, 1, 2, 3]]
    assert min(found.rows[0].rounds[2]) == pytest.approx(1)
    gain = speedups_in(found, PUZZLE)["numba"]
    assert gain.degrees_of_freedom == 2
    assert gain.error < 0.005


def test_the_control_has_no_allowance_to_hide_in():
    same = control(
        read(
            row("python", 1e-5, FLAT),
            row("python", 1.015e-5, FLAT, "throughput-control"),
        )
    )
    assert same.value == pytest.approx(1 / 1.015)
    assert same.interval().high < 1


@pytest.mark.parametrize(
    ("group", "header", "seconds"),
    [
        (PUZZLE, {}, 1),
        ("added", {}, 2),
        (PUZZLE, {"pairing": "versus"}, 2),
        (PUZZLE, {"workload": asdict(replace(CARD_GAME, command="race"))}, 3),
    ],
    ids=["the card game", "an added test", "versus", "a race"],
)
def test_each_kind_of_work_has_its_estimator(group, header, seconds):
    """The 10th percentile is 1, the median 2 and the mean 3."""
    rounds = [1.0] * 10 + [2.0] * 20 + [7.0] * 10
    made = row("python", 1, group=group, games=1)
    made["stats"]["data"] = rounds * 5
    found = read(made, conditions=[{"fixed_loop": rounds}] * 5, **header)
    assert found.rows[0].time.value == pytest.approx(seconds)
    if group == PUZZLE:
        assert found.calibration.value == pytest.approx(seconds)


def test_backends_that_cannot_be_told_apart_share_a_rank():
    close = row("cython", 1.04e-7, [1.1, 0.9, 1.0, 1.05, 0.95])
    found = read(row("python", 1e-5), row("numba", 1e-7), close, row("numpy", 5e-7))
    assert Ranking.of(found, PUZZLE).tiers == [
        ["numba", "cython"],
        ["numpy"],
        ["python"],
    ]


@pytest.mark.parametrize(("others", "apart"), [(0, True), (6, False)])
def test_more_places_need_stronger_evidence(others, apart):
    """A lead of 7 standard errors will do for one place, but not one of seven."""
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
        (report(row("python", 1e-5, [1, 1, 1.3, 1.3, 1.3])), "raise --runs"),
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
    assert not cautions.about_report(read(row("python", 1e-5, [1, 1, 1.6, 1, 1])))


def test_no_break_even_between_two_that_cannot_be_told_apart():
    starts = [
        row(name, time, FLAT, "startup", games=1)
        for name, time in (("a", 0.1), ("b", 0.5))
    ]
    found = read(*starts, row("a", 1e-7, FLAT), row("b", 0.99e-7, UNSURE))
    [choice] = picks_in(found)
    assert choice.cost.contender == "a"
