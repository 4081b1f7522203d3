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
MOST_SHARES = 3  # a test that has had more fair shares of the time sits out a sweep

Test = TypeVar("Test", bound=Hashable)


@dataclass(frozen=True)
class Visits:
    """How often a test is visited in one process."""

    weight: int = 1  # its visits in each sweep
    count: float | None = None  # or so many in all. 0.4 is one in two processes of five
    seconds: float = math.inf  # after which it has no more

    def in_run(self, index: int) -> int | None:
        """The number of visits in that run, or None if the test goes by weight."""
        if self.count is None:
            return None
        due_before = _rounded_up(self.count * index)
        due_after = _rounded_up(self.count * (index + 1))
        return due_after - due_before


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
        """From 0 to 1: the way through `seconds` or to `deadline`, whichever lags."""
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
        first_sweep = list(self.weights)
        # The caller may drop a test at any yield.
        yield from (test for test in first_sweep if test in self.weights)
        sweeps = 1
        while self.weights and (sweeps < LEAST_SWEEPS or self.share_done < 1):
            sweeps += 1
            for test in self._next_sweep():
                yield from self._pop_due(planned, self.share_done)
                if test in self.weights:
                    started = self.clock()
                    yield test
                    self.spent[test] += self.clock() - started
        yield from self._pop_due(planned, share_done=1.0)

    def _next_sweep(self) -> list[Test]:
        spent = sum(self.spent[test] for test in self.weights)
        fair_share = spent / sum(self.weights.values())
        sweep = []
        for test, weight in self.weights.items():
            if self.spent[test] <= MOST_SHARES * weight * fair_share:
                sweep += [test] * weight
        return self.rng.sample(sweep, len(sweep))

    def _spread_evenly(self) -> deque[tuple[float, Test]]:
        """The counted visits in order, as (share of the run when it is due, test).

        This is stratified sampling: one visit falls at random in each equal part.
        """
        visits = [
            ((part + self.rng.random()) / count, test)
            for test, count in self.counts.items()
            for part in range(count)
        ]
        return deque(sorted(visits, key=lambda visit: visit[0]))

    def _pop_due(
        self, planned: deque[tuple[float, Test]], share_done: float
    ) -> Iterator[Test]:
        while planned:
            due_at, test = planned[0]
            if due_at > share_done:
                return
            planned.popleft()
            if test in self.counts:  # not dropped
                yield test
