"""What is visited, and in what order: every row again and again, a few rounds at a time.

Other work on a machine comes in stretches of seconds, and only ever adds time. Rounds that are
spread over the run give each row the same chance of some undisturbed moments.
"""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from monte.schema import Side, Verification

LEAST_SWEEPS = 2


class Judge(Protocol):
    """Tests what was timed. Either method raises a Fault for a wrong answer."""

    def take(self, result: Any) -> None: ...

    def verdict(self) -> Verification: ...


@dataclass(eq=False)
class Entry:
    """Something to time. One round is one call."""

    side: Side
    call: Callable[[], object]
    judge: Judge | None = None
    bare: bool = False  # so short that keeping its results would show in its time
    record: Any = None  # pytest-benchmark's, with the rounds so far


@dataclass(eq=False)
class Benchmark:
    """One row of the report."""

    fullname: str
    group: str
    entries: list[Entry]  # a second is its rival, and is visited right after it
    info: dict[str, Any] = field(default_factory=dict)  # more fields of its RowInfo
    params: dict[str, Any] | None = None
    goal: float | None = None  # its speed-up over the rival
    rounds: int = 2  # a visit; the first finds the caches cold
    iterations: int = 1  # a round
    visits: int | None = None  # None for a row that is in every sweep
    weight: int = 1  # its visits in a sweep


def schedule(
    rows: Sequence[Benchmark],
    seconds: float,
    rng: random.Random,
    spare: float = 0.0,
    clock: Callable[[], float] = time.perf_counter,
) -> Iterator[tuple[Benchmark, float]]:
    """Yield each row to visit, with the share of the run that is done.

    Shuffled sweeps go on until they have taken `seconds`. Rows that are too long or too many for
    that have a set number of visits, which are spread evenly between the others. If all the
    visits together would be over in less than `spare` seconds, the sweeps go on until then.
    """
    sweep = [row for row in rows if row.visits is None for _ in range(row.weight)]
    counted = [(row, row.visits) for row in rows if row.visits]
    planned = [((visit + rng.random()) / n, row) for row, n in counted for visit in range(n)]
    planned.sort(key=lambda plan: -plan[0])
    spent, sweeps, began = 0.0, 0, clock()

    def share_done() -> float:
        of_spare = (clock() - began) / spare if spare > 0 else 1.0
        return min(1.0, spent / seconds, of_spare) if seconds else 0.0

    while sweep and (sweeps < LEAST_SWEEPS or (seconds and share_done() < 1)):
        sweeps += 1
        for row in rng.sample(sweep, len(sweep)):
            done = share_done()
            while planned and planned[-1][0] <= done:
                yield planned.pop()[1], done
            started = clock()
            yield row, done
            spent += clock() - started
    for due, row in reversed(planned):
        yield row, 1.0 if spent else due
