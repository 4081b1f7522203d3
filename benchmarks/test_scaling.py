"""How many games must a call play before the cost of calling stops mattering?"""

from functools import partial

import pytest

from monte.timing.referee import Referee
from monte.timing.stopwatch import Entry, Stopwatch
from monte.timing.workloads import pace


def in_reasonable_time(quick: bool, backend: str, games: int) -> bool:
    return games <= pace(backend) * (10 if quick else 320)


@pytest.mark.parametrize("games", [10**power for power in range(8)])
@pytest.mark.only(rule=in_reasonable_time)
def test_scaling(stopwatch: Stopwatch, referee: Referee, backend: str, games: int) -> None:
    timed = Entry(backend, partial(referee.admit(backend, "puzzle").run, games), games)
    blocks = 9 if games <= 10 * pace(backend) else 2
    rounds_per_block = 5 if 10 * games <= pace(backend) else 1
    stopwatch.time(timed, "scaling", "puzzle", f"run {games}", blocks, rounds_per_block)
