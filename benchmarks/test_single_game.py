"""What does a game cost when Python asks for one at a time, as in the R post?"""

import time
from functools import partial

import pytest
from card_referee import TUNED, Referee, Stopwatch, playing

from monte.puzzle.check_games import sample
from monte.puzzle.workloads import OddsVerifier
from monte.timing.visits import Measurement, Visits

# One call a round, unless the clock is too coarse for a call of 200 ns, as on Windows.
ITERATIONS = max(1, round(time.get_clock_info("perf_counter").resolution / 4e-9))


@pytest.mark.only(fifths=lambda quick, backend: 0 if backend in TUNED else 5)
def test_single_game(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    """To keep each result would cost as much as the call, so later games are tested."""
    simulator = referee.admit(backend)
    verifier = OddsVerifier(
        "puzzle",
        games=1,
        games_before=referee.games_tested[backend, "puzzle", "play"],
        seeds=[simulator.seed],
        afterwards=partial(sample, simulator, "play", 1000),
    )
    own = Measurement(playing(backend), simulator.play, verifier, bare=True)
    visits = Visits(count=20, rounds=50, iterations=ITERATIONS)
    stopwatch.add("single-game", "play", own, visits=visits)
