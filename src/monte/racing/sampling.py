"""Calling a user's function for a while, and keeping what the tests need of each call."""

import os
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from monte.racing.contenders import Contender
from monte.system import fresh
from monte.system.arguments import quoted
from monte.system.faults import Fault, fault_of
from monte.system.watch import cpu_seconds
from monte.timing.batches import costs

Floats = NDArray[np.float64]

# Each divides the next, so small calls can be grouped to stand for a large one. All are
# multiples of four, for functions that draw in pairs, and none is a round number in binary.
SIZES = (4, 20, 200, 2000, 20_000, 200_000)
ENOUGH_CALLS = 100  # of the largest size; fewer, and their spread says little
MOST_SMALL_CALLS = 5000
ENOUGH_TRIALS = 4_000_000  # after which a function makes way for slower ones
KEPT_OUTCOMES = 400_000  # of each size
MAX_OUTPUTS = 32


@dataclass
class Output:
    """One of the things that a function returns. Each list has an entry for each call of a size."""

    means: dict[int, Any] = field(default_factory=lambda: defaultdict(list))
    outcomes: dict[int, Any] = field(default_factory=lambda: defaultdict(list))  # the first, if any


@dataclass
class Sample:
    outputs: dict[str, Output] = field(default_factory=dict)
    repeats: bool = True  # for one seed
    tuples_are_outcomes: bool = False

    def read(self, result: Any, n: int) -> dict[str, Floats]:
        """Each output of a result, by name: one number, or n outcomes."""
        if isinstance(result, Mapping):
            found = {str(key): _numbers(x) for key, x in result.items()}
        elif isinstance(result, tuple) and not self.tuples_are_outcomes:
            found = {str(place): _numbers(x) for place, x in enumerate(result, 1)}
        else:
            values = _numbers(result)
            columns = values.T if values.ndim == 2 and len(values) == n else [values]
            found = {str(place): x for place, x in enumerate(columns, 1)}
        for values in found.values():
            if values.shape not in ((), (n,)):
                raise Fault(f"wrong length: for n={n} it returned shape {values.shape}")
            if not np.abs(values).max() < 1e100:
                odd = "NaN" if np.isnan(values).any() else "infinity, or a number above 1e100"
                raise Fault(f"it returned {odd} (with n={n})")
        if not 1 <= len(found) <= MAX_OUTPUTS or found.keys() != (self.outputs or found).keys():
            raise Fault(f"for n={n} it returned {len(found)} outputs; 1 to 32 must stay the same")
        return found

    def add(self, result: Any, n: int) -> None:
        for name, values in self.read(result, n).items():
            output = self.outputs.setdefault(name, Output())
            output.means[n].append(values.mean())
            if values.ndim and n * len(output.outcomes[n]) * len(self.outputs) < KEPT_OUTCOMES:
                output.outcomes[n].append(values)


def _numbers(result: Any) -> Floats:
    try:
        values = np.asarray(result)
        if result is None or values.dtype.kind not in "biufO":
            raise TypeError
        return values.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        raise Fault(f"it returned {quoted(result)}, not a number or n of them") from None


def seeds(seed: int) -> Iterator[int]:
    """Below 2**32, which every library takes, and never the same one twice."""
    rng, used = random.Random(seed), set()
    while True:
        if (new := rng.getrandbits(32)) not in used:
            used.add(new)
            yield new


def draw_beside_others(who: Contender, seed: int, seconds: float, share: float) -> Sample | str:
    """Or why it cannot be loaded. No function may take over one core's time from the others."""
    looked, used = 0.0, 0.0

    def between_calls(done: float) -> None:
        nonlocal looked, used
        if (gap := time.monotonic() - looked) > 0.1:
            fresh.pulse(done=done)
            before, used = used, sum(cpu_seconds(os.getpid()).values())
            time.sleep(max(0.0, used - before - 1.2 * gap))
            looked = time.monotonic()

    fresh.pulse(who.name)
    try:
        call = who.call.of(who.function())
    except Exception as error:
        return fault_of(error).cause
    return draw(call, seed, seconds, share, progress=between_calls)


def draw(
    function: Callable[[int, int], Any],
    seed: int,
    seconds: float,
    fair_share: float,
    clock: Callable[[], float] = time.perf_counter,
    progress: fresh.Progress = lambda share: None,
) -> Sample:
    """Calls of several sizes, each with its own seed. The first, which may compile, is free."""
    supply, sample, trials = seeds(seed), Sample(), 0
    if isinstance(first := function(SIZES[0], next(supply)), tuple) and len(first) == SIZES[0]:
        sample.tuples_are_outcomes = len(function(8, next(supply))) == 8
    sample.add(first, SIZES[0])
    progress(0.0)
    started = clock()

    def call(n: int) -> None:
        nonlocal trials
        sample.add(function(n, next(supply)), n)
        trials += n

    *small, largest = sizes = _sizes(costs(call, SIZES, seconds / 200, clock), seconds)
    if clock() - started < seconds / 4:
        twice = (sample.read(function(largest, 1), largest) for _ in range(2))
        once, again = (np.hstack([*outputs.values()]) for outputs in twice)
        sample.repeats = np.allclose(once, again, 1e-6, 1e-12 * np.abs(once).max())
    spent, counts = dict.fromkeys(sizes, 0.0), next(iter(sample.outputs.values())).means
    while (now := clock()) - started < (fair_share if trials >= ENOUGH_TRIALS else seconds):
        wanted = [largest, *(n for n in small if len(counts[n]) < MOST_SMALL_CALLS)]
        call(n := min(wanted, key=spent.__getitem__))
        # The two largest get most of the time, since a slower function may share only one.
        spent[n] += (clock() - now) / (5 if n in sizes[-2:] else 1)
        progress(min(1.0, (now - started) / seconds))
    for output in sample.outputs.values():
        output.means = {n: np.array(output.means[n]) for n in sizes}
        output.outcomes = {n: np.array(x) for n, x in output.outcomes.items() if n in sizes}
    return sample


def _sizes(timed: Iterator[tuple[int, float]], seconds: float) -> list[int]:
    """Up to the largest that leaves time for enough calls, or that costs little more a call."""
    sizes, last = [SIZES[0]], next(timed)[1]
    while last <= seconds / 50 and (found := next(timed, None)):
        if found[1] > max(seconds / ENOUGH_CALLS / 2.5, 2 * last):
            break
        sizes, last = [*sizes, found[0]], found[1]
    return sizes
