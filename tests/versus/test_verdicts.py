"""`monte versus` passes only what it has judged."""

import json
import re
from unittest import mock

import pytest
from projects import (
    LIBRARY,
    commit,
    needs_git,
    ratio_of,
    versus,
    write,
)
from running import ONLY_PYTEST_BENCHMARK, monte, unwrapped, working_in

from monte.display import progress
from monte.system import files
from monte.system.errors import UsageError
from monte.versus import sampling

pytestmark = [pytest.mark.heavy, needs_git]

GATE = "HEAD . --suite bench --fail-slower 20"
NOT_TIMED = """
    import pytest
    import clock

    async def coroutine():
        clock.spend(1)

    def generator():
        yield clock.spend(1)

    def test_coroutine(benchmark):
        benchmark.pedantic(lambda: coroutine())

    def test_dropped(benchmark):
        benchmark.pedantic(lambda: coroutine() and None)

    def test_generator(benchmark):
        benchmark.pedantic(generator)

    @pytest.mark.benchmark
    def test_marked():
        clock.spend(1)

    def test_unused(benchmark):
        clock.spend(1)
"""


def with_defaults(folder, arguments):
    """Without the --runs and --quick of most tests."""
    with (
        working_in(folder, **ONLY_PYTEST_BENCHMARK),
        mock.patch.object(sampling, "PROFILES", 0),
    ):
        return monte("versus", *arguments.split())


def test_work_that_was_not_timed_is_named_and_does_not_pass(project):
    commit(project, {"bench/test_not.py": NOT_TIMED})
    done = versus(project, f"{GATE} -o ../saved")
    assert done.returncode == 2
    assert done.stdout.startswith("No answer: ")
    assert "pytest warns: RuntimeWarning: coroutine 'coroutine'" in done.stderr
    saved = project.parent / "saved"
    untimed = json.loads((saved / "before.json").read_text())["monte"]["untimed"]
    assert {
        name.partition("::")[2]: why.split(";")[0] for name, why in untimed.items()
    } == {
        "test_coroutine": "its coroutine is never awaited",
        "test_dropped": "its coroutine is never awaited",
        "test_generator": "its generator is never iterated",
        "test_marked": "it has only the marker, as for CodSpeed",
        "test_unused": "it never calls the benchmark fixture",
    }
    both = (saved / "before.json", saved / "after.json")
    assert monte("compare", *both, "--fail-slower=20").returncode == 2


@pytest.mark.parametrize(
    ("gate", "said"),
    [
        ("--fail-slower=20", "No answer: no benchmark was timed in HEAD."),
        ("", "No benchmark was timed on both sides."),
    ],
)
def test_a_suite_that_is_all_skipped_has_no_answer(project, gate, said):
    suite = "import pytest\n@pytest.mark.skip\ndef test_work(benchmark): ..."
    commit(project, {"bench/test_it.py": suite})
    done = versus(project, f"HEAD . --suite bench {gate}")
    assert done.returncode == 2
    assert done.stdout.startswith(said)


TRACED = """
    import sys
    import clock, lib

    def test_work(benchmark):
        sys.settrace(lambda *event: clock.spend(1000))
        benchmark(lib.work)
        assert sys.gettrace()
        sys.settrace(None)
"""


def test_a_tracer_is_paused_as_under_pytest(project):
    commit(project, {"bench/test_it.py": TRACED})
    write(project, {"lib/__init__.py": LIBRARY.format(300)})
    assert ratio_of(versus(project, "HEAD . --suite bench --json")) == 3


STALLS = """
    import itertools
    import clock

    calls = itertools.count(1)

    def work():
        clock.spend(1000 if next(calls) % 600 else 1000 + {})
"""
CALIBRATED = """
    import clock, lib

    ran = []

    def test_other(benchmark):
        ran.append("other")
        benchmark(clock.spend, 1000)

    def test_work(benchmark):
        assert ran == ["other"]
        benchmark(lib.work)
"""


def pairs_in(saved):
    rows = json.loads((saved / "after.json").read_text())["benchmarks"]
    return {row["name"]: len(row["extra_info"]["runs"]) for row in rows}


def test_a_rare_stall_is_met_and_only_that_benchmark_is_timed_further(project):
    commit(
        project, {"lib/__init__.py": STALLS.format(0), "bench/test_it.py": CALIBRATED}
    )
    write(project, {"lib/__init__.py": STALLS.format(500_000)})
    done = with_defaults(project, f"{GATE} -o ../saved")
    assert done.returncode == 1
    assert re.match(r"Failed: test_work is .* in total\.", unwrapped(done.stdout))
    pairs = pairs_in(project.parent / "saved")
    assert pairs == {"test_other": 6, "test_work": 14}
    both = [project.parent / f"saved/{name}.json" for name in ("before", "after")]
    again = monte("compare", *both, "--fail-slower=20")
    assert again.stdout.split("Before:")[0] == done.stdout.split("Before:")[0]


def test_it_stops_as_soon_as_all_is_clear(project):
    done = with_defaults(project, f"{GATE} -o ../saved")
    assert done.returncode == 0
    assert done.stdout.startswith("Passed: test_work is no more than 20% slower")
    assert pairs_in(project.parent / "saved") == {"test_work": 6}


def test_a_log_says_how_long_is_left(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: now[0])
    with progress.progress("Timing", 1, in_logs=True) as advance:
        now[0] = 60
        advance(0.25)
    assert capsys.readouterr().err == "Timing: 25%, about 3 min left\n"


def test_the_answer_is_shown_even_if_it_cannot_be_saved(project, monkeypatch):
    def full(contents):
        raise UsageError("cannot write before.json: no space left on device")

    monkeypatch.setattr(files, "write_together", full)
    monkeypatch.chdir(project)
    done = monte("versus", *GATE.split(), "--runs=2", "-o", "../saved")
    assert done.stdout.startswith("Passed")
    assert "no space left" in done.stderr
    assert done.returncode == 2
