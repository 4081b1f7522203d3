"""The suite and `monte bench`, run for real on a few rows. No speed is asserted."""

import getpass
import json
import platform
import shlex
import statistics
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from made_up import FORMAT_1
from running import (
    ROOT,
    SUPPORT,
    compared,
    monte,
    posix_only,
    python,
    refused,
    unwrapped,
)

from monte import load_backend
from monte.backends.code_size import lines_of_code
from monte.backends.revision import revision_of
from monte.reports.write import merged

pytestmark = pytest.mark.heavy

FEW = ("--backend=python-tuned", "-k", "throughput and puzzle or control")


def suite(folder, *arguments, before=(), **environment):
    command = (
        *before,
        "-m",
        "pytest",
        ROOT / "benchmarks",
        "-p",
        "no:cacheprovider",
        "--seed=1",
    )
    others = ("-p", "no:hypothesispytest")  # which is slow to load
    return python(
        *command,
        *others,
        "--quick",
        *arguments,
        cwd=folder,
        PYTHONPATH=SUPPORT,
        **environment,
    )


def stock_compare(path):
    done = python("-m", "pytest_benchmark", "compare", path, cwd=path.parent)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows_of(path):
    return {row["name"]: row for row in json.loads(path.read_text())["benchmarks"]}


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    folder = tmp_path_factory.mktemp("single")
    done = suite(folder, *FEW, "--benchmark-json=run.json", "--benchmark-autosave")
    assert done.returncode == 0, done.stdout
    return folder, done


def test_the_run_shows_progress_and_ends_with_the_answer(single):
    done = single[1]
    summary = done.stdout.partition("The puzzle")[2]
    paragraphs = done.stdout.split("\n\n")
    on_a_quiet_machine = [each for each in paragraphs if not each.startswith("Warning")]
    assert len("\n\n".join(on_a_quiet_machine).splitlines()) <= 40
    assert done.stderr.startswith("Verifying the results, and warming up.\nTiming")
    assert ": 0%" not in done.stderr
    assert "No report was saved" not in done.stdout
    assert "the noise within one process" in unwrapped(summary)
    assert "agree with the exact odds" in paragraphs[-1]
    assert "3 passed" in summary.splitlines()[-1]
    assert "Name (time in" not in done.stdout
    assert max(map(len, summary.splitlines()[:-1])) <= 80


def test_the_report_explains_itself_and_names_nobody(single):
    text = (single[0] / "run.json").read_text()
    report = json.loads(text)
    assert report["monte"]["format"] == 2
    assert report["monte"]["conditions"][0]["seed"] == 1
    assert report["monte"]["machine"]["numpy"]
    assert report["monte"]["conditions"][0]["fixed_loop"]
    assert len(report["benchmarks"]) == 3
    for row in report["benchmarks"]:
        info = row["extra_info"]
        stats = row["stats"]
        assert info["verification"]["passed"]
        assert len(info["verification"]["seeds"]) == 1
        assert info["verification"]["games_after"] == info["games"] * stats["rounds"]
        assert info["runs"][0]["rounds"] == len(stats["data"]) == stats["rounds"]
        assert info["revision"] == revision_of(load_backend(info["backend"]))
        assert info["lines_of_code"] == lines_of_code(load_backend(info["backend"]))
        assert stats["median"] == statistics.median(stats["data"])
    for private in (
        f'"{platform.node()}"',
        f'"{getpass.getuser()}"',
        Path.home(),
        ROOT,
    ):
        assert str(private) not in text


def test_rows_keep_format_1s_names_groups_and_fingerprints(single):
    released = rows_of(FORMAT_1)
    for name, row in rows_of(single[0] / "run.json").items():
        assert [row[key] for key in ("fullname", "group", "params", "param")] == [
            released[name][key] for key in ("fullname", "group", "params", "param")
        ]
        assert (
            row["extra_info"]["fingerprint"]
            == released[name]["extra_info"]["fingerprint"]
        )
    collected = python(
        "-m", "pytest", ROOT / "benchmarks", "--collect-only", "-q", "--peers"
    ).stdout
    assert [
        name
        for name in released
        if f"::{name}\n" not in collected and "goal" not in name
    ] == []


