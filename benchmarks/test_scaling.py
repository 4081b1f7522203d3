"""How many games must a call play before the cost of calling stops mattering?"""

import pytest
from card_referee import Referee, Stopwatch, playing

from monte.puzzle.workloads import batch
from monte.timing.visits import Visits

# In batches, which take about a millisecond each.
MEDIUM_CALL = 40
LONG_CALL = 1280

LONGEST_SECONDS = 8  # only an outside backend whose chunk_games is too large gets here


def fifths(quick: bool, backend: str, games: int) -> int:
    batches = games / batch(backend)
    if batches <= MEDIUM_CALL:
        return 3 if quick else 5
    if batches <= LONG_CALL and not quick:
        return 3
    return 0


def visits_for(batches: float, quick: bool) -> Visits:
    if batches <= 1:
        return Visits(count=6 if quick else 15, rounds=3)
    if batches <= MEDIUM_CALL:
        return Visits(count=2 if quick else 5, rounds=1)
    return Visits(count=1, rounds=1)


@pytest.mark.parametrize("games", [10**power for power in range(8)])
@pytest.mark.only(fifths=fifths)
def test_scaling(
    stopwatch: Stopwatch, referee: Referee, backend: str, games: int
) -> None:
    own = referee.measure_run(playing(backend, games))
    if games * referee.seconds_a_game[backend] > LONGEST_SECONDS:
        pytest.skip(f"one call would take over {LONGEST_SECONDS} s")
    visits = visits_for(games / batch(backend), referee.quick)
    stopwatch.add("scaling", f"run {games}", own, visits=visits)
