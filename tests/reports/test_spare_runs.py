"""`monte bench` runs a disturbed process again, within its budget."""

import json

import pytest
from made_up import report
from running import python, refused

from monte.reports.spare_runs import replace_disturbed
from monte.system.errors import Failure

WRONG = {"kind": "wrong", "cause": "biased"}


def run_of(slowness, **failures):
    conditions = [{"fixed_loop": [slowness] * 100}]
    return report(conditions=conditions, failures=failures)


def replaced(runs, replacements, spare_runs=3):
    """The runs that were asked for."""
    asked = []

    def run_again(run):
        asked.append(run)
        return replacements[len(asked) - 1]

    replace_disturbed(runs, spare_runs, run_again)
    return asked


@pytest.mark.parametrize(
    ("first", "later", "indices", "kept"),
    [
        ([1, 1.09, 1.02], [], [], [1, 1.09, 1.02]),
        ([1, 1, 1, 1.3, 1.5], [1.01, 1.02], [4, 3], [1, 1, 1, 1.02, 1.01]),
        ([1, 1.3], [1.6, 1.2, 1.4], [1, 1, 1], [1, 1.2]),
        ([1, 0.85, 1.01, 0.86, 1], [], [], [1, 0.85, 1.01, 0.86, 1]),
    ],
    ids=["quiet", "worst first", "never quiet", "others met a burst of speed"],
)
def test_the_quieter_of_each_two_is_kept(first, later, indices, kept):
    runs = list(map(run_of, first))
    asked = replaced(runs, list(map(run_of, later)))
    assert [run.index for run in asked] == indices
    assert runs == list(map(run_of, kept))


def test_no_spare_runs_means_none():
    assert replaced([run_of(1), run_of(2)], [], spare_runs=0) == []


def test_a_wrong_answer_is_kept_however_disturbed_its_process_was():
    runs = [run_of(1), run_of(1.3)]
    replaced(runs, [run_of(2, numba=WRONG)], spare_runs=1)
    assert runs[1] == run_of(2, numba=WRONG)


def test_a_replacement_that_timed_nothing_is_dropped():
    runs = [run_of(1), run_of(1.3)]
    empty = report(conditions=[{"fixed_loop": []}], failures={})
    replaced(runs, [empty], spare_runs=1)
    assert runs == [run_of(1), run_of(1.3)]


def test_a_replacement_hears_of_every_earlier_failure():
    runs = [run_of(1.3, numba=WRONG), run_of(1, cython=WRONG)]
    [run] = replaced(runs, [run_of(1)])
    assert run.failures == dict.fromkeys(["numba", "cython"], Failure(**WRONG))


SLOW_ONCE = """
import os, time
from monte.measure import calibration

real = calibration.calibration_loop

def slow_in_the_first_process():
    if not os.path.exists("first"):
        open("first", "w").write(str(os.getpid()))
    if open("first").read() == str(os.getpid()):
        time.sleep(0.05)
    return real()

calibration.calibration_loop = slow_in_the_first_process
"""


@pytest.mark.heavy
def test_bench_replaces_a_process_that_was_slow_throughout(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SLOW_ONCE)
    options = ("--quick", "--backend=python", "--runs=2", "--spare-runs=1", "--seed=1")
    command = (
        "-m",
        "monte",
        "bench",
        *options,
        "-o",
        "run.json",
        "--",
        "-k",
        "control",
    )
    done = python(*command, cwd=tmp_path, PYTHONPATH=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Other work slowed process 1, so it is run again." in done.stderr
    first, _ = json.loads((tmp_path / "run.json").read_text())["monte"]["conditions"]
    assert first["seed"] == 1
    assert min(first["fixed_loop"]) < 0.05  # the sleep


def test_a_negative_budget_is_refused():
    assert "--spare-runs" in refused("bench", "--spare-runs=-1")
