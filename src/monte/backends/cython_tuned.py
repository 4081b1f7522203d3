"""Cython, tuned: 32 or 128 games at once in vector registers. The loop is in cython_lockstep.pyx.

That file is compiled for any CPU, and again for each of AVX2, AVX-512 and NEON. This one chooses
between them at run time. Each game gets the same draws on every path, so all give the same tally.
"""

import os
from importlib import import_module
from importlib.util import find_spec

import numpy as np

from monte.backends.base import batches, tally_of
from monte.backends.cython_build import CPU_RUNS
from monte.backends.cython_plain import CythonPlain
from monte.backends.strips import generators, plan_for
from monte.game import Game
from monte.tally import Tally

BATCH = 2**19

KERNELS = {"baseline": import_module("monte.backends.cython_lockstep")}
for _path, _runs in CPU_RUNS.items():
    if _runs and find_spec(_module := f"monte.backends.cython_lockstep_{_path}"):
        KERNELS[_path] = import_module(_module)


def simd_path() -> str:
    """The best path that this CPU runs, unless MONTE_SIMD names another."""
    path = os.environ.get("MONTE_SIMD") or list(KERNELS)[-1]
    if path not in KERNELS:
        raise ValueError(f"MONTE_SIMD must be {' or '.join(KERNELS)} here, not {path!r}")
    return path


class CythonTuned(CythonPlain):
    chunk_games = 2**24
    _sources = ("lockstep.py", "strips.py", "cython_lockstep.pyx", "lanes*.h")

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.kernel = KERNELS[simd_path()]
        self.state = generators(self.seed)
        self.kind, self.plan = plan_for(game, self.kernel.LOOKS_UP)

    def run(self, games: int) -> Tally:
        counts = np.zeros(2 * self.game.turns + 1, np.int64)
        for batch in batches(games, BATCH):
            self.kernel.play_games(self.kind, self.state, *self.plan, batch, counts)
        return tally_of(counts.tolist())
