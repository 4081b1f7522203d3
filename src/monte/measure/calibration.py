"""Calibration: timing calls of growing size, until one is large enough."""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

MOST_REPEATS = 5

Clock = Callable[[], float]


class Timing(NamedTuple):
    size: int
    seconds: float


def calibrate(
    call: Callable[[int], object],
    sizes: Iterable[int],
    is_enough: Callable[[list[Timing]], bool],
    seconds_each: float = 0,
    clock: Clock = time.perf_counter,
) -> list[Timing]:
    """The timings of the sizes that were tried, in order.

    `is_enough` sees those so far, and says whether to stop.
    """
    timings = []
    for size in sizes:
        least = _least_time(call, size, seconds_each, clock)
        timings.append(Timing(size, least))
        if is_enough(timings):
            break
    return timings


def _least_time(
    call: Callable[[int], object],
    size: int,
    budget: float,
    clock: Clock,
) -> float:
    times: list[float] = []
    while len(times) < MOST_REPEATS:
        started = clock()
        call(size)
        times.append(clock() - started)
        # One call may have been disturbed, so only a far longer one goes unrepeated.
        allowed = budget
        if len(times) == 1:
            allowed = 10 * budget
        if sum(times) > allowed:
            break
    return min(times)