def test_saved_runs_compare(single):
    folder = single[0]
    assert "test_control" in stock_compare(folder / "run.json")
    assert "As a control" in unwrapped(
        monte("compare", folder / ".benchmarks", "--full").stdout
    )
    (saved,) = (folder / ".benchmarks").rglob("*.json")
    report = json.loads(saved.read_text())
    for row in report["benchmarks"]:  # as if its calls had been 100 times as large
        row["extra_info"]["games"] *= 100
    saved.write_text(json.dumps(report))
    done = suite(
        folder, *FEW, "--benchmark-compare", "--benchmark-compare-fail=min:99%"
    )
    assert "(NOW)" in done.stdout
    assert "Performance has regressed" in done.stdout + done.stderr
    assert "machine_info is different" not in done.stdout + done.stderr


def test_the_flags_that_work(tmp_path):
    flags = (
        "min-rounds=300",
        "max-time=0.1",
        "warmup=on",
        "cprofile=tottime",
        "json=run.json",
    )
    flags += ("timer=time.perf_counter", "time-unit=ms", "disable-gc")
    done = suite(tmp_path, "-k", "control", *(f"--benchmark-{flag}" for flag in flags))
    assert done.returncode == 0, done.stdout
    assert "Name (time in ms)" in done.stdout
    assert "(shuffle)" in done.stdout
    (row,) = rows_of(tmp_path / "run.json").values()
    assert row["stats"]["rounds"] >= 300
    assert (
        compared(tmp_path / "run.json")["reports"][0]["facts"]["Garbage collection"]
        == "off"
    )
    assert str(ROOT) not in (tmp_path / "run.json").read_text()


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--benchmark-timer=time.process_time", "must be a wall clock"),
        ("--benchmark-group-by=param:games", "some benchmarks lack"),
        ("--benchmark-json=missing/run.json", "folder does not exist"),
        ("--python=no-such-python", "cannot be run"),
        pytest.param(
            "--benchmark-histogram",
            "[histogram]",
            marks=pytest.mark.skipif(
                bool(find_spec("pygal")), reason="it can work here"
            ),
        ),
    ],
)
@pytest.mark.slow
def test_the_others_are_refused_before_any_timing(tmp_path, flag, cause):
    done = suite(tmp_path, flag)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert cause in done.stderr
    assert "collected" not in done.stdout


def test_a_wrong_backend_fails_and_leaves_no_row(tmp_path):
    faults = ["WithReplacement", "PlayIsATurnLate", "GoesWrongLater", "Raises"]
    names = [f"faults:{name}" for name in faults]
    names += [
        f"misbehaving:{name}"
        for name in ("RoundedOdds", "ExitsQuietly", "CrashesOnBigDecks")
    ]
    chosen = [f"--backend={name}" for name in ["python", *names]]
    done = suite(
        tmp_path, *chosen, "-k", "scaling or control", "--benchmark-json=run.json"
    )
    text = (tmp_path / "run.json").read_text()
    assert done.returncode == 1
    assert {row["extra_info"]["backend"] for row in json.loads(text)["benchmarks"]} == {
        "python"
    }
    assert sorted(json.loads(text)["monte"]["failed"]) == sorted(names)
    assert (
        "test_scaling[faults:GoesWrongLater-10]"
        in done.stdout.partition("short test summary")[2]
    )
    assert "someone" not in text


