"""What do a second worker, and `simulate` itself, buy and cost on a long run?"""

from functools import partial

import pytest

import monte
from monte.timing.probe import play_in_fresh_process
from monte.timing.referee import Referee, require_right
from monte.timing.stopwatch import Entry, Stopwatch
from monte.timing.workloads import WORKLOADS, pace

pytestmark = pytest.mark.only(rule=lambda quick, backend: backend.endswith("-tuned") and not quick)


def simulated(backend: str, games: int, workers: int, note: str) -> Entry:
    call = partial(monte.simulate, WORKLOADS["puzzle"], games, backend, workers=workers)
    return Entry(backend, call, games, note)


def test_two_workers(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    threads = referee.admit(backend, "puzzle").releases_gil
    # Processes take a while to start, so their runs must be longer to count as long.
    games, blocks = (160 * pace(backend), 9) if threads else (400 * pace(backend), 3)
    one, two = simulated(backend, games, 1, "1 worker"), simulated(backend, games, 2, "2 workers")
    stopwatch.time(two, "workers", "puzzle", "simulate 2 workers", blocks, rival=one, goal=1.7)


def test_simulate_against_run(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    games = 16 * pace(backend)
    bare = Entry(backend, partial(referee.admit(backend, "puzzle").run, games), games, "run")
    timed = simulated(backend, games, 1, "simulate")
    stopwatch.time(timed, "workers", "puzzle", "simulate", 15, rival=bare, goal=0.9)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numba-tuned", "cython-tuned"])
def test_memory_does_not_grow(referee: Referee, backend: str) -> None:
    referee.admit(backend, "puzzle")
    peaks = []
    for games in (10**9, 10**10):
        tally, peak = play_in_fresh_process(backend, games, seed=1)
        require_right(tally, "puzzle", "simulate()")
        print(f"{backend}: {peak / 1e6:.1f} MB at {games:,} games")
        peaks.append(peak)
    assert peaks[1] <= 1.1 * peaks[0]
