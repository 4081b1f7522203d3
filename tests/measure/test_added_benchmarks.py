"""Our suite is ordinary pytest-benchmark tests, and takes more of them."""

import json
import re
import shutil

import pytest
from made_up import FORMAT_1
from running import ROOT, SUPPORT, compared, monte, python, unwrapped

pytestmark = pytest.mark.heavy

MORE = """
import os, pytest

def test_once(benchmark):
    benchmark.extra_info.update(games=50, colour="red")
    def note():
        with open("calls.txt", "a") as calls:
            calls.write("x")
    benchmark.pedantic(note, rounds=1)

def test_wrong(benchmark):
    assert benchmark(os.getenv, "TOKEN") is None

@pytest.fixture(scope="module")
def table():
    return []

def test_no_benchmark(table):
    table.append("filled")

@pytest.mark.parametrize(argnames="token", argvalues=[os.getenv("TOKEN")], ids=["x"])
def test_in_order(benchmark, table, token):
    table.append("timed")
    benchmark(len, table)
    assert table == ["filled", "timed"]

@pytest.mark.skip(reason=os.getenv("TOKEN"))
def test_skipped(benchmark): ...
"""


def run_pytest(folder, *arguments, **environment):
    options = ("-p", "no:cacheprovider", "-p", "no:hypothesispytest", "--quick")
    return python(
        "-m", "pytest", "benchmarks", *options, *arguments, cwd=folder, **environment
    )


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """A copy of the suite, with the manual's example and a few more tests."""
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(ROOT / "benchmarks", folder / "benchmarks")
    manual = (ROOT / "docs/method.md").read_text("utf-8")
    [example] = re.findall(r"test_mine.py`:\n\n```python\n([^`]+)", manual)
    assert len(example.splitlines()) <= 10
    (folder / "benchmarks/test_mine.py").write_text(example)
    (folder / "benchmarks/test_more.py").write_text(MORE)
    namesake = "def test_wrong(benchmark): benchmark.pedantic(int)"
    (folder / "benchmarks/test_my_namesake.py").write_text(namesake)
    chosen = ("--backend=python-tuned", "-k", "test_m or (throughput and puzzle)")
    outputs = ("--benchmark-json=run.json", "--junitxml=junit.xml", "-m", "not slow")
    rounds = ("--benchmark-min-rounds=150", "--benchmark-max-time=0.01")
    return folder, run_pytest(folder, *chosen, *outputs, *rounds, TOKEN="hunter2")


def test_an_added_test_is_shown_under_its_own_group_and_name_for_each_call(extended):
    folder, done = extended
    for shown in (done.stdout, monte("compare", folder / "run.json").stdout):
        group = shown.partition("Group: solving")[2]
        assert "time per call" in group.splitlines()[2]
        assert "test_solve[3]" in group
        assert "were removed" not in shown
        assert "python-tuned" in unwrapped(shown)


def test_each_test_is_reported_once_however_often_it_ran(extended):
    folder, done = extended
    assert "1 failed, 8 passed, 1 skipped" in done.stdout.splitlines()[-1]
    assert (folder / "junit.xml").read_text().count("<testcase ") == 10
    rows = json.loads((folder / "run.json").read_text())["benchmarks"]
    rounds = {row["name"]: row["stats"]["rounds"] for row in rows}
    assert len(rounds) == len(rows) == 7
    assert rounds["test_throughput[python-puzzle]"] >= 150


def test_a_pedantic_test_runs_once_and_keeps_what_it_noted(extended):
    folder, _ = extended
    assert (folder / "calls.txt").read_text() == "x"
    rows = json.loads((folder / "run.json").read_text())["benchmarks"]
    [row] = [row for row in rows if row["name"] == "test_once"]
    assert row["extra_info"]["colour"] == "red"
    assert row["extra_info"]["user_games"] == 50
    [shown] = [
        each for each in compared(folder / "run.json")["rows"] if "once" in each["name"]
    ]
    assert shown["times"][0] == pytest.approx(row["stats"]["min"])


def test_a_failed_test_has_its_traceback_but_no_timing_and_leaks_nothing(extended):
    folder, done = extended
    assert "assert 'hunter2' is None" in done.stdout
    saved = (folder / "run.json").read_text()
    [failed] = json.loads(saved)["monte"]["failures"]
    assert failed.endswith("test_more.py::test_wrong")
    assert "hunter2" not in saved


