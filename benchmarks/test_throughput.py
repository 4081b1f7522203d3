"""How many games a second does each backend play, given enough of them at once?"""

import pytest
from card_referee import Referee
from card_stopwatch import Stopwatch, running
from card_work import GAMES, LEAST_BATCH, batch


@pytest.mark.parametrize("workload", GAMES)
def test_throughput(stopwatch: Stopwatch, referee: Referee, backend: str, workload: str) -> None:
    timed = running(backend, referee.admit(backend, workload), batch(backend, workload))
    weight = 2 if workload == "puzzle" else 1  # the headline figures get the most rounds
    rounds = 1 if workload != "puzzle" and backend in LEAST_BATCH else 2  # those calls are long
    stopwatch.time(timed, f"throughput-{workload}", workload, "run", weight=weight, rounds=rounds)


def test_control(stopwatch: Stopwatch, referee: Referee) -> None:
    """`python` a second time. Its speed-up over itself is this run's noise floor."""
    timed = running("python", referee.admit("python", "puzzle"), batch("python"))
    stopwatch.time(timed, "throughput-control", "puzzle", "control", weight=2)
