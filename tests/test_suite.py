"""The benchmark suite and `monte bench`, run for real on a few rows. No speed is asserted."""

import getpass
import json
import os
import platform
from pathlib import Path

import pytest
from cases import PUZZLE
from monte.timing.workloads import fingerprint
from monte.timing.yardstick import yardstick
from running import (
    ROOT,
    TESTS,
    in_background,
    monte,
    posix_only,
    press_ctrl_c,
    python,
    refused,
    unwrapped,
)

from monte import Game, files
from monte.timing import machine
from monte.timing.merge import merge

FEW = ("--backend=python-tuned", "-k", "throughput and puzzle or control")


def suite(folder, *arguments, before=(), **environment):
    pytest_command = (*before, "-m", "pytest", ROOT / "benchmarks", "-p", "no:cacheprovider")
    return python(
        *pytest_command, "--quick", *arguments, cwd=folder, PYTHONPATH=TESTS, **environment
    )


def stock_compare(path):
    done = python("-m", "pytest_benchmark", "compare", path, cwd=path.parent)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    folder = tmp_path_factory.mktemp("single")
    done = suite(folder, *FEW, "--benchmark-json=run.json", "--benchmark-autosave")
    assert done.returncode == 0, done.stdout
    return folder, done.stdout


def test_the_run_ends_with_our_summary(single):
    summary = single[1].partition("The puzzle")[2]
    assert "python-tuned" in summary
    assert "the spread within one process" in unwrapped(summary)
    assert "Name (time in" not in single[1]
    assert max(map(len, summary.splitlines()[:-1])) <= 80


def test_the_report_explains_itself_and_names_nobody(single):
    text = (single[0] / "run.json").read_text()
    report = json.loads(text)
    assert report["monte"]["format"] == 1
    assert report["monte"]["machine"]["numpy"]
    for row in report["benchmarks"]:
        assert row["extra_info"]["verification"]["passed"]
        assert len(row["extra_info"]["runs"][0]["yardstick"]) == row["stats"]["rounds"]
    for private in (f'"{platform.node()}"', f'"{getpass.getuser()}"', Path.home(), ROOT):
        assert str(private) not in text


def test_the_standard_flags_work(single):
    folder = single[0]
    assert "test_control" in stock_compare(folder / "run.json")
    assert "Noise floor" in monte("compare", folder / ".benchmarks").stdout
    done = suite(folder, *FEW, "--benchmark-compare")
    assert "(NOW)" in done.stdout
    assert "machine_info is different" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "fault", ["WithReplacement", "PlayIsATurnLate", "GoesWrongLater", "Raises"]
)
def test_a_wrong_backend_fails_and_leaves_no_row(tmp_path, fault):
    name = f"faults:{fault}"
    chosen = ("--backend=python", f"--backend={name}", "-k", "scaling or control")
    done = suite(tmp_path, *chosen, "--benchmark-json=run.json")
    text = (tmp_path / "run.json").read_text()
    assert done.returncode == 1
    assert {row["extra_info"]["backend"] for row in json.loads(text)["benchmarks"]} == {"python"}
    assert list(json.loads(text)["monte"]["failed"]) == [name]
    assert "someone" not in text


