"""What does one game cost when Python asks for one at a time? The R post's microbenchmark."""

import time
from functools import partial

import pytest
from card_referee import Referee
from card_stopwatch import Stopwatch, Timed
from card_work import TUNED

from monte.checking.backends import sample
from monte.schema import Side


def calls_a_round(tick: float) -> int:
    """One, unless the clock is too coarse for a call of 200 ns, as on Windows."""
    return max(1, round(tick / 4e-9))


@pytest.mark.only(rule=lambda quick, run, backend: backend not in TUNED)
def test_single_game(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    """A wrapper that kept each result would cost as much as the call, so later games are tested."""
    simulator = referee.admit(backend, "puzzle")
    later = partial(sample, simulator, "play", 1000)
    timed = Timed(Side(backend), simulator.play, [simulator.seed], afterwards=later)
    iterations = calls_a_round(time.get_clock_info("perf_counter").resolution)
    stopwatch.time(
        timed, "single-game", "puzzle", "play", visits=20, rounds=50, iterations=iterations
    )
