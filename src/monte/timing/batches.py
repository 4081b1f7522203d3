"""What calls of growing size cost, for whoever has to choose a size."""

import time
from collections.abc import Callable, Iterable, Iterator


def costs(
    call: Callable[[int], object],
    sizes: Iterable[int],
    seconds: float,
    clock: Callable[[], float] = time.perf_counter,
) -> Iterator[tuple[int, float]]:
    """Each size with its undisturbed time: the least of up to five calls, in about `seconds`.

    One call may have been disturbed, so only a far longer one goes without a second.
    """
    for size in sizes:
        times: list[float] = []
        while len(times) < 5 and sum(times) <= (10 if len(times) < 2 else 1) * seconds:
            started = clock()
            call(size)
            times.append(clock() - started)
        yield size, min(times)
