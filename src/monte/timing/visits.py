"""The order of visits: every row again and again through the whole run, a few rounds at a time.

Other work on a machine comes in stretches of seconds, and only ever adds time. Rounds that are
spread over the run give each row the same chance of some undisturbed moments.
"""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from monte.timing.session import Benchmark

LEAST_SWEEPS = 2


def schedule(
    rows: Sequence["Benchmark"],
    seconds: float,
    rng: random.Random,
    spare: float = 0.0,
    clock: Callable[[], float] = time.perf_counter,
) -> Iterator[tuple["Benchmark", float]]:
    """Yield each row to visit, with the share of the run that is done.

    Shuffled sweeps go on until they have taken `seconds`. Rows that are too long or too many for
    that have a set number of visits, which are spread evenly between the others. If all the
    visits together would be over in less than `spare` seconds, the sweeps go on until then.
    """
    sweep = [row for row in rows if row.visits is None for _ in range(row.weight)]
    planned = [
        ((visit + rng.random()) / row.visits, row)
        for row in rows
        if row.visits
        for visit in range(row.visits)
    ]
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
