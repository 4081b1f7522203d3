"""The list of backends, and how one is found by name."""

import importlib
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from monte.backends.base import Simulator
from monte.system.arguments import quoted, whole_number
from monte.system.faults import Fault, blaming
from monte.tally import Tally

__all__ = ["Backend", "BackendError", "Simulator"]

Backend = str | type[Simulator]

_BUILT_IN = {
    "python": "python_plain:PythonPlain",
    "python-tuned": "python_tuned:PythonTuned",
    "numpy": "numpy_plain:NumpyPlain",
    "numpy-tuned": "numpy_tuned:NumpyTuned",
    "numba": "numba_plain:NumbaPlain",
    "numba-tuned": "numba_tuned:NumbaTuned",
    "cython": "cython_plain:CythonPlain",
    "cython-tuned": "cython_tuned:CythonTuned",
}


class BackendError(Fault):
    """A backend could not be loaded, raised, or broke the interface."""

    def __str__(self) -> str:
        return f"backend {self.who} failed: {self.cause}" if self.who else self.cause


def backend_names() -> list[str]:
    """The built-in names, whether or not each can load here."""
    return list(_BUILT_IN)


def load_backend(name: Backend) -> type[Simulator]:
    """The class of a built-in name, of "auto", or of "my_module:MyClass"."""
    name = resolve_auto(name)
    found = _import(name) if isinstance(name, str) else name
    if not (isinstance(found, type) and issubclass(found, Simulator)):
        error = BackendError if isinstance(name, str) else TypeError
        raise error(f"backend {quoted(name)} is not a subclass of monte.Simulator")
    whole_number(f"chunk_games of backend {name_of(name)}", found.chunk_games, 1)
    return found


def resolve_auto(backend: Backend) -> Backend:
    """Turn "auto" into the name of the fastest tuned backend that loads."""
    tuned = (f"{tool}-tuned" for tool in ("cython", "numba", "numpy", "python"))
    return next(x for x in tuned if not why_unavailable(x)) if backend == "auto" else backend


def why_unavailable(name: str) -> str:
    """The reason that a backend cannot load, or "" if it can."""
    try:
        load_backend(name)
    except BackendError as error:
        return str(error)
    return ""


def name_of(backend: Backend) -> str:
    return backend if isinstance(backend, str) else f"{backend.__module__}:{backend.__qualname__}"


def blame(backend: Backend) -> AbstractContextManager[None]:
    """Report whatever a backend raises under its name."""
    return blaming(name_of(backend), BackendError)


def checked_run(simulator: Simulator, games: int) -> Tally:
    return checked_tally(simulator.run(games), games, simulator.game.turns)


def checked_tally(tally: object, games: int, turns: int) -> Tally:
    if not isinstance(tally, Tally):
        raise BackendError(f"run() returned {quoted(tally)}, not a Tally")
    if len(tally.wins_by_turn) != turns:
        raise BackendError(f"run() counted {len(tally.wins_by_turn)} turns, not {turns}")
    if tally.games != games:
        raise BackendError(f"run({games}) returned {tally.games} games")
    return tally


def _import(name: str) -> object:
    module, _, attribute = name.partition(":")
    if name in _BUILT_IN:
        module, attribute = f"{__name__}.{_BUILT_IN[name]}".split(":")
    elif not (module and attribute):
        choices = f"auto, {', '.join(_BUILT_IN)} or my_module:MyClass"
        raise ValueError(f"backend must be {choices}, not {quoted(name)}")
    elif str(Path.cwd()) not in sys.path:  # it stays: the module may import more, as may workers
        sys.path.append(str(Path.cwd()))
    try:
        with blaming(name):
            return getattr(importlib.import_module(module), attribute)
    except Fault as fault:
        cause, error = fault.cause, fault.__cause__
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and missing.startswith(f"{__name__}.cython"):
            cause = "it was not compiled; install a C compiler, then reinstall three-deck-monte"
        elif missing == "numba":
            cause = "Numba is not installed; it has no release for some platforms and Pythons"
        raise BackendError(f"backend {name} cannot load: {cause}") from error
