"""What does the unchanged Python loop gain from @njit, Cython or another Python?"""

import time
from functools import cache, partial
from importlib import import_module
from pathlib import Path

import pytest
from peers import OverAPipe, server

from monte import Simulator
from monte.backends import python_plain, why_unavailable
from monte.checking.timed_games import GAMES
from monte.measure.code_size import lines_of_code
from monte.measure.revision import revision_of
from monte.system.errors import blaming

SERVER = Path(__file__).parent / "unchanged/serve.py"
WARM_UP_SECONDS = 0.5  # for a JIT such as PyPy's
GAMES_OVER_A_PIPE = 2048  # so many that the trip hardly counts

pytestmark = pytest.mark.visits(weight=1)


@cache
def other_python(path, name, lasting):
    """Start it on the loop, and give its JIT time to warm up."""
    command = [path, "-I", SERVER, python_plain.__file__]
    process = lasting.enter_context(server(command))
    new_simulator = partial(OverAPipe, process, name)
    simulator = new_simulator(GAMES["puzzle"], 0)
    warm_at = time.monotonic() + WARM_UP_SECONDS
    while time.monotonic() < warm_at:
        simulator.run(GAMES_OVER_A_PIPE)
    return new_simulator


@pytest.fixture
def simulator_class(backend, contender, lasting, pythons):
    """In place of the usual fixture, which knows only backends."""
    if contender in pythons:
        with blaming(contender):
            return other_python(pythons[contender].path, contender, lasting)
    if reason := why_unavailable(backend):
        pytest.skip(reason)
    if contender == "numba-unchanged":
        return import_module("unchanged.numba_loop").NumbaUnchanged
    return import_module("monte.backends.cython_unchanged").PythonPlain


@pytest.fixture
def batches(contender):
    compiled = {"numba-unchanged": 4096, "cython-unchanged": 128}
    games = compiled.get(contender, GAMES_OVER_A_PIPE)
    return lambda workload: games if workload == "puzzle" else games // 4


@pytest.fixture
def revision(simulator, contender, pythons):
    classes = [python_plain.PythonPlain]
    if contender not in pythons:
        classes.append(type(simulator))
    return revision_of(*classes)


@pytest.fixture
def lines(simulator, contender):
    """Numba needs its own copy of the loop. The others run the very same file."""
    if contender == "numba-unchanged":
        return lines_of_code(type(simulator), interface=Simulator)
    return lines_of_code(python_plain.PythonPlain, interface=Simulator)


@pytest.mark.parametrize("backend", ["numba", "cython"])
@pytest.mark.contender("{backend}-unchanged")
def test_unchanged(benchmark, simulator, backend, games, rounds, odds):
    benchmark.group = "unchanged"
    benchmark.extra_info.update(method="run unchanged", games=games)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)


@pytest.mark.contender("{python}")
def test_interpreter(benchmark, simulator, python, games, rounds, odds):
    benchmark.group = "unchanged"
    benchmark.extra_info.update(method="run unchanged", games=games)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)
