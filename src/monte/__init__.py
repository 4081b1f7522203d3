"""Three Deck Monte, solved exactly and simulated in Python, NumPy, Numba and Cython.

The names below are the whole public interface. Other submodules are internal. Each name
is loaded when first used, so that a script pays only for its own, and the command can
take a Ctrl-C at once.
"""

from importlib import import_module

TYPE_CHECKING = False  # as typing's, without the time to import that
if TYPE_CHECKING:
    from monte import testing as testing
    from monte.backends import BackendError, Simulator, backend_names, load_backend
    from monte.backends.toolkit import small_ranks, tally_of
    from monte.exact import Odds, solve
    from monte.game import Game
    from monte.racing.api import agree, race
    from monte.simulation import simulate
    from monte.tally import Tally

__version__ = "1.5.0"

__all__ = [
    "BackendError",
    "Game",
    "Odds",
    "Simulator",
    "Tally",
    "agree",
    "backend_names",
    "load_backend",
    "race",
    "simulate",
    "small_ranks",
    "solve",
    "tally_of",
]

_MODULE_OF = {
    "BackendError": "monte.backends",
    "Game": "monte.game",
    "Odds": "monte.exact",
    "Simulator": "monte.backends",
    "Tally": "monte.tally",
    "agree": "monte.racing.api",
    "backend_names": "monte.backends",
    "load_backend": "monte.backends",
    "race": "monte.racing.api",
    "simulate": "monte.simulation",
    "small_ranks": "monte.backends.toolkit",
    "solve": "monte.exact",
    "tally_of": "monte.backends.toolkit",
}


def __getattr__(name: str) -> object:
    if name == "testing":
        return import_module("monte.testing")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'monte' has no attribute {name!r}")
    module = import_module(_MODULE_OF[name])
    globals()[name] = getattr(module, name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, "testing"})
