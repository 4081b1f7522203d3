"""A test that changes speed as it runs is timed as pytest times it."""

import json

import pytest
from projects import commit, needs_git, ratio_of, usual_files, write
from running import ONLY_PYTEST_BENCHMARK, compared, monte, working_in

from monte.versus.shortening import start_is_typical

INDEXED_LATER = """
    import itertools
    import clock

    queries = itertools.count(1)

    def work():
        clock.spend(14_000 if next(queries) <= 25 else {})
"""
SUITE = """
    import clock, lib

    def test_work(benchmark):
        benchmark(lib.work)

    def test_steady(benchmark):
        benchmark(clock.spend, 10_000)
"""


def run(folder, command):
    with working_in(folder, PYTHONPATH=folder, **ONLY_PYTEST_BENCHMARK):
        return monte(*command.split())


def files(microseconds):
    library = INDEXED_LATER.format(microseconds)
    return usual_files() | {"lib/__init__.py": library, "bench/test_it.py": SUITE}


@pytest.mark.parametrize(
    ("start", "is_typical"), [(1.05, True), (0.95, True), (1.2, False), (0.8, False)]
)
def test_a_start_is_typical_within_the_tolerance(start, is_typical):
    assert start_is_typical([start] * 10 + [1] * 90, 0.1, 1.1) == is_typical


@pytest.mark.heavy
def test_suite_shortens_only_the_steady_test(tmp_path):
    write(tmp_path, files(500))
    run(tmp_path, "bench --suite bench --runs=2 --spare-runs=0 -o run.json")
    read = compared(tmp_path / "run.json")
    times = sorted(row["times"][0] for row in read["rows"])
    assert times == pytest.approx([500e-6, 10e-3], rel=1e-3)
    assert not any("differ" in warning for warning in read["warnings"])
    calls = {
        row["name"]: [share["calls"] for share in row["extra_info"]["runs"]]
        for row in json.loads((tmp_path / "run.json").read_text())["benchmarks"]
    }
    assert calls == {"test_work": [72, 72], "test_steady": [100, 10]}


@needs_git
@pytest.mark.heavy
def test_versus_sees_a_slow_down_that_begins_after_the_first_calls(tmp_path):
    commit(tmp_path, files(500))
    write(tmp_path, files(825))
    done = run(tmp_path, "versus HEAD . --suite bench --runs=2 --fail-slower=10 --json")
    assert done.returncode == 1
    assert ratio_of(done) == 1.65
