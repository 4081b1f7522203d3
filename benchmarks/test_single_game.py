"""What does one game cost when Python asks for one at a time? The R post's microbenchmark."""

import time
from functools import partial

import pytest
from card_referee import TUNED, Referee, Stopwatch

from monte.puzzle.check import sample
from monte.puzzle.workloads import OddsJudge
from monte.schema import Side
from monte.timing.visits import Entry

# One call a round, unless the clock is too coarse for a call of 200 ns, as on Windows.
ITERATIONS = max(1, round(time.get_clock_info("perf_counter").resolution / 4e-9))


@pytest.mark.only(fifths=lambda quick, backend: 0 if backend in TUNED else 5)
def test_single_game(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    """A wrapper that kept each result would cost as much as the call, so later games are tested."""
    simulator = referee.admit(backend)
    later = partial(sample, simulator, "play", 1000)
    before = referee.tested[backend, "puzzle", "play"]
    judge = OddsJudge("puzzle", 1, games_before=before, seeds=[simulator.seed], afterwards=later)
    entry = Entry(Side(backend), simulator.play, judge, bare=True)
    stopwatch("single-game", "play", entry, visits=20, rounds=50, iterations=ITERATIONS)
