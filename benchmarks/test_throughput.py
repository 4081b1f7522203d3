"""How many games a second does each backend play, given enough of them at once?"""

import pytest
from card_referee import Referee, Stopwatch, playing

from monte.puzzle.workloads import GAMES, LEAST_BATCH, batch
from monte.timing.visits import Visits

HEADLINE = Visits(weight=2)  # those figures get the most rounds
LONG_CALLS = Visits(rounds=1)


@pytest.mark.parametrize("workload", GAMES)
def test_throughput(
    stopwatch: Stopwatch, referee: Referee, backend: str, workload: str
) -> None:
    own = referee.measure_run(playing(backend, batch(backend, workload), workload))
    visits = Visits()
    if workload == "puzzle":
        visits = HEADLINE
    elif backend in LEAST_BATCH:
        visits = LONG_CALLS
    stopwatch.add(f"throughput-{workload}", "run", own, visits=visits)


def test_control(stopwatch: Stopwatch, referee: Referee) -> None:
    """`python` a second time. Its speed-up over itself is this run's noise floor."""
    own = referee.measure_run(playing("python", batch("python")))
    stopwatch.add("throughput-control", "control", own, visits=HEADLINE)
