"""Three Deck Monte, solved exactly and simulated in Python, NumPy, Numba and Cython.

The names below are the whole public interface. The submodules are internal.
"""

from monte.backends import BackendError, Simulator, backend_names, load_backend
from monte.exact import Odds, solve
from monte.game import Game
from monte.simulation import simulate
from monte.tally import Tally

__version__ = "1.0.0"

__all__ = [
    "BackendError",
    "Game",
    "Odds",
    "Simulator",
    "Tally",
    "backend_names",
    "load_backend",
    "simulate",
    "solve",
]
