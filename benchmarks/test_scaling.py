"""How many games must a call play before the cost of calling stops mattering?"""

import pytest
from card_referee import Referee
from card_stopwatch import Stopwatch, running
from card_work import batch

LONGEST_CALL = 8  # seconds; only an outside backend whose chunk_games is too large gets here


def affordable(quick: bool, run: int, backend: str, games: int) -> bool:
    """Three processes in five time every size, and the others only calls of up to 40 ms or so.

    In a quick run, the three time those short calls, and the others none.
    """
    if run % 5 < 3:
        return games <= batch(backend) * (40 if quick else 1280)
    return not quick and games <= batch(backend) * 40


@pytest.mark.parametrize("games", [10**power for power in range(8)])
@pytest.mark.only(rule=affordable)
def test_scaling(stopwatch: Stopwatch, referee: Referee, backend: str, games: int) -> None:
    timed = running(backend, referee.admit(backend, "puzzle"), games)
    if games * referee.seconds_a_game[backend] > LONGEST_CALL:
        pytest.skip(f"one call would take over {LONGEST_CALL} s")
    if games <= batch(backend):
        visits, rounds = (6 if stopwatch.quick else 15), 3
    else:
        visits, rounds = (1 if games > 40 * batch(backend) else 2 if stopwatch.quick else 5), 1
    stopwatch.time(timed, "scaling", "puzzle", f"run {games}", visits=visits, rounds=rounds)
