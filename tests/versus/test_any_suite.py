"""`monte bench --suite`, on tests that keep time by counting work."""

import json
import statistics

import pytest
from made_up import FORMAT_1
from projects import usual_files, write
from running import (
    compared,
    in_background,
    monte,
    posix_only,
    press_ctrl_c,
    refused,
    unwrapped,
    wait_until,
    working_in,
)

from monte.system.params import digest
from monte.versus.worker.timings import ROUNDS_KEPT, quantile_sample

pytestmark = pytest.mark.heavy

NOTES = """
    def note(event):
        with open("events.txt", "a") as file:
            print(event, file=file)
"""
HOOKS = """
    import atexit, time
    import pytest
    from notes import note

    atexit.register(lambda: (time.sleep(0.1), note("atexit")))

    def pytest_unconfigure():
        note("unconfigured")

    @pytest.fixture(scope="session", autouse=True)
    def database():
        note("opened")
        yield
        note("closed")
"""
SUITE = """
    import itertools, os, tempfile
    import pytest
    import clock, lib
    from notes import note

    @pytest.fixture(scope="module")
    def table():
        return []

    def test_fills(table):
        note("fills")
        table.extend([1] * 300)

    @pytest.mark.visits(count=0.4)
    def test_scan(benchmark, table):
        note("scans")
        benchmark(lambda: clock.spend(1 + len(table)))

    @pytest.mark.benchmark(group="mine")
    @pytest.mark.no_cover
    def test_uneven(benchmark):
        costs = itertools.cycle([100] * 8 + [1, 1000])
        benchmark.extra_info.update(items=3, backend="sqlite")
        benchmark.pedantic(lambda: clock.spend(next(costs)), rounds=1000)

    @pytest.mark.parametrize("size", [7])
    @pytest.mark.parametrize("folder", [tempfile.mkdtemp()], ids=["new"])
    @pytest.mark.parametrize("token", [os.environ["TOKEN"]], ids=["hidden"])
    def test_params(benchmark, size, folder, token):
        benchmark.pedantic(lib.work)

    def test_wrong(benchmark):
        assert benchmark(lib.work) == os.environ["TOKEN"]

    def test_skipped(benchmark):
        pytest.skip(os.environ["TOKEN"])

    def test_generator(benchmark):
        benchmark.pedantic(lambda: (yield))

    def test_leaves_a_cache_on(benchmark):
        lib.COST = 50
        benchmark(lib.work)
"""
FILES = {
    "notes.py": NOTES,
    "bench/conftest.py": HOOKS,
    "bench/test_it.py": SUITE,
    "bench/test_units.py": "def test_unit(): raise SystemExit",
    "bench/test_extra.py": "import pytest; pytest.importorskip('no_such_extra')",
}
ENDING = ["closed", "unconfigured", "atexit"]


def bench(folder, *arguments):
    options = (
        "--suite=bench",
        "--quick",
        "--runs=2",
        "--spare-runs=0",
        "-o",
        "run.json",
    )
    with working_in(folder, PYTHONPATH=folder, TOKEN="hunter2"):
        return monte("bench", *options, *arguments)


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    write(folder, usual_files() | FILES)
    return folder, bench(folder, "--label=laptop")


def test_one_report_has_each_tests_time_from_every_process(timed):
    folder, done = timed
    found = compared(folder / "run.json")
    times = {row["name"].partition("::")[2]: row["times"][0] for row in found["rows"]}
    assert times == pytest.approx(
        {
            "test_scan": 301e-6,
            "test_uneven": 100e-6,
            "test_params[hidden-new-7]": 100e-6,
            "test_leaves_a_cache_on": 50e-6,
        },
        rel=1e-3,
    )
    [report] = found["reports"]
    assert (report["label"], report["processes"]) == ("laptop", 2)
    assert report["facts"]["Python"].startswith("CPython 3.")
    assert "Group: mine" in done.stdout
    assert "time per call" in done.stdout


def test_each_process_is_one_whole_session(timed):
    events = (timed[0] / "events.txt").read_text().split()
    assert events == 2 * ["opened", "fills", "scans", *ENDING]


def test_what_was_not_timed_is_named(timed):
    folder, done = timed
    assert done.returncode == 1
    assert "test_wrong raised an error" in unwrapped(done.stdout)
    assert "Left out 1 file with no benchmark." in done.stderr
    header = json.loads((folder / "run.json").read_text())["monte"]
    assert list(header["failures"]) == ["bench/test_it.py::test_wrong"]
    assert "never iterated" in header["untimed"]["bench/test_it.py::test_generator"]
    assert set(header["skipped"]) == {
        "bench/test_extra.py",
        "bench/test_it.py::test_skipped",
    }


def test_no_secret_is_saved(timed):
    folder, done = timed
    assert "pytest skipped bench/test_it.py::test_skipped: hunter2" in done.stderr
    assert "hunter2" not in (folder / "run.json").read_text()


