"""The games that are timed, and how many of them make one timed call."""

import hashlib
import json

from monte.backends import BackendError, load_backend
from monte.cards import PACK
from monte.game import Game

GAMES = {
    "puzzle": Game("red", "blue"),
    "packs": Game(PACK, PACK),
    "long": Game(PACK, PACK, target=20),
}

CALLS_A_CHUNK = {"puzzle": 32, "packs": 128, "long": 256}
LEAST_BATCH = {"numpy": 2**10, "numpy-tuned": 2**16}  # their arrays' size; less is not full speed


def fingerprint(workload: str, method: str) -> str:
    """Equal for equal work. A benchmark that changes what it does must change its method."""
    game = GAMES[workload]
    work = [sorted(game.player), sorted(game.dealer), game.target, game.ties, method]
    return hashlib.sha256(json.dumps(work).encode()).hexdigest()[:16]


def batch(backend: str, workload: str = "puzzle") -> int:
    """Games that take about a millisecond. Never measured, so it is the same in every run."""
    try:
        chunk = load_backend(backend).chunk_games
    except BackendError:
        return 1  # the benchmark will report the cause
    return max(chunk // CALLS_A_CHUNK[workload], LEAST_BATCH.get(backend, 1))
