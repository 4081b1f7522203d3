"""Three Deck Monte, solved exactly and simulated in Python, NumPy, Numba and Cython.

The names below are the whole public interface. The submodules are internal. Each name is loaded
when first used, so that a script pays only for its own, and the command can take a Ctrl-C at once.
"""

from importlib import import_module

TYPE_CHECKING = False  # as typing's, without the time to import that
if TYPE_CHECKING:
    from monte.backends import BackendError, Simulator, backend_names, load_backend
    from monte.exact import Odds, solve
    from monte.game import Game
    from monte.racing.api import agree, race
    from monte.simulation import simulate
    from monte.tally import Tally

__version__ = "1.2.0"

__all__ = ["Game", "Odds", "Tally", "simulate", "solve"]
__all__ += ["BackendError", "Simulator", "backend_names", "load_backend"]
__all__ += ["agree", "race"]

_HOMES = ("game", "tally", "backends", "simulation", "exact", "racing.api")  # lightest first


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'monte' has no attribute {name!r}")
    modules = (import_module(f"monte.{home}") for home in _HOMES)
    globals()[name] = found = next(getattr(x, name) for x in modules if hasattr(x, name))
    return found


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
