"""Drawing a sample: calls of several sizes, for so many seconds or so many trials.

A call of a user's function runs n trials, and n is its size. Each thing that it returns
is an output, which is either one number or an outcome for each trial.
"""

import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from monte.racing.checking.samples import OutputSample, Sample
from monte.racing.functions.calling import SMALLEST
from monte.racing.functions.lineup import Seeded
from monte.racing.functions.results_of_calls import ResultReader
from monte.stats.counts import Floats
from monte.system import isolation

# Each divides the next, so small calls can be grouped to stand for a large one. All are
# multiples of four, for functions that draw in pairs, and none is round in binary.
SIZES = (SMALLEST, 20, 200, 2000, 20_000, 200_000)
KEPT_OUTCOMES = 400_000  # of each size

# When drawing for a time:
CALLS_THAT_FIT = 250  # a size is cheap enough if the budget holds so many of its calls
PROBE_SHARE = 1 / 200  # of the budget, spent on each size to learn what it costs
MOST_REPEATS = 5
LEAST_CALLS = 10  # of each size, before any size gets more
MOST_SMALL_CALLS = 5000
# The two largest sizes get so many times as long as the others. Two, because a slower
# function may share only one of them.
LARGE_WEIGHT = 5
ESTIMATOR_WEIGHT = 20  # of an estimator's largest size, where its variance is taken
ENOUGH_TRIALS = 4_000_000  # after which a function makes way for slower ones

# When drawing a number of trials:
LARGEST_SHARE = 1 / 50  # of them, in one call
SMALL_CALLS = 100  # of each smaller size, if they fit
SMALLEST_CALLS = 400  # these cost few trials, and best show a count that is off by one
SMALL_SHARE = 1 / 5  # of the trials, at most, for each smaller size
TRIALS_FOR_PROBES = 20  # at most, for the calls that learn how the function behaves

Clock = Callable[[], float]


def seeds(seed: int) -> Iterator[int]:
    """Endless seeds, all different, and below 2**31 so that each fits a C int."""
    rng = random.Random(seed)
    used = set()
    while True:
        candidate = rng.getrandbits(31)
        if candidate not in used:
            used.add(candidate)
            yield candidate


class _Recorder:
    """Calls a function, each time with a new seed, and keeps what it returns."""

    def __init__(self, function: Seeded, seed: int) -> None:
        self.calls: Counter[int] = Counter()  # by n
        self.trials = 0
        self._function = function
        self._seeds = seeds(seed)
        self._reader = ResultReader()
        # By output, and then by n.
        self._means: dict[str, dict[int, list[float]]] = defaultdict(dict)
        self._outcomes: dict[str, dict[int, list[Floats]]] = defaultdict(dict)
        self._make_first_call()

    def call(self, n: int) -> None:
        result = self._function(n, next(self._seeds))
        self._keep(result, n)

    def repeats(self, n: int) -> bool:
        """Whether two calls with the same seed give the same result, up to rounding."""
        once = self._with_a_fixed_seed(n)
        again = self._with_a_fixed_seed(n)
        noise = 1e-12 * np.abs(once).max()
        return bool(np.allclose(once, again, rtol=1e-6, atol=noise))

    def sample(self, sizes: list[int], repeats: bool) -> Sample:
        """What was kept of the calls of these sizes, as arrays."""
        outputs = {}
        for name, means in self._means.items():
            outcomes = self._outcomes[name]
            output = outputs[name] = OutputSample(means={})
            for n in sizes:
                output.means[n] = np.array(means[n])
                if n in outcomes:
                    output.outcomes[n] = np.array(outcomes[n])
        return Sample(outputs, self._reader, repeats)

    def _make_first_call(self) -> None:
        """Call at the smallest size, and learn whether a tuple holds outcomes."""
        n = SIZES[0]
        result = self._function(n, next(self._seeds))
        if isinstance(result, tuple) and len(result) == n:  # outcomes, or four outputs?
            longer = self._function(2 * n, next(self._seeds))
            grew = isinstance(longer, tuple) and len(longer) == 2 * n
            self._reader.tuples_are_outcomes = grew
        self._keep(result, n)

    def _keep(self, result: object, n: int) -> None:
        """Keep each output's mean, and its single outcomes while there is room."""
        outputs = self._reader.read(result, n)
        outcomes_so_far = n * self.calls[n] * len(outputs)
        has_room = max(outcomes_so_far, n) < KEPT_OUTCOMES
        for name, values in outputs.items():
            means = self._means[name].setdefault(n, [])
            means.append(values.mean())
            are_outcomes = values.ndim > 0
            if are_outcomes and has_room:
                self._outcomes[name].setdefault(n, []).append(values)
        self.calls[n] += 1
        self.trials += n

    def _with_a_fixed_seed(self, n: int) -> Floats:
        outputs = self._reader.read(self._function(n, 1), n)
        return np.hstack(list(outputs.values()))


