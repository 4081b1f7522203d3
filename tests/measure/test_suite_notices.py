"""What the suite says of compiling, skips and a busy machine."""

import shlex

import pytest
from card_suite import suite
from running import (
    unwrapped,
)

pytestmark = pytest.mark.heavy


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
