"""What does the unchanged Python loop gain from @njit, Cython or another Python?"""

import time
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pytest
from card_referee import Referee, Stopwatch, playing
from peers import OverAPipe, server

from monte.backends import python_plain, why_unavailable
from monte.backends.revision import revision_of
from monte.timing.visits import Visits


class Version(NamedTuple):
    module: str
    simulator: str
    games: int  # in one call


VERSIONS = {
    "numba": Version("unchanged.numba_loop", "NumbaUnchanged", 4096),
    "cython": Version("monte.backends.cython_unchanged", "PythonPlain", 128),
}
SERVER = Path(__file__).parent / "unchanged/serve.py"
PIPED_GAMES = 2048  # so many that the trip through the pipe hardly counts
WARM_UP_SECONDS = 0.5  # for a JIT such as PyPy's


@pytest.mark.parametrize("backend", VERSIONS)
def test_unchanged(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    if reason := why_unavailable(backend):
        pytest.skip(reason)
    name = f"{backend}-unchanged"
    version = VERSIONS[backend]
    factory = getattr(import_module(version.module), version.simulator)
    referee.revisions[name] = revision_of(factory, python_plain.PythonPlain)
    own = referee.measure_run(playing(name, version.games), factory)
    stopwatch.add("unchanged", "run unchanged", own)


def test_interpreter(stopwatch: Stopwatch, referee: Referee, python: str) -> None:
    command = [referee.pythons[python].path, "-I", SERVER, python_plain.__file__]
    process = referee.lasting.enter_context(server(command))
    factory = partial(OverAPipe, process, python)
    referee.revisions[python] = revision_of(python_plain.PythonPlain)
    referee.admit(python, factory=factory, games=256)
    own = referee.measure_run(playing(python, PIPED_GAMES), factory)
    with referee.session.watching(python):
        warm_at = time.monotonic() + WARM_UP_SECONDS
        while time.monotonic() < warm_at:
            own.call()
    stopwatch.add("unchanged", "run unchanged", own, visits=Visits(rounds=1))
