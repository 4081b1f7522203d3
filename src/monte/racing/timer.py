"""Timing a user's function where it runs: many calls in a row, with fresh seeds."""

import gc
import random
import time
from collections import defaultdict

from monte.racing.functions.calling import SMALLEST
from monte.racing.functions.lineup import UserFunction
from monte.racing.functions.results_of_calls import ResultReader
from monte.racing.functions.tracebacks import explained
from monte.system import cores, heartbeat, isolation
from monte.system.turn_messages import TakeTurn, TurnTaken


class Timer:
    def __init__(self, function: UserFunction, seed: int, reader: ResultReader) -> None:
        self._how = function.call
        self._function = function.loaded()
        self._rng = random.Random(seed)
        self._reader = reader
        # By output: the mean of the last call of each turn. To keep every call's
        # result would change what the calls cost.
        self.means: dict[str, list[float]] = defaultdict(list)

    def prepare(self) -> None:
        """Any compiling is no part of its speed, and nor is what we have imported."""
        self.warm_up(SMALLEST)
        if isolation.is_worker():
            gc.freeze()
            gc.collect()

    def warm_up(self, n: int) -> None:
        """The first call of a size may pay for fresh memory, which later ones reuse."""
        heartbeat.beat()
        explained(self._how.in_a_row(self._function, n, self._seeds(1)))

    def take_turn(self, n: int, turn: TakeTurn) -> TurnTaken:
        heartbeat.beat()
        calls = self._how.in_a_row(self._function, n, self._seeds(turn.rounds))
        if isolation.is_worker():
            cores.run_on(turn.core)
        before = cores.usage()
        started = time.perf_counter()
        last_result = explained(calls)
        seconds = time.perf_counter() - started
        used = cores.usage().since(before)

        for name, values in self._reader.read(last_result, n).items():
            self.means[name].append(float(values.mean()))
        seconds_a_call = seconds / turn.rounds
        return TurnTaken(
            turn.rounds, seconds_a_call, used.is_single_threaded, used.waiting
        )

    def seconds_of(self, n: int, calls: int) -> float:
        """Without any wait for a core, and with the garbage that they leave.

        Otherwise the next size to be tried would pay for that.
        """
        taken = self.take_turn(n, TakeTurn(calls, 1, core=None))
        running = 1 - taken.waiting if taken.single_threaded else 1
        return taken.seconds * calls * running + _seconds_to_collect()

    def _seeds(self, count: int) -> list[int]:
        return [self._rng.getrandbits(31) for _ in range(count)]

    def hand_over_means(self) -> dict[str, list[float]]:
        means, self.means = self.means, defaultdict(list)
        return dict(means)


def _seconds_to_collect() -> float:
    if not isolation.is_worker():  # the heap is then mostly the user's own
        return 0.0
    started = time.thread_time()
    gc.collect()
    return time.thread_time() - started
