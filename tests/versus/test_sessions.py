"""`monte versus` decides when each round runs, and otherwise leaves a session alone."""

import collections
import json
import sys
import time

import pytest
from projects import LIBRARY, commit, needs_git, ratio_of, usual_files, versus, write
from running import unwrapped

from monte.versus import sampling
from monte.versus.pairing import in_one_order

pytestmark = [pytest.mark.heavy, needs_git]

HOOKS = """
    import atexit, importlib.util, os, sys, time

    def note(event):
        with open(os.environ["EVENTS"], "a") as file:
            print(event, file=file)

    note(f"seed={os.environ['PYTHONHASHSEED']}")
    atexit.register(lambda: (time.sleep(0.1), note("atexit")))

    def pytest_unconfigure():
        note("unconfigured")

    spec = importlib.util.find_spec("optional")
    spec.loader = importlib.util.LazyLoader(spec.loader)
    sys.modules["optional"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["optional"])
"""
FILLED = """
    import pytest
    import clock, lib

    @pytest.fixture(scope="module")
    def table():
        return [1]

    def test_fills(table):
        table.append(lib.COST - 1)

    def test_work(benchmark, table):
        benchmark.pedantic(lambda: clock.spend(sum(table)))
"""


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sessions") / "project"
    files = {
        "optional.py": "import no_such_extra",
        "bench/conftest.py": HOOKS,
        "bench/test_it.py": FILLED,
        "bench/test_extra.py": "import pytest; pytest.importorskip('no_such_extra')",
        "bench/test_units.py": "def test_unit(): raise SystemExit",
    }
    commit(folder, usual_files() | files)
    write(folder, {"lib/__init__.py": LIBRARY.format(50)})
    events = folder.parent / "events"
    done = versus(
        folder, "HEAD . --suite bench --runs=2", EVENTS=events, PYTHONHASHSEED=""
    )
    return done, collections.Counter(events.read_text().split())


def test_an_ordinary_test_runs_first_and_fills_the_fixture(timed):
    done, _ = timed
    assert done.returncode == 0
    assert "test_work faster: -50.00%" in unwrapped(done.stdout)


def test_files_that_did_not_run_are_named_or_counted(timed):
    done, _ = timed
    assert "bench/test_extra.py" in done.stdout
    assert "Left out 1 file with no benchmark." in done.stderr


def test_every_session_ends_normally(timed):
    _, events = timed
    sessions = sum(count for event, count in events.items() if "seed" in event)
    assert events["unconfigured"] == events["atexit"] == sessions


def test_each_pair_has_a_hash_seed_of_its_own(timed):
    _, events = timed
    in_a_survey = "seed="  # which times nothing
    seeds = [count for event, count in events.items() if event.startswith("seed=")]
    assert sorted(seeds) == [2, 2, events[in_a_survey]]


@pytest.mark.parametrize(
    ("after", "order"), [("axbc", "axbc"), ("xac", "xabc"), ("cxba", "abcx")]
)
def test_a_new_test_keeps_its_place(after, order):
    assert in_one_order([list("abc"), list(after)]) == list(order)


HOLDS_A_DATABASE = """
    import os
    import pytest

    @pytest.fixture(scope="session", autouse=True)
    def database():
        os.mkdir(os.environ["DATABASE"])
        yield
        os.rmdir(os.environ["DATABASE"])
"""
HOLDS_A_PORT = """
    import atexit, os

    os.mkdir(os.environ["DATABASE"])
    atexit.register(os.rmdir, os.environ["DATABASE"])
"""


@pytest.mark.parametrize("conftest", [HOLDS_A_DATABASE, HOLDS_A_PORT])
def test_sides_that_need_one_resource_get_no_answer(project, conftest):
    commit(project, {"bench/conftest.py": conftest})
    database = project.parent / "database"
    done = versus(project, "HEAD . --suite bench --fail-slower 5", DATABASE=database)
    assert done.returncode == 2
    assert "cannot share a resource" in done.stderr
    assert not database.exists()


def test_a_side_that_timed_nothing_replaces_neither_report(project):
    versus(project, "HEAD . --suite bench --runs=1 -o ../saved")
    saved = sorted(project.parent.glob("saved/*"))
    contents = [path.read_bytes() for path in saved]
    write(project, {"lib/__init__.py": "def work(): return 1 / 0"})
    done = versus(project, "HEAD . --suite bench -o ../saved")
    assert done.returncode == 1
    assert 'test_work raised an error in "this folder"' in unwrapped(done.stdout)
    assert [path.read_bytes() for path in saved] == contents
    assert len(contents) == 2


WAITS_IN_ITS_SET_UP = """
    import sys, time
    import lib

    [cores] = [it for name, it in sys.modules.items() if name.endswith(".cores")]
    wall = cpu = 0.0

    def spend(seconds, waiting=0.0):
        global wall, cpu
        wall += seconds + waiting
        cpu += seconds

    def perf_counter():
        return wall

    cores.thread_seconds = lambda: cpu
    cores.usage = lambda: cores.Usage(wall, cpu, cpu)

    @pytest.mark.benchmark(timer=perf_counter)
    def test_work(benchmark):
        benchmark.pedantic(
            lambda: spend(lib.COST, waiting=30),
            setup=lambda: spend(1000, waiting=20 * lib.COST),
            rounds=3,
        )
"""


def test_waiting_for_a_core_is_deducted_only_from_the_timed_calls(project):
    suite = "\n    import pytest" + WAITS_IN_ITS_SET_UP
    commit(project, {"bench/test_it.py": suite})
    write(project, {"lib/__init__.py": LIBRARY.format(125)})
    done = versus(project, "HEAD . --suite bench --runs=1 --json")
    assert json.loads(done.stdout)["rows"][0]["times"] == pytest.approx([100, 125])


def test_further_timing_shows_progress_that_advances(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    for advance in sampling._steps("Timing further", 4):
        now[0] += 60
        advance(0)
    shares = [line.split()[2] for line in capsys.readouterr().err.splitlines()]
    assert shares[-3:] == ["25%,", "50%,", "75%,"]


AS_ON_PYPY = """
    import os, resource

    del resource.RUSAGE_THREAD, os.sched_getaffinity
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has those to lack")
def test_a_python_that_lacks_what_pypy_lacks(project):
    commit(project, {"sitecustomize.py": AS_ON_PYPY})
    write(project, {"lib/__init__.py": LIBRARY.format(300)})
    done = versus(project, "HEAD . --suite bench --runs=1 --json")
    assert ratio_of(done) == 3
