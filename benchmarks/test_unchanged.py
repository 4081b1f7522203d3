"""What does the pure-Python loop gain with no effort: from @njit, Cython or another Python?"""

import time
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
from card_referee import Referee, Stopwatch
from peers import OverAPipe, server

from monte.backends import python_plain, why_unavailable
from monte.backends.revision import revision_of
from monte.schema import Side

VERSIONS = {  # the module, its class, and the games in one call
    "numba": ("unchanged.numba_loop", "NumbaUnchanged", 4096),
    "cython": ("monte.backends.cython_unchanged", "PythonPlain", 128),
}
PIPED_GAMES = 2048  # so many that the trip through the pipe hardly counts
WARM_UP_SECONDS = 0.5  # for a JIT such as PyPy's


@pytest.mark.parametrize("backend", VERSIONS)
def test_unchanged(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    name, (module, attribute, games) = f"{backend}-unchanged", VERSIONS[backend]
    if reason := why_unavailable(backend):
        pytest.skip(reason)
    version = getattr(import_module(module), attribute)
    referee.revisions[name] = revision_of(version, python_plain.PythonPlain)
    stopwatch("unchanged", "run unchanged", referee.running(Side(name, "", games), factory=version))


def test_interpreter(stopwatch: Stopwatch, referee: Referee, python: str) -> None:
    script = Path(__file__).parent / "unchanged/serve.py"
    command = [referee.pythons[python].path, "-I", script, python_plain.__file__]
    referee.revisions[python] = revision_of(python_plain.PythonPlain)
    factory = partial(OverAPipe, referee.lasting.enter_context(server(command)), python)
    referee.admit(python, "puzzle", factory, 256)
    entry = referee.running(Side(python, games=PIPED_GAMES), factory=factory)
    with referee.session.watching(python):
        warm = time.monotonic() + WARM_UP_SECONDS
        while time.monotonic() < warm:
            entry.call()
    stopwatch("unchanged", "run unchanged", entry, rounds=1)