def draw_for_a_time(
    function: Seeded,
    seed: int,
    seconds: float,
    fair_share: float,
    is_estimator: bool = False,
    clock: Clock = time.perf_counter,
    progress: isolation.Progress = isolation.ignore_progress,
    asked_sizes: tuple[int, ...] = (),
) -> Sample:
    """A sample drawn in about `seconds`, not counting a first call that may compile.

    A function with trials enough stops sooner, after `fair_share` seconds. It is called
    at those of the usual sizes, and of `asked_sizes`, that fit the budget.
    """
    recorder = _Recorder(function, seed)
    progress(0.0)
    started = clock()
    candidates = sorted({*SIZES, *asked_sizes})
    sizes, affordable_n = _sizes_that_fit(recorder, candidates, seconds, clock)
    has_time_to_spare = clock() - started < seconds / 4
    seed_repeats = True  # the benefit of the doubt, if two more calls cost too much
    if has_time_to_spare:
        seed_repeats = recorder.repeats(sizes[-1])

    weights = dict.fromkeys(sizes, 1) | dict.fromkeys(sizes[-2:], LARGE_WEIGHT)
    if is_estimator:
        weights[sizes[-1]] = ESTIMATOR_WEIGHT
    wanted = sizes.copy()
    weighted_seconds = dict.fromkeys(wanted, 0.0)  # spent on each size
    while True:
        call_started = clock()
        elapsed = call_started - started
        allowed = fair_share if recorder.trials >= ENOUGH_TRIALS else seconds
        if elapsed >= allowed:
            sample = recorder.sample(sizes, seed_repeats)
            return replace(sample, affordable_n=affordable_n)
        n = _next_size(wanted, recorder.calls, weighted_seconds)
        recorder.call(n)
        weighted_seconds[n] += (clock() - call_started) / weights[n]
        has_enough = recorder.calls[n] >= MOST_SMALL_CALLS
        if n != sizes[-1] and has_enough:
            wanted.remove(n)
        progress(min(1.0, elapsed / seconds))


def _next_size(wanted: list[int], calls: Counter[int], spent: dict[int, float]) -> int:
    """The size with the fewest calls if it lacks some, or else with the least time."""
    rarest = min(wanted, key=calls.__getitem__)
    if calls[rarest] < LEAST_CALLS:
        return rarest
    return min(wanted, key=spent.__getitem__)


def _sizes_that_fit(
    recorder: _Recorder, candidates: list[int], seconds: float, clock: Clock
) -> tuple[list[int], float]:
    """The sizes to call, and about the largest n that the budget would allow.

    A size fits if it leaves time for enough calls, or costs little more than the
    smallest. They are tried from the smallest, until one does not.
    """
    costs: dict[int, float] = {}  # seconds a call, of those that fit
    seconds_a_trial = 0.0
    for n in candidates:
        could_take_the_whole_budget = n * seconds_a_trial > seconds
        if could_take_the_whole_budget:
            break
        call = partial(recorder.call, n)
        call_seconds = _least_time(call, allowed=seconds * PROBE_SHARE, clock=clock)
        seconds_a_trial = call_seconds / n
        leaves_enough_calls = call_seconds <= seconds / CALLS_THAT_FIT
        of_the_smallest = costs.get(candidates[0], math.inf)
        costs_little_more = call_seconds <= 2 * of_the_smallest
        if not (leaves_enough_calls or costs_little_more):
            break
        costs[n] = call_seconds
    if not seconds_a_trial:  # the clock is too coarse to tell
        return list(costs), math.inf
    return list(costs), seconds / CALLS_THAT_FIT / seconds_a_trial


def _least_time(call: Callable[[], None], allowed: float, clock: Clock) -> float:
    """The seconds of the quickest of a few calls, since other work may disturb one.

    It stops once `allowed` seconds are spent, but trusts a lone call only if very long.
    """
    times: list[float] = []
    for _ in range(MOST_REPEATS):
        started = clock()
        call()
        times.append(clock() - started)
        is_beyond_doubt = len(times) > 1 or times[0] > 10 * allowed
        if sum(times) > allowed and is_beyond_doubt:
            break
    return min(times)


def draw_trials(
    function: Seeded,
    seed: int,
    trials: int,
    only_largest: bool = False,
) -> Sample:
    """A sample of at most so many trials.

    No clock is read, so a seed always gives the same sample.
    """
    recorder = _Recorder(function, seed)
    seed_repeats = recorder.repeats(SIZES[0])
    calls = _plan_calls(trials, only_largest)
    for n, count in calls.items():
        for _ in range(count):
            recorder.call(n)
    return recorder.sample(sizes=list(calls), repeats=seed_repeats)


def _plan_calls(trials: int, only_largest: bool) -> dict[int, int]:
    """How many calls to make of each size, from the smallest.

    The largest size gets all the trials that are left. With `only_largest`, the others
    get just two calls each, which still show whether an output grows with n.
    """
    fitting = [n for n in SIZES if n <= LARGEST_SHARE * trials]
    *smaller, largest = fitting or [SIZES[0]]
    calls = {}
    for n in smaller:
        wanted = SMALLEST_CALLS if n == SIZES[0] else SMALL_CALLS
        affordable = int(SMALL_SHARE * trials) // n
        calls[n] = 2 if only_largest else min(wanted, affordable)
    in_small_calls = sum(n * count for n, count in calls.items())
    left = trials - TRIALS_FOR_PROBES - in_small_calls
    calls[largest] = left // largest
    return calls