def test_without_our_plugin_it_times_checks_and_prints_the_stock_table():
    backends = ("--backend=python-tuned", "--backend=faults:WrongOnceWarm")
    options = ("-p", "no:monte", "-k", "throughput and puzzle")
    done = run_pytest(ROOT, *backends, *options, PYTHONPATH=SUPPORT)
    assert "benchmark 'throughput-puzzle'" in done.stdout
    assert "Name (time in" in done.stdout
    assert "The answer" not in done.stdout
    assert "wrong answer on puzzle, timed games" in done.stdout
    assert "1 failed, 2 passed" in done.stdout


def test_a_rival_is_a_benchmark_whose_rounds_the_other_carries(tmp_path):
    chosen = ("--peers", "-k", "python-tuned-puzzle-python or rival[python-puzzle]")
    done = run_pytest(ROOT, *chosen, f"--benchmark-json={tmp_path / 'run.json'}")
    assert "Against C++ and other rivals" in done.stdout
    rival, own = json.loads((tmp_path / "run.json").read_text())["benchmarks"]
    assert own["extra_info"]["runs"][0]["rival"] == rival["stats"]["data"]
    assert own["extra_info"]["rival"]["backend"] == "python"
    assert own["extra_info"]["rival"]["goal"] == 40


def test_short_calls_are_timed_in_a_loop_under_new_fingerprints(tmp_path):
    chosen = ("--backend=python", "-k", "single_game or scaling")
    run_pytest(ROOT, *chosen, f"--benchmark-json={tmp_path / 'run.json'}")
    now, then = (
        {row["name"]: row for row in json.loads(path.read_text())["benchmarks"]}
        for path in (tmp_path / "run.json", ROOT / "tests/data/report-format-2.json")
    )
    for name, iterations in {
        "test_single_game[python]": 200,
        "test_scaling[python-1]": 20,
        "test_scaling[python-1000]": 1,
    }.items():
        assert now[name]["stats"]["iterations"] == iterations
        fingerprints = {each[name]["extra_info"]["fingerprint"] for each in (now, then)}
        assert len(fingerprints) == (1 if iterations == 1 else 2)


MISTAKES = """
import pytest

def test_coroutine(benchmark):
    async def work(): ...
    benchmark.pedantic(lambda: work() and None)

def test_generator(benchmark):
    benchmark.pedantic(lambda: (yield))

@pytest.mark.visits(count=1)
def test_copy(benchmark, simulator, games, rounds, odds, backend):
    assert backend == "python"
    benchmark.group = "throughput-puzzle"
    benchmark.extra_info.update(method="run", games=games)
    odds.check([benchmark.pedantic(lambda: simulator.run(games), rounds=rounds)])
"""


def test_mistakes_in_added_tests_are_named_and_give_no_false_figure(tmp_path):
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks")
    (tmp_path / "benchmarks/test_mine.py").write_text(MISTAKES)
    chosen = ("--backend=python-tuned", "-k", "test_mine or (throughput and puzzle)")
    run_pytest(tmp_path, *chosen, "--benchmark-json=run.json")
    saved = json.loads((tmp_path / "run.json").read_text())
    failures = {
        name.rpartition("::")[2]: failure
        for name, failure in saved["monte"]["failures"].items()
    }
    assert "never iterated" in failures["test_generator"]["cause"]
    assert "never awaited" in failures["test_coroutine"]["cause"]
    assert "in test_copy[python-tuned]" in failures["python-tuned"]["cause"]
    groups = [row["group"] for row in saved["benchmarks"]]
    assert groups == 2 * ["throughput-puzzle, which two tests claim"]
    lines = monte("compare", tmp_path / "run.json", "--csv").stdout.splitlines()
    assert [",call," in line for line in lines] == [False, True, True]


def test_a_run_that_timed_nothing_replaces_no_timings(tmp_path):
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks")
    (tmp_path / "benchmarks/test_more.py").write_text(MORE)
    shutil.copy(FORMAT_1, tmp_path / "run.json")
    options = ("-k", "wrong", "--benchmark-json=run.json", "--benchmark-max-time=0.01")
    done = run_pytest(tmp_path, *options, TOKEN="hunter2")
    assert "run.json is from an earlier run" in unwrapped(done.stdout)
    assert (tmp_path / "run.json").read_bytes() == FORMAT_1.read_bytes()
