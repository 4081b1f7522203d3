"""Three Deck Monte, solved exactly and simulated in Python, NumPy, Numba and Cython.

The names below are the whole public interface. The submodules are internal.
"""

from typing import TYPE_CHECKING, Any

from monte.backends import BackendError, Simulator, backend_names, load_backend
from monte.exact import Odds, solve
from monte.game import Game
from monte.simulation import simulate
from monte.tally import Tally

if TYPE_CHECKING:
    from monte.racing.api import agree, race

__version__ = "1.1.0"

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
    "solve",
]


def __getattr__(name: str) -> Any:
    """Racing is loaded when first used, so that it is no part of a simulation's start-up."""
    if name in ("agree", "race"):
        from monte.racing import api

        return getattr(api, name)
    raise AttributeError(f"module 'monte' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