def test_a_backend_that_cannot_load_is_skipped_with_its_reason(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('Numba needs an older NumPy')")
    done = suite(tmp_path, "--backend=numba", "-k", "single_game")
    assert done.returncode == 0
    assert "1 passed, 1 skipped" in done.stdout
    assert "Numba needs an older NumPy" in unwrapped(done.stdout)


def test_missing_toolchains_give_the_install_command(tmp_path):
    done = suite(tmp_path, "--peers", "-k", "test_port", PATH=tmp_path)
    assert done.returncode == 0
    assert "apt-get install r-base-dev r-cran-rcpp g++" in unwrapped(done.stdout)


@pytest.mark.parametrize(
    ("flag", "remedy"),
    [("--benchmark-disable", "without --benchmark-disable"), ("-n1", "without -n")],
)
def test_timing_nothing_is_said(tmp_path, flag, remedy):
    (tmp_path / "old.json").write_text("{}")
    shown = unwrapped(suite(tmp_path, "-k", "control", flag, "--benchmark-json=old.json").stdout)
    assert "Nothing was timed" in shown
    assert remedy in shown
    assert "old.json is from an earlier run" in shown


def test_a_profiler_is_noticed(tmp_path):
    done = suite(tmp_path, "-k", "control", before=("-m", "cProfile", "-o", "profile"))
    assert "a profiler or a debugger was attached" in unwrapped(done.stdout)


def test_a_bad_path_fails_before_any_timing(tmp_path):
    done = suite(tmp_path, "--benchmark-json=missing/run.json")
    assert "folder does not exist" in done.stderr
    assert "collected" not in done.stdout
    assert "folder does not exist" in refused("bench", "-o", tmp_path / "missing/run.json")
    assert "it is a folder" in refused("bench", "-o", tmp_path)
    assert "not a report" in refused("bench", "-o", __file__)
    assert "--runs" in refused("bench", "--runs=0")
    assert "'fortran'" in refused("bench", "--backend=fortran")


def test_bench_merges_processes_whatever_the_folder_holds(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --no-such-flag")
    (tmp_path / "conftest.py").write_text("raise SystemExit")
    (tmp_path / "mine.py").write_text("from monte.backends.python_tuned import PythonTuned as Mine")
    arguments = ("--quick", "--runs=2", "--backend=python", "--backend=mine:Mine", "--label=-é")
    done = python("-m", "monte", "bench", *arguments, cwd=tmp_path, PYTEST_ADDOPTS="-k nothing")
    assert done.returncode == 0, done.stderr
    assert "95% intervals from 2 processes" in done.stdout

    (path,) = tmp_path.glob("monte-*.json")
    report = json.loads(path.read_text())
    assert (report["monte"]["runs"], report["monte"]["label"]) == (2, "-é")
    for row in report["benchmarks"]:
        assert [run["run"] for run in row["extra_info"]["runs"]] == [0, 1]
        assert row["stats"]["rounds"] == len(row["stats"]["data"])
    (tmp_path / "conftest.py").unlink()  # the stock command would run it
    assert "mine:Mine" in stock_compare(path)


@posix_only
def test_ctrl_c_keeps_the_finished_runs(tmp_path):
    arguments = ("--quick", "--runs=50", "--backend=python", "-o", "run.json")
    with in_background("-m", "monte", "bench", *arguments, cwd=tmp_path) as process:
        assert "Process 1 of 50" in process.stderr.readline()
        _, errors = press_ctrl_c(process)
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert json.loads((tmp_path / "run.json").read_text())["monte"]["runs"] == 1


def test_wrong_in_one_process_is_wrong_in_all(single):
    good, bad = (json.loads((single[0] / "run.json").read_text()) for _ in range(2))
    bad["monte"]["failed"] = {"python-tuned": "wrong"}
    assert {row["extra_info"]["backend"] for row in merge([good, bad])["benchmarks"]} == {"python"}


def test_default_names_never_collide(tmp_path):
    names = [files.claim_new(tmp_path / "run.json").name for _ in range(3)]
    assert names == ["run.json", "run-2.json", "run-3.json"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "run.json").write_text("old")
    with pytest.raises(TypeError):
        files.write_whole(tmp_path / "run.json", "not bytes")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_fingerprints_follow_the_work():
    games = [PUZZLE, Game("red", "black"), Game("red", "blue", 4), Game("red", "blue", 5, "dealer")]
    assert len({fingerprint(game, how) for game in games for how in ("run", "play")}) == 8


def test_format_1_rests_on_these_staying_as_they_are():
    assert fingerprint(PUZZLE, "run") == "9f2243bc9cdbe70b"
    assert yardstick() == 3110


@pytest.mark.parametrize(
    ("settings", "cores"),
    [
        ({"cpu.max": "50000 100000\n"}, 0.5),
        ({"cpu.max": "max 100000\n"}, 64),
        ({"cpu/cpu.cfs_quota_us": "250000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2.5),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_usable_cores_respect_a_quota(tmp_path, monkeypatch, settings, cores):
    (tmp_path / "cpu").mkdir()
    for name, text in settings.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert machine.usable_cores() == cores
