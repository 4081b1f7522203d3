"""The suite under pytest's, pytest-benchmark's and our own options."""

import shutil
import sys
from importlib.util import find_spec

import pytest
from card_suite import rows_of, suite
from made_up import FORMAT_1
from running import (
    ROOT,
    compared,
    unwrapped,
)

pytestmark = pytest.mark.heavy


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
def test_the_others_are_refused_before_any_timing(tmp_path, flag, cause):
    done = suite(tmp_path, flag)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert cause in done.stderr
    assert "collected" not in done.stdout


def test_pytests_own_flags_work(tmp_path):
    pytest.importorskip("pytest_timeout")
    (tmp_path / "mine.py").write_text(
        "import time, warnings\n"
        "from monte.backends.tuned.python_tuned import PythonTuned\n"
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


def test_missing_toolchains_give_the_install_command(tmp_path):
    done = suite(tmp_path, "--peers", "-k", "test_port", PATH=tmp_path)
    assert done.returncode == 0
    assert "apt-get install r-base-dev r-cran-rcpp g++" in unwrapped(done.stdout)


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
    shutil.copy(FORMAT_1, tmp_path / "old.json")
    shown = unwrapped(
        suite(tmp_path, "-k", "control", flag, "--benchmark-json=old.json").stdout
    )
    assert "Nothing was timed" in shown
    assert remedy in shown
    assert "old.json is from an earlier run" in shown
