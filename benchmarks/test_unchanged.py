"""What does the unchanged Python loop gain from @njit, Cython or another Python?"""

import time
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
from peers import OverAPipe, server

from monte.backends import python_plain, why_unavailable
from monte.backends.code_size import lines_of_code
from monte.backends.revision import revision_of

SERVER = Path(__file__).parent / "unchanged/serve.py"
WARM_UP_SECONDS = 0.5  # for a JIT such as PyPy's

pytestmark = pytest.mark.visits(weight=1)


@pytest.fixture
def simulator_class(backend, contender, once, lasting, pythons):
    """In place of the usual fixture, which knows only backends."""
    if contender in pythons:
        command = [pythons[contender].path, "-I", SERVER, python_plain.__file__]
        process = once("server", lambda: lasting.enter_context(server(command)))
        return partial(OverAPipe, process, contender)
    if reason := why_unavailable(backend):
        pytest.skip(reason)
    if contender == "numba-unchanged":
        return import_module("unchanged.numba_loop").NumbaUnchanged
    return import_module("monte.backends.cython_unchanged").PythonPlain


@pytest.fixture
def batches(contender):
    """Another Python gets so many that the trip through the pipe hardly counts."""
    games = {"numba-unchanged": 4096, "cython-unchanged": 128}.get(contender, 2048)
    return lambda workload: games if workload == "puzzle" else games // 4


@pytest.fixture
def revision(simulator, contender, pythons, once):
    classes = [python_plain.PythonPlain]
    if contender not in pythons:
        classes.append(type(simulator))
    return once("revision", lambda: revision_of(*classes))


@pytest.fixture
def lines(simulator, contender):
    """Numba needs its own copy of the loop. The others run the very same file."""
    if contender == "numba-unchanged":
        return lines_of_code(type(simulator))
    return lines_of_code(python_plain.PythonPlain)


@pytest.mark.parametrize("backend", ["numba", "cython"])
@pytest.mark.contender("{backend}-unchanged")
def test_unchanged(benchmark, simulator, backend, games, rounds, odds):
    benchmark.group = "unchanged"
    benchmark.extra_info.update(method="run unchanged", games=games)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)


@pytest.mark.contender("{python}")
def test_interpreter(benchmark, simulator, python, games, rounds, odds, once):
    def warm_up() -> None:
        warm_at = time.monotonic() + WARM_UP_SECONDS
        while time.monotonic() < warm_at:
            simulator.run(games)

    once("warm-up", warm_up)
    benchmark.group = "unchanged"
    benchmark.extra_info.update(method="run unchanged", games=games)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)