@pytest.mark.slow
def test_pytests_own_flags_work(tmp_path):
    pytest.importorskip("pytest_timeout")
    (tmp_path / "mine.py").write_text(
        "import time, warnings\n"
        "from monte.backends.python_tuned import PythonTuned\n"
        "class Warns(PythonTuned):\n"
        "    def run(self, games):\n"
        "        games > 100 and warnings.warn('old', FutureWarning)\n"
        "        return super().run(games)\n"
        "class Sleeps(PythonTuned):\n"
        "    def run(self, games):\n"
        "        games > 100 and time.sleep(1000)\n"
        "        return super().run(games)\n"
    )
    chosen = ("--backend=python", "-k", "throughput and mine")
    done = suite(
        tmp_path, *chosen, "--backend=mine:Warns", "-x", "-Werror::FutureWarning"
    )
    assert "FutureWarning: old" in done.stdout
    assert "1 failed," in done.stdout
    assert (
        "Timeout"
        in suite(tmp_path, *chosen, "--backend=mine:Sleeps", "-x", "--timeout=3").stdout
    )


def test_a_backend_that_cannot_load_is_skipped_with_its_reason(tmp_path):
    done = suite(
        tmp_path,
        "--backend=numba",
        "-k",
        "single_game or unchanged",
        NUMBA_DISABLE_JIT=1,
    )
    assert done.returncode == 0
    assert "1 passed, 2 skipped" in done.stdout
    assert "NUMBA_DISABLE_JIT is set" in unwrapped(done.stdout)


@pytest.mark.slow
def test_missing_toolchains_give_the_install_command(tmp_path):
    done = suite(tmp_path, "--peers", "-k", "test_port", PATH=tmp_path)
    assert done.returncode == 0
    assert "apt-get install r-base-dev r-cran-rcpp g++" in unwrapped(done.stdout)


@pytest.mark.slow
def test_unchanged_code_in_each_tool_and_another_python(tmp_path, need):
    need("numba")
    need("cython")
    chosen = (
        "-k",
        "unchanged or (throughput and python-puzzle)",
        f"--python={sys.executable}",
    )
    done = suite(tmp_path, *chosen, "--benchmark-json=run.json")
    assert done.returncode == 0, done.stdout
    backends = compared(tmp_path / "run.json")["reports"][0]["backends"]
    unchanged = [
        each["name"]
        for each in backends
        if each["group"] == "unchanged" and each["speedup"]
    ]
    assert unchanged[:2] == ["numba-unchanged", "cython-unchanged"]
    assert unchanged[2].startswith("cpython-{}.{}".format(*sys.version_info))
    assert sys.executable not in (tmp_path / "run.json").read_text()


@pytest.mark.parametrize(
    ("flag", "remedy"),
    [("--benchmark-disable", "without --benchmark-disable"), ("-n1", "without -n")],
)
def test_timing_nothing_is_said(tmp_path, flag, remedy):
    if flag == "-n1":
        pytest.importorskip("xdist")
    (tmp_path / "old.json").write_text("{}")
    shown = unwrapped(
        suite(tmp_path, "-k", "control", flag, "--benchmark-json=old.json").stdout
    )
    assert "Nothing was timed" in shown
    assert remedy in shown
    assert "old.json is from an earlier run" in shown


@pytest.fixture(scope="module")
def cold_and_busy(tmp_path_factory):
    """A run with an empty Numba cache, on a machine that reads as fully busy."""
    pytest.importorskip("numba")
    folder = tmp_path_factory.mktemp("cold")
    (folder / "busy.py").write_text(
        "import psutil\npsutil.cpu_percent = lambda interval: 100"
    )
    chosen = ("--backend=numba", "-k", "numba-puzzle or numba-10000000")
    return suite(folder, *chosen, "-p", "busy", NUMBA_CACHE_DIR=folder / "cache")


def test_compiling_and_skips_are_explained_once(cold_and_busy):
    notices = cold_and_busy.stderr
    assert notices.count("Numba is compiling numba.") == 1
    assert notices.count("Skipped 1 case of test_scaling: one call of so many") == 1


def test_a_busy_machine_is_warned_of_once(cold_and_busy):
    shown = cold_and_busy.stdout + cold_and_busy.stderr
    assert shown.count("The machine was busy") == 1


def test_an_unsaved_run_ends_with_the_command_that_saves_it(cold_and_busy):
    *_, advice, command, _pytests_total = cold_and_busy.stdout.splitlines()
    as_typed = cold_and_busy.args[2:]
    assert advice.startswith("No report was saved")
    assert shlex.split(command) == [*as_typed, "--benchmark-json=report.json"]


