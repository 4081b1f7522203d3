"""Calling a user's `f(n, seed)` for a while, and keeping what the tests need."""

import math
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from monte.system.arguments import quoted
from monte.system.faults import Fault
from monte.timing.batches import costs

Function = Callable[[int, int], object]
Floats = NDArray[np.float64]

# Each divides the next, so small batches can be grouped to stand for a large one. All are
# multiples of four, for functions that draw in pairs, and none is a round number in binary.
SIZES = (4, 20, 200, 2000, 20_000, 200_000)
ENOUGH_BATCHES = 100  # of the largest size; fewer, and their spread says little
MOST_SMALL_BATCHES = 5000
ENOUGH_TRIALS = 4_000_000  # after which a function makes way for slower ones
KEPT_OUTCOMES = 1_000_000
REPEATS = 5


@dataclass(frozen=True)
class Sample:
    means: dict[int, Floats]  # of each batch, by its size
    outcomes: Floats = field(default_factory=lambda: np.empty(0))  # the first ones, if returned
    reordered: bool = False  # whether two batches of one size had different outcomes

    @property
    def trials(self) -> int:
        return sum(size * len(means) for size, means in self.means.items())


def seeds(seed: int) -> Iterator[int]:
    """Below 2**32, which every library takes, and never the same one twice."""
    rng, used = random.Random(seed), set()
    while True:
        if (new := rng.getrandbits(32)) not in used:
            used.add(new)
            yield new


def read_result(result: Any, n: int) -> tuple[float, Floats | None]:
    """The mean of what a function returned, and the outcomes if it gave them."""
    try:
        values = np.asarray(result)
        if result is None or values.dtype.kind not in "biufO":
            raise TypeError
        values = values.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        raise Fault(
            f"it returned {quoted(result)}, not a sequence of n numbers or their mean"
        ) from None
    if values.ndim > 1:
        raise Fault(f"wrong length: for n={n} it returned shape {values.shape}, not ({n},)")
    if values.ndim and len(values) != n:
        raise Fault(f"wrong length: for n={n} it returned {len(values):,} outcomes")
    if not np.abs(values).max() < 1e100:
        odd = "NaN" if np.isnan(values).any() else "infinity, or a number above 1e100"
        raise Fault(f"it returned {odd} (with n={n})")
    return float(values.mean()), values if values.ndim else None


def draw(
    function: Function,
    seed: int,
    seconds: float,
    fair_share: float,
    clock: Callable[[], float] = time.perf_counter,
    progress: Callable[[float, int], object] = lambda share, trials: None,
) -> Sample:
    """Batches of several sizes, each with its own seed. Raises a Fault for a broken contract."""
    supply, started, trials = seeds(seed), clock(), 0

    def call(n: int, its_seed: int) -> tuple[float, Floats | None, float]:
        before = clock()
        progress(min(1.0, (before - started) / seconds), trials)
        mean, outcomes = read_result(function(n, its_seed), n)
        return mean, outcomes, clock() - before

    sizes = _sizes(costs(lambda n: call(n, next(supply)), SIZES, seconds / 200, clock), seconds)
    largest = sizes[-1]
    means: dict[int, list[float]] = {size: [] for size in sizes}
    spent, kept = dict.fromkeys(sizes, 0.0), []
    first_seeds: list[int] = []
    room, digests = 0, set()
    while len(means[largest]) < 3 or (
        clock() - started < (fair_share if trials >= ENOUGH_TRIALS else seconds)
    ):
        wanting = (n for n in sizes if n == largest or len(means[n]) < MOST_SMALL_BATCHES)
        n, its_seed = min(wanting, key=spent.__getitem__), next(supply)
        mean, outcomes, took = call(n, its_seed)
        means[n].append(mean)
        spent[n], trials = spent[n] + took, trials + n
        if outcomes is not None and room < KEPT_OUTCOMES:
            kept.append(outcomes)
            digests.add(hash(outcomes.tobytes()))
            room += n
        if n == largest and len(first_seeds) < REPEATS:
            first_seeds.append(its_seed)

    repeats = max(1, len(means[largest]) // 10)
    for its_seed, mean in zip(first_seeds[:repeats], means[largest], strict=False):
        again = call(largest, its_seed)[0]
        if not math.isclose(
            mean, again, rel_tol=1e-6, abs_tol=1e-12 * max(map(abs, means[largest]))
        ):
            raise Fault(
                f"the seed is unused: seed {its_seed} gave a mean of {mean:.7g}, then {again:.7g}. "
                "Make the generator from it (Numba's must be seeded inside the jitted function)"
            )
    arrays = {size: np.array(each) for size, each in means.items() if each}
    return Sample(arrays, np.concatenate([np.empty(0), *kept]), len(digests) > len(arrays))


def _sizes(timed: Iterator[tuple[int, float]], seconds: float) -> list[int]:
    """Up to the largest that leaves time for enough batches, or that costs little more a call."""
    sizes: list[int] = []
    last = next(timed)[1]
    while last <= seconds / 50 and (found := next(timed, None)):
        if found[1] > max(seconds / ENOUGH_BATCHES / 2.5, 2 * last):
            break
        sizes, last = [*sizes, found[0]], found[1]
    return sizes or [SIZES[0]]
