"""What is visited, and in what order: every row often, a few rounds at a time.

Other work on a machine comes in stretches of seconds, and only ever adds time. Rounds
that are spread over the run give each row the same chance of some undisturbed moments.
"""

import random
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from monte.compat.benchmark_internals import Metadata
from monte.schema import RowInfo, Verification
from monte.timing.calibration import Clock

LEAST_SWEEPS = 2


class Verifier(Protocol):
    """Tests what was timed. Either method raises ContenderError for a wrong answer."""

    def take(self, result: object) -> None: ...

    def verdict(self) -> Verification: ...


@dataclass(eq=False)
class Measurement:
    """Something to time. One round is one call."""

    info: RowInfo
    call: Callable[[], object]
    verifier: Verifier | None = None
    prepare: Callable[[], None] | None = None  # before each call, and not timed
    bare: bool = False  # so short that keeping its results would show in its time
    record: Metadata = None

    @property
    def contender(self) -> str:
        return self.info.backend

    @property
    def rounds(self) -> list[float]:
        """The seconds of each one so far."""
        if self.record is None:
            return []
        return list(self.record.stats.data)

    def note(self, **fields: object) -> None:
        """Set some fields of its info."""
        self.info = replace(self.info, **fields)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Visits:
    """How often a row is visited, and what a visit is."""

    count: int | None = None  # None for a row that is in every sweep
    weight: int = 1  # the visits of such a row in each sweep
    rounds: int = 2  # the first finds the caches cold
    iterations: int = 1  # calls in a round

    @property
    def in_a_sweep(self) -> int:
        if self.count is None:
            return self.weight
        return 0


@dataclass(eq=False)
class Benchmark:
    """One row of the report."""

    fullname: str
    group: str
    own: Measurement
    rival: Measurement | None = None  # it is visited right after its row's own
    goal: float | None = None  # the speed-up over the rival
    visits: Visits = field(default_factory=Visits)
    params: dict[str, object] | None = None

    @property
    def measurements(self) -> list[Measurement]:
        if self.rival:
            return [self.own, self.rival]
        return [self.own]

    @property
    def was_visited(self) -> bool:
        return all(measurement.rounds for measurement in self.measurements)


class Visit(NamedTuple):
    row: Benchmark
    done: float  # the share of the run that comes before it


def schedule(
    rows: Sequence[Benchmark],
    seconds: float,
    rng: random.Random,
    spare: float = 0.0,
    clock: Clock = time.perf_counter,
) -> Iterator[Visit]:
    """Yield the visits, one after another.

    Shuffled sweeps go on until they have taken `seconds`. Rows that are too long or too
    many for that have a set number of visits, spread evenly between the others. If all
    the visits would be over in less than `spare` seconds, the sweeps go on until then.
    """
    sweep = [row for row in rows for _ in range(row.visits.in_a_sweep)]
    planned = _spread_evenly(rows, rng)
    began = clock()
    spent_on_sweeps = 0.0
    sweeps = 0

    def share_done() -> float:
        if not seconds:
            return 0.0
        of_spare = 1.0
        if spare > 0:
            of_spare = (clock() - began) / spare
        return min(1.0, spent_on_sweeps / seconds, of_spare)

    while sweep and (sweeps < LEAST_SWEEPS or (seconds and share_done() < 1)):
        sweeps += 1
        for row in rng.sample(sweep, len(sweep)):
            done = share_done()
            while planned and planned[0].done <= done:
                yield Visit(planned.popleft().row, done)
            started = clock()
            yield Visit(row, done)
            spent_on_sweeps += clock() - started
    for visit in planned:
        yield Visit(visit.row, 1.0) if spent_on_sweeps else visit


def _spread_evenly(rows: Sequence[Benchmark], rng: random.Random) -> deque[Visit]:
    """Each of a row's set visits falls at random in a part of the run of its own."""
    visits = []
    for row in rows:
        parts = row.visits.count or 0
        for part in range(parts):
            when = (part + rng.random()) / parts
            visits.append(Visit(row, when))
    return deque(sorted(visits, key=lambda visit: visit.done))
