"""`monte versus`, run for real: each test is timed on its own terms."""

import collections
import json
import shlex
import sys

import psutil
import pytest
from projects import (
    LIBRARY,
    SETTINGS,
    commit,
    git,
    needs_git,
    ratio_of,
    rows_of,
    usual_files,
    versus,
    write,
)
from running import (
    compared,
    in_background,
    monte,
    patience,
    posix_only,
    press_ctrl_c,
    wait_until,
)

pytestmark = [pytest.mark.heavy, needs_git]

USUAL_PLUGINS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "", "PYTEST_ADDOPTS": ""}

TERMS = """
    import gc, itertools, os, subprocess, sys, tempfile, threading, time
    import pytest
    import clock, lib

    def note(event):
        with open(os.environ["EVENTS"], "a") as file:
            print(event, file=file)

    def test_ordinary():
        note("session")

    def test_calibrated(benchmark):
        assert benchmark(lib.work) == "done"
        assert benchmark.stats["median"] == pytest.approx(lib.COST * 1e-6)

    def test_once(benchmark):
        jobs = [lib.work]
        benchmark.pedantic(lambda: jobs.pop()(), rounds=1)

    def test_pedantic(benchmark):
        def setup():
            note("setup")
            clock.spend(1000)

        def teardown():
            note("teardown")

        benchmark.pedantic(lib.work, (), None, setup, teardown, 7, 2)
        assert benchmark.stats["rounds"] == 7

    def test_iterations(benchmark):
        benchmark.pedantic(lambda: (note("call"), lib.work()), rounds=2, iterations=5)

    @pytest.mark.benchmark(disable_gc=True, min_rounds=300, max_time=0.001)
    def test_marker(benchmark, monkeypatch):
        monkeypatch.setattr(time, "perf_counter", lambda: 5.0)
        collecting = []
        benchmark(lambda: (collecting.append(gc.isenabled()), lib.work()))
        assert collecting.count(False) >= 300

    def test_asks_late(request):
        request.getfixturevalue("benchmark")(lib.work)

    @pytest.mark.parametrize("what", [lib.work, tempfile.mkdtemp()], ids=str)
    def test_id(benchmark, what):
        benchmark.pedantic(lib.work)

    def test_child(benchmark):
        command = [sys.executable, "-c", "import lib; print(lib.COST)"]
        cost = int(subprocess.check_output(command, cwd="/"))
        benchmark.pedantic(clock.spend, (cost,))

    def test_now_and_then(benchmark):
        calls = itertools.count(1)

        def work():
            clock.spend(100 if next(calls) % 50 else 100 + 100 * (lib.COST - 100))

        benchmark.pedantic(work, rounds=50)

    @pytest.mark.benchmark(max_time=0.005)
    def test_threads(benchmark):
        cores = getattr(os, "sched_getaffinity", lambda process: 0)
        seen = []

        def look():
            time.sleep(0.001)
            seen.append(cores(0))

        def work():
            thread = threading.Thread(target=look)
            thread.start()
            thread.join()
            clock.spend(10)

        benchmark(work)
        assert seen == [cores(os.getppid())] * len(seen)

    def test_skipped(benchmark):
        pytest.skip("not today")

    def test_left_out(benchmark):
        raise SystemExit

    def test_hangs(benchmark):
        benchmark.pedantic(lambda: time.sleep(1000) if lib.COST > 100 else lib.work())

    def test_breaks(benchmark):
        benchmark(lambda: lib.work() and 1 / (lib.COST == 100))
"""

NEXT_FILE = """
    import lib

    def test_in_the_next_file(benchmark):
        benchmark.pedantic(lib.work)
"""


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    """A commit, against a working tree in which the work costs twice as much."""
    folder = tmp_path_factory.mktemp("terms") / "project"
    files = usual_files() | {"bench/test_it.py": TERMS, "more/test_next.py": NEXT_FILE}
    files["pytest.ini"] = (
        SETTINGS.rstrip() + " --benchmark-skip --benchmark-autosave\n"
        "    filterwarnings = error\n"
    )
    files["src/lib/__init__.py"] = files.pop("lib/__init__.py")
    first = commit(folder, files)
    write(folder, {"src/lib/__init__.py": LIBRARY.format(200)})
    files_before = sorted(folder.rglob("*"))
    done = versus(
        folder,
        "HEAD . --suite bench --suite more --fail-slower=50 --json -o ../out/put",
        *("--", "--deselect=bench/test_it.py::test_left_out"),
        PYTHONPATH=folder / "src",  # as an editable install has it
        EVENTS=folder.parent / "events",
        MONTE_PATIENCE=patience(1.5),
        **USUAL_PLUGINS,
    )
    assert sorted(folder.rglob("*")) == files_before
    return collections.namedtuple("Timed", "folder done commit")(folder, done, first)


@pytest.mark.parametrize(
    "test",
    [
        "test_calibrated",
        "test_once",
        "test_pedantic",
        "test_iterations",
        "test_marker",
        "test_asks_late",
        "test_id[<function work at ...>]",
        "test_id[...]",
        "test_child",
        "test_in_the_next_file",
    ],
)
def test_twice_the_work_is_twice_the_time(timed, test):
    row = rows_of(timed.done)[test]
    assert row["times"] == pytest.approx([1e-4, 2e-4], rel=1e-3)
    assert row["verdicts"][1] == "slower"


def test_a_test_gets_the_rounds_that_it_asks_for(timed):
    """It is run in many processes, and has all of its rounds in each."""
    events = collections.Counter((timed.folder.parent / "events").read_text().split())
    sessions = events.pop("session")
    assert events == {
        "setup": 9 * sessions,
        "teardown": 9 * sessions,
        "call": 11 * sessions,
    }


