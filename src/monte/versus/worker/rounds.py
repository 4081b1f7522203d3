"""Pausing a benchmark between its rounds, until its next turn.

The test decides what a round is, and pytest-benchmark's own code runs and times it. We
decide only when it runs. A turn is the few rounds that monte asks for at once, while
any other worker that it compares with this one waits.
"""

from __future__ import annotations

import functools
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pytest_benchmark.fixture import BenchmarkFixture

from ...compat import benchmark_internals
from ...compat.benchmark_internals import Fixture, FixtureInternals, Metadata, Runner
from ...system import cores
from ...system.clocks import WALL_CLOCKS
from ...system.turn_messages import TakeTurn, TurnTaken
from .conversation import Conversation
from .messages import Ready
from .profiling import Profiler

Function = Callable[..., object]


class TurnTaker:
    def __init__(self, monte: Conversation) -> None:
        self._fixture: Fixture = None  # the one that takes turns in the running test
        self._monte = monte
        self._profiler: Profiler | None = None
        self._turn: TakeTurn | None = None  # None outside a test's turns
        self._rounds: list[float] = []  # seconds a call, so far in this turn
        self._timed_seconds = 0.0  # of those rounds
        self._waiting_seconds = 0.0  # the part of that in which this thread did not run
        self._cpu_seconds_of_round = 0.0  # the latest
        self._usage_at_turn_start = cores.usage()
        self._on_wall_clock = True
        self._take_over_the_fixture()

    @contextmanager
    def during_a_test(self, profiler: Profiler | None) -> Iterator[None]:
        """Forget the last test, and afterwards end any turn and unpin the core."""
        self._fixture = None
        self._profiler = profiler
        try:
            yield
        finally:
            self._turn = None
            cores.run_on(None)

    def _take_over_the_fixture(self) -> None:
        """Patch `benchmark(...)` and `benchmark.pedantic(...)` to run in turns."""
        stock_pedantic = BenchmarkFixture.pedantic

        def calibrated(
            fixture: Fixture, function: Function, /, *args: object, **kwargs: object
        ) -> object:
            with _tracers_paused():
                self._run_calibrated(fixture, function, args, kwargs)
            return function(*args, **kwargs)  # untimed, for the test to check

        @functools.wraps(stock_pedantic)
        def pedantic(
            fixture: Fixture, target: Function, *args: object, **kwargs: object
        ) -> object:
            result = stock_pedantic(fixture, self._profiled(target), *args, **kwargs)
            # Go on ending turns until told to finish, so that the rest of the test
            # does not disturb another worker's last round.
            while self._turn:
                self._end_turn()
            return result

        benchmark_internals.run_rounds_with(
            calibrated,
            on_first_round=self._follow_rounds,
            around_each_round=self._noting_cpu_time,
        )
        BenchmarkFixture.pedantic = pedantic

    def _noting_cpu_time(self, runner: Runner) -> Runner:
        def run_round(calls: range) -> float:
            before = cores.thread_seconds()
            timed = runner(calls)
            self._cpu_seconds_of_round = cores.thread_seconds() - before
            return timed

        return run_round

    def _profiled(self, function: Function) -> Function:
        if self._profiler:
            return self._profiler.profiled(function)
        return function

    def _run_calibrated(
        self, fixture: Fixture, function: Function, args: object, kwargs: object
    ) -> None:
        """Calibrate and warm up like pytest-benchmark, then time rounds in turns."""
        internals = FixtureInternals(fixture)
        runner = internals.runner(self._profiled(function), args, kwargs)
        seconds_a_round, iterations = internals.calibrate(runner)
        rounds_that_fit = math.ceil(internals.max_time / seconds_a_round)
        rounds = max(rounds_that_fit, internals.min_rounds)
        if internals.warmup_iterations:
            rounds_asked_for = internals.warmup_iterations // iterations
            warmup_rounds = max(1, min(rounds_asked_for, rounds))
            for _ in range(warmup_rounds):
                runner(range(iterations))

        self._announce_ready(
            fixture,
            iterations,
            planned_calls=rounds * iterations,
            planned_seconds=rounds * seconds_a_round,
        )
        if self._turn:  # monte may ask for more calls a round than we calibrated
            iterations = self._turn.iterations
        stats = internals.start_stats(iterations)
        calls = range(iterations)
        stats.update(runner(calls))  # at least one round, even with no turn
        while self._turn:  # `update` waits between turns: see `_follow_rounds`
            stats.update(runner(calls))

    def _follow_rounds(self, fixture: Fixture, metadata: Metadata) -> None:
        """Patch `metadata.update` to count rounds, and to pause when a turn is over.

        The patching happens just before a test's first round. So a `pedantic` test,
        which does not go through `_run_calibrated`, is announced here.
        """
        record_round = metadata.update

        def record_and_count(round_seconds: float) -> None:
            record_round(round_seconds)
            if self._turn:
                self._rounds.append(round_seconds / metadata.iterations)
                self._timed_seconds += round_seconds
                not_running = round_seconds - self._cpu_seconds_of_round
                self._waiting_seconds += max(0.0, not_running)
                if len(self._rounds) == self._turn.rounds:
                    self._end_turn()

        metadata.update = record_and_count
        is_announced = fixture is self._fixture
        if not is_announced:
            self._announce_ready(fixture, metadata.iterations)

    def _announce_ready(
        self,
        fixture: Fixture,
        iterations: int,
        planned_calls: int = 0,
        planned_seconds: float = 0.0,
    ) -> None:
        """Say that the test is ready, and wait for its first turn.

        If a plugin runs the test a second time, that run says nothing and has no turns.
        """
        is_a_rerun = bool(self._fixture)
        if is_a_rerun:
            self._turn = None
            return
        self._fixture = fixture
        options = FixtureInternals(fixture).saved_options()
        self._on_wall_clock = options["timer"] in WALL_CLOCKS
        group = None if fixture.group is None else str(fixture.group)
        ready = Ready(group, options, iterations, planned_calls, planned_seconds)
        self._monte.send(ready)
        self._wait_for_turn()

    def _end_turn(self) -> None:
        """Send the turn's times, add them to any profile, and wait for the next."""
        used = cores.usage().since(self._usage_at_turn_start)
        # Code that sleeps or has threads may be idle by choice, so that time stays. A
        # timer of CPU time has left the waiting out already.
        waiting = 0.0
        if used.is_single_threaded and self._on_wall_clock and self._timed_seconds:
            waiting = self._waiting_seconds / self._timed_seconds
        if self._profiler and self._rounds:
            self._profiler.end_turn(fraction_running=1 - waiting)
        rounds = len(self._rounds)
        seconds = sum(self._rounds) / max(1, rounds)  # a turn may be empty
        self._monte.send(TurnTaken(rounds, seconds, used.is_single_threaded, waiting))
        self._wait_for_turn()

    def _wait_for_turn(self) -> None:
        """Wait for the next turn, and set it up. Any other request ends the turns."""
        request = self._monte.receive()
        self._turn = request if isinstance(request, TakeTurn) else None
        self._rounds = []
        self._timed_seconds = 0.0
        self._waiting_seconds = 0.0
        if self._profiler:
            self._profiler.begin_turn()
        cores.run_on(self._turn.core if self._turn else None)
        self._usage_at_turn_start = cores.usage()


@contextmanager
def _tracers_paused() -> Iterator[None]:
    """Pause any tracer or profiler, such as coverage's, as pytest-benchmark does."""
    tracer = sys.gettrace()
    profiler = sys.getprofile()
    if tracer:
        sys.settrace(None)
    if profiler:
        sys.setprofile(None)
    try:
        yield
    finally:
        if tracer:
            sys.settrace(tracer)
        if profiler:
            sys.setprofile(profiler)
