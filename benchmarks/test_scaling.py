"""How many games must a call play before the cost of calling stops mattering?"""

import pytest
from card_referee import Referee, Stopwatch

from monte.puzzle.workloads import batch
from monte.schema import Side

LONGEST_CALL = 8  # seconds; only an outside backend whose chunk_games is too large gets here


def fifths(quick: bool, backend: str, games: int) -> int:
    if games <= 40 * batch(backend):  # calls of up to 40 ms or so
        return 3 if quick else 5
    return 3 if games <= 1280 * batch(backend) and not quick else 0


@pytest.mark.parametrize("games", [10**power for power in range(8)])
@pytest.mark.only(fifths=fifths)
def test_scaling(stopwatch: Stopwatch, referee: Referee, backend: str, games: int) -> None:
    entry = referee.running(Side(backend, games=games))
    if games * referee.seconds_a_game[backend] > LONGEST_CALL:
        pytest.skip(f"one call would take over {LONGEST_CALL} s")
    if games <= batch(backend):
        visits, rounds = (6 if referee.quick else 15), 3
    else:
        visits, rounds = (1 if games > 40 * batch(backend) else 2 if referee.quick else 5), 1
    stopwatch("scaling", f"run {games}", entry, visits=visits, rounds=rounds)
