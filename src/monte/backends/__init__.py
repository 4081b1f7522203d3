"""The list of backends, and how one is found by name."""

import importlib
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from monte.backends.base import Simulator
from monte.system.arguments import quoted, whole_number
from monte.system.errors import ContenderError, UsageError, blaming
from monte.tally import Tally

__all__ = ["Backend", "BackendError", "Simulator"]

Backend = str | type[Simulator]

_BUILT_IN = {
    "python": "python_plain:PythonPlain",
    "python-tuned": "tuned.python_tuned:PythonTuned",
    "numpy": "numpy_plain:NumpyPlain",
    "numpy-tuned": "tuned.numpy_tuned:NumpyTuned",
    "numba": "numba_plain:NumbaPlain",
    "numba-tuned": "tuned.numba_tuned:NumbaTuned",
    "cython": "cython_plain:CythonPlain",
    "cython-tuned": "tuned.cython_tuned:CythonTuned",
}


_FASTEST_FIRST = ("cython-tuned", "numba-tuned", "numpy-tuned", "python-tuned")


class BackendError(ContenderError):
    """A backend could not be loaded, raised, or broke the interface."""

    def __str__(self) -> str:
        if self.who:
            return f"backend {self.who} failed: {self.cause}"
        return self.cause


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
    if backend != "auto":
        return backend
    return next(name for name in _FASTEST_FIRST if not why_unavailable(name))


def why_unavailable(name: str) -> str:
    """The reason that a backend cannot load, or "" if it can."""
    try:
        load_backend(name)
    except BackendError as error:
        return str(error)
    return ""


def name_of(backend: Backend) -> str:
    if isinstance(backend, str):
        return backend
    return f"{backend.__module__}:{backend.__qualname__}"


def blame(backend: Backend) -> AbstractContextManager[None]:
    """Report whatever a backend raises under its name."""
    return blaming(name_of(backend), BackendError)


def checked_run(simulator: Simulator, games: int) -> Tally:
    return checked_tally(simulator.run(games), games, simulator.game.turns)


def checked_tally(tally: object, games: int, turns: int) -> Tally:
    if not isinstance(tally, Tally):
        raise BackendError(f"run() returned {quoted(tally)}, not a Tally")
    if len(tally.wins_by_turn) != turns:
        raise BackendError(
            f"run() counted {len(tally.wins_by_turn)} turns, not {turns}"
        )
    if tally.games != games:
        raise BackendError(f"run({games}) returned {tally.games} games")
    return tally


def _import(name: str) -> object:
    path = name
    if name in _BUILT_IN:
        path = f"{__name__}.{_BUILT_IN[name]}"
    module, _, attribute = path.partition(":")
    if not (module and attribute):
        choices = f"auto, {', '.join(_BUILT_IN)} or my_module:MyClass"
        raise UsageError(f"backend must be {choices}, not {quoted(name)}")
    if name not in _BUILT_IN and str(Path.cwd()) not in sys.path:
        # It stays there, since the module may import more, and so may workers.
        sys.path.append(str(Path.cwd()))
    try:
        with blaming(name):
            return getattr(importlib.import_module(module), attribute)
    except ContenderError as error:
        original = error.__cause__
        cause = _what_is_missing(original) or error.cause
        raise BackendError(f"backend {name} cannot load: {cause}") from original


def _what_is_missing(error: BaseException | None) -> str:
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return ""
    if error.name.startswith((f"{__name__}.cython", f"{__name__}.tuned.cython")):
        return (
            "it was not compiled; install a C compiler, then reinstall three-deck-monte"
        )
    if error.name == "numba":
        return (
            "Numba is not installed; it has no release for some platforms and Pythons"
        )
    return ""
