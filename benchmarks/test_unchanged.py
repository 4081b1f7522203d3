"""What does the pure-Python loop gain with no effort: from @njit, Cython or another Python?"""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
from card_referee import Referee
from card_stopwatch import Stopwatch, running
from peers import OverAPipe

from monte.backends import python_plain, why_unavailable
from monte.backends.revision import revision_of
from monte.timing.interpreters import Interpreter
from monte.timing.plugin import failing_the_test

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
    simulator = referee.admit(name, "puzzle", version, games)
    stopwatch.time(running(name, simulator, games), "unchanged", "puzzle", "run unchanged")


@pytest.fixture(scope="session")
def servers() -> Iterator[ExitStack]:
    with ExitStack() as stack:
        yield stack


def test_interpreter(
    stopwatch: Stopwatch,
    referee: Referee,
    servers: ExitStack,
    python: str,
    pythons: dict[str, Interpreter],
) -> None:
    script, pipe = Path(__file__).parent / "unchanged/serve.py", subprocess.PIPE
    command = [pythons[python].path, "-I", script, python_plain.__file__]
    server = servers.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))
    referee.revisions[python] = revision_of(python_plain.PythonPlain)
    simulator = referee.admit(python, "puzzle", partial(OverAPipe, server, python), 256)
    with failing_the_test(), referee.session.watching(python):
        warm = time.monotonic() + WARM_UP_SECONDS
        while time.monotonic() < warm:
            simulator.run(PIPED_GAMES)
    timed = running(python, simulator, PIPED_GAMES)
    stopwatch.time(timed, "unchanged", "puzzle", "run unchanged", rounds=1)
