"""The worker itself: one pytest session, which tells monte how each test went."""

from __future__ import annotations

import math
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import zip_longest

import pytest
from pytest_benchmark.fixture import BenchmarkFixture

from ...compat.benchmark_internals import shortened
from ...measure.calibration import time_calibration_loop
from ...measure.unrun import (
    NEVER_AWAITED,
    NEVER_AWAITED_WARNING,
    Usage,
    watching_the_fixture,
)
from ...system import params
from . import reads, timings
from .collecting import Collector, is_benchmark, uses, why_skipped
from .conversation import Conversation
from .messages import RunSession, TestEnded, TestsOver
from .modules import ImportedModules
from .profiling import Profiler
from .rounds import TurnTaker
from .settings import Settings

NEVER_CALLED = "it never calls the benchmark fixture"
ONLY_MARKED = "it has only the marker, as for CodSpeed; call the benchmark fixture"

LEAST_CALIBRATION_VISITS = 12  # in a session, shared out between its tests


def main(requests: int, replies: int, arguments: list[str]) -> None:
    """Run pytest. `requests` and `replies` are the ends of the pipes to monte."""
    os.environ.pop("PYTEST_XDIST_WORKER", None)  # pytest-benchmark would time nothing
    modules = ImportedModules()
    collector = Collector(modules)
    runner = Runner(Conversation(requests, replies), collector, modules)
    sys.exit(pytest.main(arguments, plugins=[Settings(), collector, runner]))


class Runner:
    def __init__(
        self, monte: Conversation, collector: Collector, modules: ImportedModules
    ) -> None:
        self.monte = monte
        self.collector = collector
        self.modules = modules
        self.readers = reads.watch()  # for each watched file, the code that opened it
        self.shares: dict[pytest.Item, float] = {}  # of their `max_time`
        # These are of the test that is running.
        self.reports: list[pytest.TestReport] = []
        self.exceptions: list[str] = []
        self.warnings: dict[str, None] = {}  # a set that keeps its order

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo:
            message = str(call.excinfo.value).strip().partition("\n")[0]
            self.exceptions.append(f"{call.excinfo.typename}: {message}".strip(": "))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Iterator[None]:
        fixture = getattr(item, "funcargs", {}).get("benchmark")
        with ExitStack() as stack:
            if item in self.shares and isinstance(fixture, BenchmarkFixture):
                stack.enter_context(shortened(fixture, self.shares[item]))
            yield

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)

    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage) -> None:
        category = warning_message.category.__name__
        message = " ".join(str(warning_message.message).split())
        self.warnings[f"{category}: {message}"] = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Say what was collected, and run each test once, whatever the others did."""
        items = self.collector.tests_to_run(session)
        self.monte.send(self.collector.summary(session, items, list(self.warnings)))
        request = self.monte.receive()
        assert isinstance(request, RunSession)
        turns = TurnTaker(self.monte) if request.in_turns else None
        chosen = [items[test] for test in request.tests]

        calibration: list[float] = []
        self.shares = {items[test]: share for test, share in request.shares.items()}
        for item, following in zip_longest(chosen, chosen[1:]):
            if turns:
                ended = self._run_in_turns(item, following, turns, request.profile_in)
            else:
                for _ in range(math.ceil(LEAST_CALIBRATION_VISITS / len(chosen))):
                    calibration += time_calibration_loop()
                ended = self._run_alone(item, following)
            self.monte.send(ended)

        self.monte.send(TestsOver(self.modules.listed(), self.readers, calibration))
        self.monte.wait_for_the_end()
        return True

    def _run_alone(self, item: pytest.Item, following: pytest.Item | None) -> TestEnded:
        ended, usage = self._run(item, following)
        if usage.fixture and ended.outcome == "passed":
            return replace(ended, timing=timings.timing_of(usage.fixture))
        return ended

    def _run_in_turns(
        self,
        item: pytest.Item,
        following: pytest.Item | None,
        turns: TurnTaker,
        profile_in: list[str],
    ) -> TestEnded:
        profiler = Profiler(profile_in) if profile_in else None
        with turns.during_a_test(profiler):
            ended, _ = self._run(item, following)
        return replace(ended, profile=profiler.result() if profiler else None)

    def _run(
        self, item: pytest.Item, following: pytest.Item | None
    ) -> tuple[TestEnded, Usage]:
        self.reports.clear()
        self.exceptions.clear()
        self.warnings.clear()
        with watching_the_fixture() as usage:
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        ended = replace(self._outcome(item, usage), warnings=list(self.warnings))
        return ended, usage

    def _outcome(self, item: pytest.Item, usage: Usage) -> TestEnded:
        """A benchmark that passes but times nothing is "untimed"."""
        for report in self.reports:
            if report.failed:
                cause = self.exceptions[0] if self.exceptions else "Failed"
                return TestEnded("failed", cause)
        for report in self.reports:
            if report.skipped:
                return TestEnded("skipped", why_skipped(report))

        if usage.fixture is None:
            if not is_benchmark(item):
                return TestEnded("passed")
            why = NEVER_CALLED if uses(item, "benchmark") else ONLY_MARKED
            return TestEnded("untimed", why)
        if any(NEVER_AWAITED_WARNING in warning for warning in self.warnings):
            return TestEnded("untimed", NEVER_AWAITED)
        if usage.why_unrun:
            return TestEnded("untimed", usage.why_unrun)
        extra_info = {
            str(key): params.jsonable(value)
            for key, value in usage.fixture.extra_info.items()
        }
        return TestEnded("passed", extra_info=extra_info)
