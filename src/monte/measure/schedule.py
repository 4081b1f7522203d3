"""Which test is visited next: every one often, a few rounds at a time.

Other work on a machine comes in stretches of seconds, and only ever adds time. Rounds
that are spread over the run give each test the same chance of some undisturbed moments.

A visit runs one test once. A sweep visits each test as many times as its weight.
"""

import math
import random
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

LEAST_SWEEPS = 2
MOST_SHARES = 3  # a test sits out a sweep if over so many times its fair share of time

Test = TypeVar("Test", bound=Hashable)


@dataclass(frozen=True)
class Visits:
    """How often a test is visited in one process."""

    weight: int = 1  # its visits in each sweep
    count: float | None = None  # or so many in all. 0.4 is one in two processes of five
    seconds: float = math.inf  # after which it has no more

    def in_run(self, index: int) -> int | None:
        """The number of visits in run `index`, or None if the test goes by weight.

        A fractional count adds up from run to run: 0.4 gives 1, 0, 1, 0, 0.
        """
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

    weights: dict[Test, int]  # visits in each sweep
    counts: dict[Test, int]  # visits in all, for the tests that have no weight
    seconds: float
    rng: random.Random
    deadline: float = 0.0  # a reading of `clock`
    clock: Callable[[], float] = time.monotonic
    # The seconds that each test's visits have taken, since the first sweep.
    spent: dict[Test, float] = field(default_factory=lambda: defaultdict(float))

    def __post_init__(self) -> None:
        self._began = self.clock()
        self._counted_visits = self._spread_evenly()

    @property
    def share_done(self) -> float:
        """From 0 to 1: the way through `seconds` or to `deadline`, whichever lags.

        With no tests to sweep, or no seconds to do it in, it is 1 at once.
        """
        if not self.weights or not self.seconds:
            return 1.0
        of_the_sweeps = sum(self.spent.values()) / self.seconds
        of_the_wait = 1.0
        if self.deadline > self._began:
            of_the_wait = (self.clock() - self._began) / (self.deadline - self._began)
        return min(1.0, of_the_sweeps, of_the_wait)

    @property
    def progress(self) -> float:
        """As `share_done`, but it waits for any counted visit that is overdue."""
        if not self._counted_visits:
            return self.share_done
        next_due_at, _ = self._counted_visits[0]
        return min(self.share_done, next_due_at)

    def drop(self, test: Test) -> None:
        self.weights.pop(test, None)
        self.counts.pop(test, None)

    def first_sweep(self) -> list[Test]:
        """Each test that has a weight, once and in order."""
        return list(self.weights)

    def later_visits(self) -> Iterator[Test]:
        """Yield each test to visit. Those in sweeps are timed, into `spent`."""
        sweeps = 1
        while self.weights and (sweeps < LEAST_SWEEPS or self.share_done < 1):
            sweeps += 1
            for test in self._next_sweep():
                yield from self._pop_due(self.share_done)
                if test in self.weights:  # the caller may drop a test at any yield
                    started = self.clock()
                    yield test
                    self.spent[test] += self.clock() - started
        yield from self._pop_due(share_done=1.0)

    def _next_sweep(self) -> list[Test]:
        """The next sweep's visits, shuffled, without tests far over their time."""
        seconds_in_all = sum(self.spent[test] for test in self.weights)
        fair_seconds_a_weight = seconds_in_all / sum(self.weights.values())
        sweep = []
        for test, weight in self.weights.items():
            if self.spent[test] <= MOST_SHARES * weight * fair_seconds_a_weight:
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

    def _pop_due(self, share_done: float) -> Iterator[Test]:
        """Take off and yield the counted visits that are due this far into the run."""
        while self._counted_visits:
            due_at, test = self._counted_visits[0]
            if due_at > share_done:
                return
            self._counted_visits.popleft()
            if test in self.counts:  # not dropped
                yield test
