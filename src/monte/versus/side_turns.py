"""In a side's worker: pausing a benchmark between its rounds, until its next turn.

The test decides what a round is, and pytest-benchmark's own code runs and times it. We
decide only when it runs.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pytest_benchmark.fixture import BenchmarkFixture

from ..compat import benchmark_internals
from ..compat.benchmark_internals import Fixture, FixtureInternals, Metadata
from ..system.channel import Channel
from . import side_cores
from .messages import Ready, TakeTurn, TurnTaken

WALL_CLOCKS = ("perf_counter", "monotonic", "time")


class TurnTaker:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._fixture: Fixture = None  # the one that takes turns in the running test
        self._turn: TakeTurn | None = None  # None while nothing is to be reported
        self._rounds: list[float] = []  # seconds a call, so far in this turn
        self._usage = side_cores.usage()
        self._on_wall_clock = True
        self._take_over_the_fixture()

    @contextmanager
    def during_a_test(self) -> Iterator[None]:
        self._fixture = None
        try:
            yield
        finally:
            self._turn = None
            side_cores.run_on(None)

    def results(self) -> object:
        if self._fixture:
            return self._fixture.extra_info.get("monte")
        return None

    def _take_over_the_fixture(self) -> None:
        pedantic = BenchmarkFixture.pedantic

        def calibrated(
            fixture: Fixture,
            function: Callable[..., object],
            /,
            *args: object,
            **kwargs: object,
        ) -> object:
            self._run_calibrated(fixture, function, args, kwargs)
            return function(*args, **kwargs)

        @functools.wraps(pedantic)
        def pedantic_and_wait(
            fixture: Fixture,
            *args: object,
            **kwargs: object,
        ) -> object:
            result = pedantic(fixture, *args, **kwargs)
            # The rest of the test must not disturb the other side's last round.
            while self._turn:
                self._end_turn()
            return result

        benchmark_internals.run_rounds_with(calibrated, self._follow_rounds)
        BenchmarkFixture.pedantic = pedantic_and_wait

    def _run_calibrated(
        self,
        fixture: Fixture,
        function: Callable[..., object],
        args: object,
        kwargs: object,
    ) -> None:
        """As pytest-benchmark does, but for as many rounds as both sides get."""
        internals = FixtureInternals(fixture)
        runner = internals.runner(function, args, kwargs)
        seconds, iterations = internals.calibrate(runner)
        if internals.warmup_iterations:
            most_rounds = math.ceil(internals.max_time / seconds)
            wanted = internals.warmup_iterations // iterations
            for _ in range(max(1, min(wanted, most_rounds))):
                runner(range(iterations))

        self._begin(fixture, iterations, fixed_rounds=False)
        if self._turn:
            iterations = self._turn.iterations
        stats = internals.start_stats(iterations)
        calls = range(iterations)
        stats.update(runner(calls))
        while self._turn:
            stats.update(runner(calls))

    def _follow_rounds(self, fixture: Fixture, metadata: Metadata) -> None:
        record_round = metadata.update

        def record_and_count(seconds: float) -> None:
            record_round(seconds)
            if self._turn:
                self._rounds.append(seconds / metadata.iterations)
                if len(self._rounds) == self._turn.rounds:
                    self._end_turn()

        metadata.update = record_and_count
        if fixture is not self._fixture:
            self._begin(fixture, metadata.iterations, fixed_rounds=True)

    def _begin(self, fixture: Fixture, iterations: int, fixed_rounds: bool) -> None:
        if self._fixture:  # a plugin runs the test again, and only the first counts
            self._turn = None
            return
        self._fixture = fixture
        options = FixtureInternals(fixture).saved_options()
        self._on_wall_clock = options["timer"] in WALL_CLOCKS
        group = None if fixture.group is None else str(fixture.group)
        self._channel.send(Ready(group, options, iterations, fixed_rounds))
        self._wait_for_turn()

    def _end_turn(self) -> None:
        used = side_cores.usage().since(self._usage)
        rounds = len(self._rounds)
        taken = TurnTaken(
            rounds,
            seconds=sum(self._rounds) / max(1, rounds),
            single_threaded=used.is_single_threaded,
            waiting=used.waiting if self._on_wall_clock else 0.0,
        )
        self._channel.send(taken)
        self._wait_for_turn()

    def _wait_for_turn(self) -> None:
        request = self._channel.receive()
        self._turn = request if isinstance(request, TakeTurn) else None
        self._rounds = []
        side_cores.run_on(self._turn.core if self._turn else None)
        self._usage = side_cores.usage()
