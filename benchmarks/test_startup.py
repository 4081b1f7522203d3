"""How long does a fresh process take to give its first result, and in how much memory?"""

import os
import secrets
from pathlib import Path

import pytest

from monte import Tally
from monte.timing.probe import play_in_fresh_process
from monte.timing.referee import Referee
from monte.timing.stopwatch import Entry, Stopwatch


def time_startup(stopwatch: Stopwatch, backend: str, note: str, rounds: int, **env: str) -> None:
    def first_result() -> Tally:
        tally, peak = play_in_fresh_process(backend, 1, secrets.randbits(64), os.environ | env)
        stopwatch.benchmark.extra_info["peak_memory"] = peak
        return tally

    method = f"startup {note}".strip()
    stopwatch.time(Entry(backend, first_result, 1, note), "startup", "puzzle", method, rounds)


def test_startup(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    referee.admit(backend, "puzzle")  # which also fills Numba's cache
    note = ""
    if backend in ("numba", "numba-tuned"):
        from monte.backends.numba_plain import play_games

        if play_games.stats.cache_path is None:
            referee.skip("warm cache", "Numba has nowhere to keep a cache; set NUMBA_CACHE_DIR")
        note = "warm cache"
    time_startup(stopwatch, backend, note, rounds=1 if stopwatch.quick else 3)


@pytest.mark.parametrize("backend", ["numba", "numba-tuned"])
def test_startup_cold(stopwatch: Stopwatch, referee: Referee, backend: str, tmp_path: Path) -> None:
    referee.admit(backend, "puzzle")
    time_startup(stopwatch, backend, "cold cache", rounds=1, NUMBA_CACHE_DIR=str(tmp_path))
