"""The games that are timed, and how many of them make one timed call."""

import hashlib
import json
import os
from functools import cache

from monte.agreement import affordable
from monte.backends import BackendError, backend_names, blame, load_backend
from monte.cards import PACK
from monte.game import Game

WORKLOADS = {
    "puzzle": Game("red", "blue"),
    "packs": Game(PACK, PACK),
    "long": Game(PACK, PACK, target=20),
}

SLICE_SECONDS = 0.005
PACES = "_MONTE_PACES"  # how `monte bench` makes its later processes use the sizes of the first


def fingerprint(game: Game, method: str) -> str:
    """Equal for equal work. A benchmark that changes what it does must change its method."""
    work = [sorted(game.player), sorted(game.dealer), game.target, game.ties, method]
    return hashlib.sha256(json.dumps(work).encode()).hexdigest()[:16]


@cache
def pace(backend: str) -> int:
    """Puzzle games that take about one slice. Fixed for our backends, and measured for others."""
    try:
        simulator = load_backend(backend)
        if backend in backend_names():
            return simulator.chunk_games // 8
        if known := json.loads(os.environ.get(PACES, "{}")).get(backend):
            return int(known)
        with blame(backend):
            games = affordable(simulator(WORKLOADS["puzzle"], 0), "run", 30 * SLICE_SECONDS) // 30
        return 1 << games.bit_length() - 1
    except BackendError:
        return 1  # the benchmark will report the cause