def test_the_report_keeps_what_the_test_recorded(timed):
    saved = json.loads((timed[0] / "run.json").read_text())
    rows = {row["name"].partition("[")[0]: row for row in saved["benchmarks"]}
    notes = rows["test_uneven"]["extra_info"]
    assert (notes["items"], notes["user_backend"]) == (3, "sqlite")
    assert notes["runs"][0]["mean"] == pytest.approx(180.1e-6, rel=1e-3)
    assert rows["test_params"]["params"] == {"size": 7, "token": digest("hunter2")}
    assert all(len(run["fixed_loop"]) > 20 for run in saved["monte"]["conditions"])


def test_a_sample_of_many_rounds_has_their_median():
    rounds = [float(number * 7919 % 5001) for number in range(5001)]
    sample = quantile_sample(rounds)
    assert len(sample) == ROUNDS_KEPT
    assert statistics.median(sample) == statistics.median(rounds)


def test_a_crash_costs_only_its_own_test_and_arguments_reach_pytest(tmp_path):
    more = """
        import os
        def test_aborts(benchmark): os.abort()
        def test_out(benchmark): 1 / 0
    """
    write(tmp_path, usual_files() | {"bench/test_a.py": more})
    assert bench(tmp_path, "--", "-k", "not test_out").returncode == 1
    report = json.loads((tmp_path / "run.json").read_text())
    assert [row["name"] for row in report["benchmarks"]] == ["test_work"]
    assert list(report["monte"]["failures"]) == ["bench/test_a.py::test_aborts"]


def test_bad_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = monte("bench", "--suite=nowhere")
    assert (done.returncode, "not found: nowhere" in done.stderr) == (2, True)
    assert "not for use with --suite" in refused("bench", "--suite=a", "--peers")
    assert "one --python" in refused("bench", "--suite=a", "--python=a", "--python=b")
    assert "its own --suite" in refused("bench", "--suite", "a", "b")


@posix_only
def test_ctrl_c_lets_the_session_clean_up(tmp_path):
    waits = "import time\ndef test_a(benchmark): benchmark(time.sleep, 1000)"
    write(tmp_path, FILES | {"bench/test_it.py": waits})
    events = tmp_path / "events.txt"
    arguments = ("-m", "monte", "bench", "--suite=bench")
    with in_background(*arguments, cwd=tmp_path, PYTHONPATH=tmp_path) as process:
        wait_until(process, lambda _: events.exists() and events.read_text())
        press_ctrl_c(process)
    assert process.returncode == 130
    assert events.read_text().split() == ["opened", *ENDING]


def test_a_run_that_timed_nothing_replaces_no_timings(tmp_path):
    write(tmp_path, {"bench/test_a.py": "def test_a(benchmark): 1 / 0"})
    (tmp_path / "run.json").write_bytes(FORMAT_1.read_bytes())
    done = bench(tmp_path, "--runs=1")
    assert "run.json is left as it was" in done.stderr
    assert (tmp_path / "run.json").read_bytes() == FORMAT_1.read_bytes()


OLD_PLUGIN = """
    import argparse
    from pytest_benchmark import plugin

    plugin.argparse = argparse
    plugin.__version__ = sys.modules["pytest_benchmark"].__version__ = "5.2.3"
    add_options = plugin.pytest_addoption

    def pytest_addoption(parser):
        add_options(parser)
        parser.addoption("--old-json", type=plugin.argparse.FileType("wb"))

    plugin.pytest_addoption = pytest_addoption
"""


def test_an_old_pytest_benchmark_is_recorded_and_empties_no_file(tmp_path):
    """Up to 5.2, --benchmark-json was declared as --old-json is here."""
    settings = "[pytest]\naddopts = --old-json=mine.json"
    old = "\n    import sys" + OLD_PLUGIN
    files = {"sitecustomize.py": old, "pytest.ini": settings, "mine.json": "kept"}
    write(tmp_path, usual_files() | files)
    bench(tmp_path, "--runs=1")
    assert (tmp_path / "mine.json").read_text() == "kept"
    assert json.loads((tmp_path / "run.json").read_text())["version"] == "5.2.3"


def test_an_option_that_would_save_nothing_is_refused(tmp_path):
    done = bench(tmp_path, "--", "--benchmark-json=other.json")
    assert done.returncode == 2
    assert "name the report with -o" in done.stderr


def test_a_projects_coverage_is_never_started(tmp_path):
    """From Python 3.12 it may use sys.monitoring, which no timer pauses."""
    pytest.importorskip("pytest_cov")
    test = """
        import coverage, pytest
        @pytest.mark.no_cover
        def test_a(benchmark):
            benchmark.pedantic(int)
            assert coverage.Coverage.current() is None
    """
    write(
        tmp_path, {"pytest.ini": "[pytest]\naddopts = --cov", "bench/test_a.py": test}
    )
    done = bench(tmp_path, "--runs=1")
    assert done.returncode == 0, done.stderr
