"""How many games a second does each backend play, given enough of them at once?"""

from functools import partial

import pytest

from monte.timing.referee import Referee
from monte.timing.stopwatch import Entry, Stopwatch
from monte.timing.workloads import WORKLOADS, pace

REFERENCE_BLOCKS = 150  # every speed-up inherits the noise of `python`, so it gets the most


def entry(referee: Referee, backend: str, workload: str) -> Entry:
    simulator = referee.admit(backend, workload)
    games = pace(backend) if workload == "puzzle" else max(1, pace(backend) // 2)
    return Entry(backend, partial(simulator.run, games), games)


@pytest.mark.parametrize("workload", WORKLOADS)
def test_throughput(stopwatch: Stopwatch, referee: Referee, backend: str, workload: str) -> None:
    blocks = 24 if workload != "puzzle" else REFERENCE_BLOCKS if backend == "python" else 60
    timed = entry(referee, backend, workload)
    stopwatch.time(timed, f"throughput-{workload}", workload, "run", blocks)


def test_control(stopwatch: Stopwatch, referee: Referee) -> None:
    """`python` a second time. Its speed-up over itself is this run's noise floor."""
    timed = entry(referee, "python", "puzzle")
    stopwatch.time(timed, "throughput-control", "puzzle", "control", REFERENCE_BLOCKS)
