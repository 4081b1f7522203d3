"""Which test is visited next: every one often, a few rounds at a time.

Other work on a machine comes in stretches of seconds, and only ever adds time. Rounds
that are spread over the run give each test the same chance of some undisturbed moments.
"""

import math
import random
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

LEAST_SWEEPS = 2
GREED = 3  # times its share of the sweeps' time, at which a slow test sits some out

Test = TypeVar("Test", bound=Hashable)


@dataclass(frozen=True)
class Visits:
    """How often a test is visited in one process."""

    weight: int = 1  # its visits in each sweep
    count: float | None = None  # or so many in all. 0.4 is one in two processes of five
    seconds: float = math.inf  # after which it has no more

    def in_run(self, index: int) -> int | None:
        if self.count is None:
            return None
        return _rounded_up(self.count * (index + 1)) - _rounded_up(self.count * index)


def _rounded_up(count: float) -> int:
    return math.ceil(round(count, 6))  # 0.6 * 5 must not become 4


@dataclass
class Schedule(Generic[Test]):
    """Shuffled sweeps go on until they have taken `seconds`, and `deadline` is past.

    Tests with a count are spread evenly between the others. The first sweep sets
    everything up, so its time does not count.
    """

    weights: dict[Test, int]
    counts: dict[Test, int]
    seconds: float
    rng: random.Random
    deadline: float = 0.0
    clock: Callable[[], float] = time.monotonic
    spent: dict[Test, float] = field(default_factory=lambda: defaultdict(float))

    def __post_init__(self) -> None:
        self._began = self.clock()

    @property
    def share_done(self) -> float:
        if not self.weights or not self.seconds:
            return 1.0
        of_the_sweeps = sum(self.spent.values()) / self.seconds
        of_the_wait = 1.0
        if self.deadline > self._began:
            of_the_wait = (self.clock() - self._began) / (self.deadline - self._began)
        return min(1.0, of_the_sweeps, of_the_wait)

    def drop(self, test: Test) -> None:
        self.weights.pop(test, None)
        self.counts.pop(test, None)

    def __iter__(self) -> Iterator[Test]:
        planned = self._spread_evenly()
        yield from (test for test in list(self.weights) if test in self.weights)
        sweeps = 1
        while self.weights and (sweeps < LEAST_SWEEPS or self.share_done < 1):
            sweeps += 1
            for test in self._next_sweep():
                yield from self._that_are_due(planned, self.share_done)
                if test in self.weights:
                    started = self.clock()
                    yield test
                    self.spent[test] += self.clock() - started
        yield from self._that_are_due(planned, 1.0)

    def _next_sweep(self) -> list[Test]:
        spent = sum(self.spent[test] for test in self.weights)
        fair_share = spent / sum(self.weights.values())
        sweep = []
        for test, weight in self.weights.items():
            if self.spent[test] <= GREED * weight * fair_share:
                sweep += [test] * weight
        return self.rng.sample(sweep, len(sweep))

    def _spread_evenly(self) -> deque[tuple[float, Test]]:
        """Each of a test's visits falls at random in a part of the run of its own."""
        visits = [
            ((part + self.rng.random()) / count, test)
            for test, count in self.counts.items()
            for part in range(count)
        ]
        return deque(sorted(visits, key=lambda visit: visit[0]))

    def _that_are_due(
        self, planned: deque[tuple[float, Test]], done: float
    ) -> Iterator[Test]:
        while planned and planned[0][0] <= done:
            _, test = planned.popleft()
            if test in self.counts:
                yield test
