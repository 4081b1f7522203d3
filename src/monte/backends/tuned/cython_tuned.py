"""Cython, tuned: 32 or 128 games at once in vector registers.

The loop is in cython_lockstep.pyx, which is compiled for any CPU, and again for each of
AVX2, AVX-512 and NEON. This file chooses between them at run time. Each game gets the
same draws on every path, so all give the same tally.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from monte.backends.base import batches, tally_of
from monte.backends.cython_plain import CythonPlain
from monte.backends.tuned.cython_build import CPU_RUNS
from monte.backends.tuned.strips import generators, plan_for
from monte.game import Game
from monte.system.errors import UsageError
from monte.tally import Tally

BATCH = 2**19


def _usable_kernels() -> dict[str, ModuleType]:
    """Those that were built and that this CPU runs, by their path. The best is last."""
    kernels = {"baseline": import_module("monte.backends.tuned.cython_lockstep")}
    for path, cpu_runs_it in CPU_RUNS.items():
        module = f"monte.backends.tuned.cython_lockstep_{path}"
        if cpu_runs_it and find_spec(module):
            kernels[path] = import_module(module)
    return kernels


KERNELS = _usable_kernels()


def simd_path() -> str:
    """The best path that this CPU runs, unless MONTE_SIMD names another."""
    path = os.environ.get("MONTE_SIMD") or list(KERNELS)[-1]
    if path not in KERNELS:
        raise UsageError(
            f"MONTE_SIMD must be {' or '.join(KERNELS)} here, not {path!r}"
        )
    return path


class CythonTuned(CythonPlain):
    chunk_games = 2**24
    _sources = ("lockstep.py", "strips.py", "cython_lockstep.pyx", "lanes*.h")

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.kernel = KERNELS[simd_path()]
        kind, plan = plan_for(game, self.kernel.LOOKS_UP)
        self.lockstep = self.kernel.Table(generators(self.seed), kind, plan)

    def run(self, games: int) -> Tally:
        return tally_of(self.lockstep.play_games(batches(games, BATCH)))
