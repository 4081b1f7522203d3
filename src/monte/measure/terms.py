"""What a suite's conftest.py tells the sweeps, and the schedule that follows."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest

from monte.measure.runs import Run
from monte.measure.schedule import Schedule, Visits
from monte.schema import Header, Machine

CALIBRATION_WEIGHT = 2  # its visits in each sweep: as many as a headline benchmark's


class CalibrationLoop:
    """Stands for that loop in the schedule, where it is visited like any test.

    It is a piece of work that never changes, so it shows how busy the machine is.
    """


Visitable = pytest.Item | CalibrationLoop


@dataclass(frozen=True)
class Terms:
    header: Header  # its failures and skips are filled in on the way
    folder: Path
    run: Run
    seed: int
    facts: Callable[[], Machine]  # asked last, after any imports
    # Both are seconds in the whole run, for a test of weight 1.
    seconds_a_test: float  # spent in the sweeps
    allowed_a_test: float = 0.0  # set-up included; what is left goes to more sweeps

    def schedule(
        self, tests: dict[pytest.Item, Visits], time_factor: float
    ) -> Schedule[Visitable]:
        """This run's order of visits. Tests without a count share time by weight."""
        weights: dict[Visitable, int] = {}
        counts: dict[Visitable, int] = {}
        for item, visits in tests.items():
            count = visits.in_run(self.run.index)
            if count is None:
                weights[item] = visits.weight
            else:
                counts[item] = count
        weight_of_tests = sum(weights.values())
        weights[CalibrationLoop()] = CALIBRATION_WEIGHT
        return Schedule(
            weights,
            counts,
            seconds=self.seconds_a_test * weight_of_tests * time_factor,
            rng=random.Random(self.seed),
            deadline=self._end_of_allowance(weight_of_tests),
        )

    def _end_of_allowance(self, weight_of_tests: int) -> float:
        """The clock's reading until which any time to spare goes to more sweeps.

        Runs share their allowance, so what one leaves over goes to the next.
        """
        seconds_allowed_a_run = self.allowed_a_test * weight_of_tests
        runs_so_far = self.run.index - self.run.first_index + 1  # with this one
        return self.run.first_began + seconds_allowed_a_run * runs_so_far