def test_a_cost_that_comes_now_and_then_counts(timed):
    row = rows_of(timed.done)["test_now_and_then"]
    assert row["time_ratios"][1] == pytest.approx(3, rel=1e-3)
    assert row["typical_ratios"][1]["value"] == pytest.approx(1, rel=1e-3)


def test_code_with_threads_is_not_held_to_one_core(timed):
    assert rows_of(timed.done)["test_threads"]["verdicts"][1] == "unchanged"


def test_only_the_tests_that_failed_are_said_to_have(timed):
    assert timed.done.returncode == 1
    assert json.loads(timed.done.stdout)["gate"]["problems"] == [
        'bench/test_it.py::test_hangs hung in "this folder"',
        'bench/test_it.py::test_breaks raised an error in "this folder"',
    ]


def test_a_skip_is_called_a_skip(timed):
    assert "skipped bench/test_it.py::test_skipped: not today" in timed.done.stderr
    assert "not today" not in timed.done.stdout


def test_the_saved_reports_give_the_same_answer_and_name_the_commits(timed):
    saved = [
        timed.folder.parent / f"out/put/{name}.json" for name in ("before", "after")
    ]
    again = compared(*saved, "--fail-slower=50")
    assert again["gate"]["status"] == monte("compare", *saved).returncode == 1
    assert again["rows"] == json.loads(timed.done.stdout)["rows"]
    commits = [json.loads(path.read_text())["commit_info"] for path in saved]
    assert commits == [{"id": timed.commit, "dirty": dirty} for dirty in (False, True)]
    alone = monte("compare", saved[0], "--markdown")
    assert alone.returncode == 0
    assert "verified" not in alone.stdout


def test_the_verdict_comes_first_in_a_maintainers_words(project):
    before = git(project, "rev-parse", "--short=8", "HEAD")
    after = commit(project, {"lib/__init__.py": LIBRARY.format(112)})
    done = versus(project, "HEAD~1 HEAD --suite bench --runs=2")
    assert done.returncode == 0
    assert done.stdout.startswith(
        "Your change makes test_work slower: +12.00% (+12.00% to +12.00%)."
    )
    assert (
        f"HEAD~1, at commit {before}. After: HEAD, at commit {after[:8]}" in done.stdout
    )


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({"bench/test_it.py": "import missing"}, "", "No module named 'missing'"),
        ({"bench/conftest.py": "import missing"}, "", "No module named 'missing'"),
        (
            {"bench/test_it.py": "def test_a(): ..."},
            "",
            "no test that uses the benchmark",
        ),
        ({}, "-k nothing", "-k, or another filter, matches none of its 1 benchmark"),
        ({}, "-- --benchmark-cprofile=tottime", "profiled on both sides anyway"),
        ({"pyproject.toml": "[project"}, "", "pyproject.toml cannot be read"),
        ({"pyproject.toml": "project = 5"}, "", "pyproject.toml cannot be read"),
        ({}, "-- -p no:benchmark", "its settings switch pytest-benchmark off"),
        ({}, "--data nowhere", "--data nowhere: there is no such file"),
        ({}, "--data ..", "it is outside the project"),
        ({}, "-- --nonsense", "unrecognized arguments: --nonsense"),
        (
            {"bench/test_it.py": "", "bench/bench_a.py": "def test_a(benchmark): ..."},
            "",
            "so it passed over bench_a.py",
        ),
    ],
)
def test_a_suite_that_cannot_run(project, files, arguments, cause):
    write(project, files)
    done = versus(project, f"HEAD . --suite bench {arguments}", **USUAL_PLUGINS)
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_side_that_would_run_the_users_own_code_is_refused(project):
    """Some editable installs put a finder ahead of the path."""
    conftest = f"import sys; sys.path.insert(0, {str(project)!r}); import lib"
    commit(project, {"bench/conftest.py": conftest})
    done = versus(project, "HEAD . --suite bench")
    assert done.returncode == 2
    assert "HEAD would import lib from" in done.stderr


@posix_only
def test_another_python_needs_no_monte(project, tmp_path):
    (tmp_path / "python").write_text(
        f'#!/bin/sh\nPYTHONPATH="$PYTHONPATH:{tmp_path}" exec {sys.executable} "$@"\n'
    )
    (tmp_path / "python").chmod(0o755)
    (tmp_path / "sitecustomize.py").write_text(
        "import sys; sys.modules.update(dict.fromkeys(['monte', 'numpy', 'msgspec']))"
    )
    write(
        project,
        {"lib/__init__.py": "import sys; assert sys.modules['monte'] is None\n"},
    )
    with (project / "lib/__init__.py").open("a") as file:
        file.write("import clock\ndef work(): clock.spend(300)")
    done = versus(project, "HEAD . --suite bench --json --python", tmp_path / "python")
    assert ratio_of(done) == 3


@posix_only
def test_ctrl_c_saves_the_finished_pairs_and_leaves_nothing_behind(project, tmp_path):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    arguments = shlex.split(
        "-m monte versus HEAD HEAD --suite=bench --runs=50 -o ../saved"
    )
    workers = set()

    def has_begun_a_second_pair(command):
        workers.update(
            child for child in command.children() if "-c" in cmdline_of(child)
        )
        return len(workers) >= 4

    with in_background(*arguments, cwd=project, TMPDIR=temporary) as process:
        wait_until(process, has_begun_a_second_pair)
        _, errors = press_ctrl_c(process)
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert compared(tmp_path / "saved/after.json")["rows"]
    assert psutil.wait_procs(workers, 5)[1] == []
    assert list(temporary.iterdir()) == []


def cmdline_of(process):
    try:
        return process.cmdline()[:2] if "python" in process.name() else []
    except psutil.Error:
        return []