def test_a_profiler_is_noticed(tmp_path):
    done = suite(tmp_path, "-k", "control", before=("-m", "cProfile", "-o", "profile"))
    assert "a profiler or a debugger was attached" in unwrapped(done.stdout)


def test_bad_input_to_bench(tmp_path):
    assert "folder does not exist" in refused(
        "bench", "-o", tmp_path / "missing/run.json"
    )
    assert "it is a folder" in refused("bench", "-o", tmp_path)
    assert "not a report" in refused("bench", "-o", __file__)
    assert "--runs" in refused("bench", "--runs=0")
    assert "'fortran'" in refused("bench", "--backend=fortran")


@posix_only
@pytest.mark.parametrize(
    ("script", "cause"),
    [("echo hello", "is not a Python"), ("echo monte CPython 3.8", "3.9 or newer")],
)
def test_a_path_that_is_no_suitable_python(tmp_path, script, cause):
    (tmp_path / "fake").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "fake").chmod(0o755)
    assert cause in refused("bench", "--python", tmp_path / "fake")


def test_bench_merges_processes_whatever_the_folder_holds(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --no-such-flag")
    (tmp_path / "conftest.py").write_text("raise SystemExit")
    (tmp_path / "mine.py").write_text(
        "from monte.backends.python_tuned import PythonTuned as Mine"
    )
    arguments = (
        "--quick",
        "--runs=2",
        "--spare-runs=0",
        "--backend=python",
        "--backend=mine:Mine",
        "--label=-é",
    )
    done = python(
        "-m",
        "monte",
        "bench",
        *arguments,
        "--seed=1",
        cwd=tmp_path,
        PYTEST_ADDOPTS="-k nothing",
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Verifying the results") == 1
    assert "95% confidence intervals, from 2 processes" in unwrapped(done.stdout)

    (path,) = tmp_path.glob("monte-*.json")
    report = json.loads(path.read_text())
    assert report["monte"]["runs"] == 2
    assert report["monte"]["label"] == "-é"
    for row in report["benchmarks"]:
        in_runs = [run["run"] for run in row["extra_info"]["runs"]]
        assert in_runs == ([0] if row["group"] == "startup" else [0, 1])
        assert row["stats"]["rounds"] == len(row["stats"]["data"])
    mine = rows_of(path)["test_throughput[mine:Mine-puzzle]"]["extra_info"]
    assert mine["games"] == 2**18 // 32, "from its chunk_games, whatever its speed"
    assert len(set(mine["verification"]["seeds"])) == 2
    (tmp_path / "conftest.py").unlink()  # the stock command would run it
    assert "mine:Mine" in stock_compare(path)


def test_merged_rounds_stay_with_their_process(single, tmp_path):
    reports = [json.loads((single[0] / "run.json").read_text()) for _ in range(3)]
    for run, report in enumerate(reports):
        for row in report["benchmarks"]:
            row["stats"]["data"] = [run + 1.0] * (run + 2)
            row["extra_info"]["runs"][0]["rounds"] = run + 2
            row["extra_info"]["verification"] |= {
                "observed": run,
                "games_after": 1 + run // 2,
            }
    del reports[1]["benchmarks"][0]

    rows = sorted(merged(reports).rows, key=lambda row: len(row.rounds))
    assert rows[0].rounds == {0: [1.0] * 2, 2: [3.0] * 4}
    assert rows[1].rounds == {0: [1.0] * 2, 1: [2.0] * 3, 2: [3.0] * 4}
    assert rows[1].stats["median"] == 2.0
    assert rows[1].info.verification.observed == 1.25


def test_wrong_in_one_process_is_wrong_in_all(single):
    good, bad = (json.loads((single[0] / "run.json").read_text()) for _ in range(2))
    bad["monte"]["failed"] = {"python-tuned": "wrong"}
    assert {row.contender for row in merged([good, bad]).rows} == {"python"}
