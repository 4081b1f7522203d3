"""`monte bench --suite`, on tests that keep time by counting work."""

import collections
import json

import pytest
from projects import usual_files, write
from running import compared, monte, python, refused, unwrapped

pytestmark = pytest.mark.heavy

SUITE = """
    import os
    import pytest
    import clock, lib

    def note(event):
        with open("events.txt", "a") as file:
            print(event, file=file)

    @pytest.fixture(scope="session", autouse=True)
    def database():
        note("opened")
        yield
        note("closed")

    @pytest.mark.benchmark(group="mine")
    def test_calibrated(benchmark):
        note("visit")
        assert benchmark(lib.work) == "done"

    def test_once(benchmark):
        benchmark.pedantic(lambda: (note("once"), clock.spend(300)), rounds=1)

    @pytest.mark.visits(count=3)
    def test_marked(benchmark):
        benchmark.pedantic(lambda: (note("marked"), lib.work()), rounds=2)

    seen = []

    def test_wrong_later(benchmark):
        seen.append(benchmark(lib.work))
        assert len(seen) == 1, os.environ["TOKEN"]

    def test_skipped(benchmark):
        pytest.skip("not today")
"""


def bench(folder, *arguments):
    options = (
        "--suite=bench",
        "--quick",
        "--runs=2",
        "--spare-runs=0",
        "-o",
        "run.json",
    )
    command = ("-P", "-m", "monte", "bench", *options, *arguments)
    return python(*command, cwd=folder, PYTHONPATH=folder, TOKEN="hunter2")


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    write(folder, usual_files() | {"bench/test_it.py": SUITE})
    return folder, bench(folder, "--label=laptop")


def test_one_report_has_each_tests_time_from_every_process(timed):
    folder, done = timed
    found = compared(folder / "run.json")
    times = {row["name"].partition("::")[2]: row["times"][0] for row in found["rows"]}
    expected = {"test_calibrated": 1e-4, "test_once": 3e-4, "test_marked": 1e-4}
    assert times == pytest.approx(expected, rel=1e-3)
    [report] = found["reports"]
    assert (report["label"], report["processes"]) == ("laptop", 2)
    assert report["facts"]["Python"].startswith("CPython 3.")
    assert "Group: mine" in done.stdout
    assert "time per call" in done.stdout


def test_only_a_test_that_may_be_repeated_is(timed):
    events = collections.Counter((timed[0] / "events.txt").read_text().split())
    assert events.pop("visit") > 2 * 2
    assert events == {"opened": 2, "closed": 2, "once": 2, "marked": 2 * 3 * 2}


def test_a_test_that_fails_on_any_visit_keeps_no_timing(timed):
    folder, done = timed
    assert done.returncode == 1
    assert "test_wrong_later raised an error" in unwrapped(done.stdout)
    assert "@pytest.mark.visits(count=1)" in done.stderr
    assert "hunter2" in done.stderr
    assert "hunter2" not in (folder / "run.json").read_text()
    assert "test_skipped: not today" in unwrapped(done.stderr)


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


LEAKING = """
    import lib

    def test_before(benchmark):
        benchmark(lib.work)

    def test_that_leaks(benchmark):
        lib.COST = {}
        benchmark(lib.work)
"""


@pytest.mark.parametrize("cost", [1, 400])
def test_what_a_later_test_leaves_behind_changes_no_time(tmp_path, cost):
    write(tmp_path, usual_files() | {"bench/test_it.py": LEAKING.format(cost)})
    done = bench(tmp_path)
    times = [row["times"][0] for row in compared(tmp_path / "run.json")["rows"]]
    assert sorted(times) == pytest.approx(sorted([1e-4, cost * 1e-6]), rel=1e-3)
    assert "test_before changed once other tests had run" in unwrapped(done.stderr)
    assert "first_visit" not in (tmp_path / "run.json").read_text()


def test_an_option_that_would_save_nothing_is_refused(tmp_path):
    done = bench(tmp_path, "--", "--benchmark-json=other.json")
    assert done.returncode == 2
    assert "name the report with -o" in done.stderr


def test_a_projects_coverage_is_never_started(tmp_path):
    """From Python 3.12 it may use sys.monitoring, which no timer pauses."""
    pytest.importorskip("pytest_cov")
    test = """
        import coverage
        def test_a(benchmark):
            benchmark.pedantic(int)
            assert coverage.Coverage.current() is None
    """
    write(
        tmp_path, {"pytest.ini": "[pytest]\naddopts = --cov", "bench/test_a.py": test}
    )
    done = bench(tmp_path, "--runs=1")
    assert done.returncode == 0, done.stderr
