"""The n at which a function is timed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from monte.racing.samples import Sample
from monte.system.cpu import cores_used
from monte.timing.calibration import Clock, Timing, calibrate

SIZES = [4, 20, 40] + [
    digit * 10**power for power in range(2, 7) for digit in (1, 2, 4)
]

# Seconds for one call.
SHORTEST_CALL = 0.001
LONG_CALL = 0.1
LONGEST_CALL = 3

# The share of a call's time that does not grow with n.
HIDDEN = 0.02
HIDDEN_IN_A_LONG_CALL = 0.1
STILL_FALLING = 0.25


@dataclass(frozen=True)
class CallCost:
    """A call takes about fixed + n * per_trial seconds."""

    fixed: float
    per_trial: float

    @classmethod
    def through(cls, small: Timing, large: Timing) -> "CallCost":
        growth = max(0.0, large.seconds - small.seconds)
        per_trial = growth / (large.size - small.size)
        fixed = small.seconds - per_trial * small.size
        return cls(max(0.0, fixed), per_trial)

    def at(self, n: int) -> float:
        return self.fixed + n * self.per_trial

    def fixed_share(self, n: int) -> float:
        if self.fixed:
            return self.fixed / self.at(n)
        return 0.0


@dataclass(frozen=True)
class Batch:
    n: int
    cost: CallCost
    cores: int = 1

    @property
    def still_falling(self) -> bool:
        """Whether the time a trial would be much lower at a larger n."""
        return self.cost.fixed_share(self.n) > STILL_FALLING


def choose(call: Callable[[int], object], sample: Sample, as_checked: bool) -> Batch:
    """With `as_checked`, it is the largest n of the check."""
    batch = large_enough(call)
    outputs = sample.outputs.values()
    # A result that may drift with n, as a chain's does, can be verified only there.
    has_one_size = any(len(output.means) < 2 for output in outputs)
    may_drift = has_one_size or any(output.drifts for output in outputs)
    n = sample.first.largest_n if as_checked or may_drift else batch.n
    return Batch(n, batch.cost, cores_used(partial(call, n)))


def large_enough(
    call: Callable[[int], object],
    clock: Clock = time.perf_counter,
) -> Batch:
    """The smallest that takes a millisecond, and hides the cost of calling."""
    timings = calibrate(call, SIZES, _is_large_enough, LONG_CALL, clock)
    cost = CallCost.through(timings[0], timings[-1])
    smallest = timings[0]
    is_too_long = timings[-1].seconds > LONGEST_CALL
    smallest_will_do = cost.fixed_share(smallest.size) < HIDDEN
    if is_too_long and smallest_will_do:
        return Batch(smallest.size, cost)
    return Batch(timings[-1].size, cost)


def _is_large_enough(timings: list[Timing]) -> bool:
    if len(timings) < 2:
        return False
    size, seconds = timings[-1]
    cost = CallCost.through(timings[0], timings[-1])
    fixed_share = cost.fixed_share(size)
    hidden = HIDDEN_IN_A_LONG_CALL if seconds > LONG_CALL else HIDDEN
    return seconds > LONGEST_CALL or (seconds > SHORTEST_CALL and fixed_share < hidden)
