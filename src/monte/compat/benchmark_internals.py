"""What a worker needs of pytest-benchmark's private parts, to pause between rounds.

It runs in other projects' environments, so it must suit every release from 4.0 on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, cast

from pytest_benchmark import plugin
from pytest_benchmark.fixture import BenchmarkFixture

# The plugin has no type annotations.
Config = Any  # pytest's, with what the plugin adds to it
Fixture = Any
Metadata = Any  # its record of one benchmark, with the rounds in `stats.data`
Runner = Callable[[range], float]


class FixtureInternals:
    """The options that a test's fixture was given, and the steps that it times with."""

    def __init__(self, fixture: Fixture) -> None:
        self.fixture = fixture
        self.max_time: float = fixture._max_time
        self.min_rounds: int = fixture._min_rounds
        self.warmup_iterations: int = fixture._warmup or 0

    def saved_options(self) -> dict[str, Any]:
        """As a report has them."""
        timer = self.fixture._timer
        return {
            "disable_gc": self.fixture._disable_gc,
            "timer": getattr(timer, "__name__", type(timer).__name__),
            "min_rounds": self.fixture._min_rounds,
            "max_time": self.fixture._max_time,
            "min_time": self.fixture._min_time,
            "warmup": self.fixture._warmup,
        }

    def runner(
        self,
        function: Callable[..., object],
        args: object,
        kwargs: object,
    ) -> Runner:
        """What times one round: a call for each item of the range that it is given."""
        return cast(Runner, self.fixture._make_runner(function, args, kwargs))

    def calibrate(self, runner: Runner) -> tuple[float, int]:
        """The seconds and the iterations of a round that is long enough to time."""
        seconds, iterations, _ = self.fixture._calibrate_timer(runner)
        return seconds, iterations

    def start_stats(self, iterations: int) -> Metadata:
        """Make `benchmark.stats`. Its `update` takes the seconds of each round."""
        return self.fixture._make_stats(iterations)


@contextmanager
def shortened(fixture: Fixture, share: float) -> Iterator[None]:
    """Meanwhile, it plans its rounds for only a share of its `max_time`."""
    max_time = fixture._max_time
    fixture._max_time = share * max_time
    try:
        yield
    finally:
        fixture._max_time = max_time


def run_rounds_with(
    calibrated: Callable[..., object],
    on_first_round: Callable[[Fixture, Metadata], None],
    around_each_round: Callable[[Runner], Runner],
) -> None:
    """Take a hand in how every fixture runs its rounds.

    `calibrated` stands in for the body of `benchmark(...)`. `on_first_round` is called
    once `benchmark.stats` is made, which `benchmark.pedantic(...)` does too.
    `around_each_round` wraps what times a round, which leaves out any `setup`.
    """
    make_stats = BenchmarkFixture._make_stats
    make_runner = BenchmarkFixture._make_runner

    def make_wrapped_runner(fixture: Fixture, *call: object) -> Runner:
        return around_each_round(make_runner(fixture, *call))

    def make_stats_and_tell(fixture: Fixture, iterations: int) -> Metadata:
        metadata = make_stats(fixture, iterations)
        on_first_round(fixture, metadata)
        return metadata

    BenchmarkFixture._make_stats = make_stats_and_tell
    BenchmarkFixture._make_runner = make_wrapped_runner
    BenchmarkFixture._raw = calibrated


def leave_the_json_file_unopened() -> None:
    """Before 5.3, to parse --benchmark-json is to open its file, which empties it."""
    if hasattr(plugin, "argparse"):
        plugin.argparse = SimpleNamespace(FileType=lambda mode: str)


def save_no_json(config: Config) -> None:
    """Take back --benchmark-json, which pytest-benchmark has already read."""
    config._benchmarksession.json = None
