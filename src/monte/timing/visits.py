"""The order of visits: every row again and again through the whole run, a few rounds at a time.

Other work on a machine comes in stretches of seconds, and only ever adds time. Rounds that are
spread over the run give each row the same chance of some undisturbed moments.
"""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

LEAST_SWEEPS = 2


class Visited(Protocol):
    @property
    def visits(self) -> int | None: ...  # None for a row that is in every sweep

    @property
    def weight(self) -> int: ...  # its visits in a sweep


Row = TypeVar("Row", bound=Visited)


def schedule(
    rows: Sequence[Row],
    seconds: float,
    rng: random.Random,
    clock: Callable[[], float] = time.perf_counter,
) -> Iterator[tuple[Row, float]]:
    """Yield each row to visit, with the share of the run that is done.

    Shuffled sweeps go on until they have taken `seconds`. Rows that are too long or too many for
    that have a set number of visits, which are spread evenly between the others.
    """
    sweep = [row for row in rows if row.visits is None for _ in range(row.weight)]
    planned = [
        ((visit + rng.random()) / row.visits, row)
        for row in rows
        if row.visits
        for visit in range(row.visits)
    ]
    planned.sort(key=lambda plan: -plan[0])
    spent, sweeps = 0.0, 0
    while sweep and (spent < seconds or sweeps < LEAST_SWEEPS):
        sweeps += 1
        for row in rng.sample(sweep, len(sweep)):
            done = min(1.0, spent / seconds) if seconds else 0.0
            while planned and planned[-1][0] <= done:
                yield planned.pop()[1], done
            started = clock()
            yield row, done
            spent += clock() - started
    for due, row in reversed(planned):
        yield row, 1.0 if spent else due
