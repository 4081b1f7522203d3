"""How many games a second does each backend play, given enough of them at once?"""

import pytest
from card_referee import Referee, Stopwatch

from monte.puzzle.workloads import GAMES, LEAST_BATCH, batch
from monte.schema import Side


@pytest.mark.parametrize("workload", GAMES)
def test_throughput(stopwatch: Stopwatch, referee: Referee, backend: str, workload: str) -> None:
    entry = referee.running(Side(backend, games=batch(backend, workload)), workload)
    weight = 2 if workload == "puzzle" else 1  # the headline figures get the most rounds
    rounds = 1 if workload != "puzzle" and backend in LEAST_BATCH else 2  # those calls are long
    stopwatch(f"throughput-{workload}", "run", entry, weight=weight, rounds=rounds)


def test_control(stopwatch: Stopwatch, referee: Referee) -> None:
    """`python` a second time. Its speed-up over itself is this run's noise floor."""
    entry = referee.running(Side("python", games=batch("python")))
    stopwatch("throughput-control", "control", entry, weight=2)
