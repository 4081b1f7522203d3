"""The worker itself: pytest, running each test when it is asked to."""

from __future__ import annotations

import os
import platform
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest

from ...system.channel import Channel
from . import messages, reads
from .fixed_loop import time_fixed_loop
from .messages import NEVER_AWAITED, NEVER_CALLED, ONLY_MARKED, TestEnded
from .modules import ImportedModules
from .names import by_lasting_name
from .profiling import Profiler
from .rounds import TurnTaker

# We do the saving and comparing, and nothing may keep a benchmark from running.
_SWITCHED_OFF = (
    "benchmark_autosave",
    "benchmark_compare",
    "benchmark_compare_fail",
    "benchmark_cprofile",
    "benchmark_histogram",
    "benchmark_json",
    "benchmark_save",
    "benchmark_skip",
)


def main(requests: int, replies: int, arguments: list[str]) -> None:
    """Run pytest. `requests` and `replies` are the ends of the pipes to monte."""
    os.environ.pop("PYTEST_XDIST_WORKER", None)  # pytest-benchmark would time nothing
    channel = Channel(requests, replies, messages.REQUESTS)
    sys.exit(pytest.main(arguments, plugins=[Plugin(channel)]))


class Plugin:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.turns = TurnTaker(channel)
        self.modules = ImportedModules()
        self.readers = reads.watch()  # for each watched file, the code that opened it
        self.errors: dict[str, str] = {}  # by the file that could not be collected
        self.test_modules: set[str] = set()
        self.deselected = 0
        self.was_told_to_end = False
        # These are of the test that is running.
        self.reports: list[pytest.TestReport] = []
        self.exceptions: list[str] = []
        self.warnings: dict[str, None] = {}  # a set that keeps its order

    @pytest.hookimpl(hookwrapper=True)  # so it runs before even `tryfirst` hooks
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config, args: list[str]
    ) -> Iterator[None]:
        """Switch off xdist and coverage, where they are installed."""
        if early_config.pluginmanager.hasplugin("xdist"):
            args.append("-n0")
        if early_config.pluginmanager.hasplugin("pytest_cov"):
            # It starts before pytest reads `args` again, and goes by this.
            early_config.known_args_namespace.no_cov = True
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        for option in _SWITCHED_OFF:
            setattr(config.option, option, None)
        config.addinivalue_line("markers", "visits(count): how often monte runs a test")

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self) -> bool:
        """Stop pytest-timeout's timer, which would count the other side's turns.

        We watch for hangs ourselves.
        """
        return True

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if isinstance(item, pytest.Function):
            self.test_modules.add(str(item.path))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            last_line = report.longreprtext.strip().splitlines()[-1]
            self.errors[report.nodeid] = re.sub(r"^E +", "", last_line)

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        benchmarks = [item for item in items if _uses(item, "benchmark")]
        self.deselected += len(benchmarks)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo:
            message = str(call.excinfo.value).strip().partition("\n")[0]
            self.exceptions.append(f"{call.excinfo.typename}: {message}".strip(": "))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)

    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage) -> None:
        category = warning_message.category.__name__
        message = " ".join(str(warning_message.message).split())
        self.warnings[f"{category}: {message}"] = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Say what was collected, then answer requests until told to end."""
        items = by_lasting_name(self._possible_benchmarks(session.items))
        self.channel.send(self._collected(items, session.config))
        while True:
            request = self.channel.receive()
            if isinstance(request, messages.RunTest):
                self.channel.send(self._run(request, items))
            elif isinstance(request, messages.TimeFixedLoop):
                self.channel.send(messages.FixedLoop(time_fixed_loop()))
            elif isinstance(request, messages.ListReads):
                self.channel.send(messages.Reads(self.readers))
            elif isinstance(request, messages.ListModules):
                self.channel.send(messages.Modules(self.modules.listed()))
            else:  # EndSession
                self.was_told_to_end = True
                return True

    @pytest.hookimpl(trylast=True)  # once the session's fixtures are torn down
    def pytest_sessionfinish(self) -> None:
        if self.was_told_to_end:
            self.channel.send(messages.SessionEnded())

    def _possible_benchmarks(self, items: list[pytest.Item]) -> list[pytest.Item]:
        """The benchmarks, and the tests that might call getfixturevalue("benchmark").

        Only running such a test shows whether it does.
        """
        may_ask_late = self.modules.any_own_source_has(b"getfixturevalue")
        return [
            item
            for item in items
            if _is_benchmark(item) or (may_ask_late and _uses(item, "request"))
        ]

    def _collected(
        self, items: dict[str, pytest.Item], config: pytest.Config
    ) -> messages.Collected:
        """The first message to monte: the tests, and how pytest came to find them."""
        # pytest registers each conftest.py as a plugin, named by its path.
        plugins = [name for name, _ in config.pluginmanager.list_name_plugin()]
        unconfirmed = [name for name, item in items.items() if not _is_benchmark(item)]
        visit_counts = {
            name: marker.kwargs.get("count", messages.NO_COUNT)
            for name, item in items.items()
            if (marker := item.get_closest_marker("visits"))
        }
        return messages.Collected(
            tests=list(items),
            unconfirmed=unconfirmed,
            visits=visit_counts,
            deselected=self.deselected,
            errors=self.errors,
            test_modules=sorted(self.test_modules),
            conftests=[name for name in plugins if Path(name).name == "conftest.py"],
            test_paths=list(config.getini("testpaths")),
            file_patterns=list(config.getini("python_files")),
            warnings=list(self.warnings),
            python=_python_facts(),
        )

    def _run(
        self, request: messages.RunTest, items: dict[str, pytest.Item]
    ) -> TestEnded:
        """Run one test, and say how it ended. Its timed turns all happen in here."""
        item = items[request.test]
        # pytest tears down only the fixtures that the next item does not need.
        # With the session as the next item, those of session scope stay.
        following = item.session if request.keeps_the_session else None
        if request.following:
            following = items[request.following]  # type: ignore[assignment]
        profiler = Profiler(request.profile_in) if request.profile_in else None
        self.reports.clear()
        self.exceptions.clear()
        self.warnings.clear()
        with self.turns.during_a_test(profiler):
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        return replace(
            self._outcome(item),
            warnings=list(self.warnings),
            profile=profiler.result() if profiler else None,
        )

    def _outcome(self, item: pytest.Item) -> TestEnded:
        """How the test ended. It is "untimed" if it passed but timed no work."""
        for report in self.reports:
            if report.failed:
                cause = self.exceptions[0] if self.exceptions else "Failed"
                return TestEnded("failed", cause)
        for report in self.reports:
            if report.skipped:
                return TestEnded("skipped", _why_skipped(report))

        has_started_timing = bool(self.turns.fixture)
        if not has_started_timing:
            why = NEVER_CALLED if _uses(item, "benchmark") else ONLY_MARKED
            return TestEnded("untimed", why)
        if any("was never awaited" in warning for warning in self.warnings):
            return TestEnded("untimed", NEVER_AWAITED)
        if self.turns.why_untimed:
            return TestEnded("untimed", self.turns.why_untimed)
        # Our own tests leave their games' tallies here, for monte to verify.
        results = self.turns.fixture.extra_info.get("monte")
        return TestEnded("passed", results=results)


def _python_facts() -> dict[str, object]:
    """This Python, under the keys of pytest-benchmark's `machine_info`."""
    own_version = getattr(sys, "pypy_version_info", sys.version_info)[:3]
    return {
        "python_implementation": platform.python_implementation(),
        "python_implementation_version": ".".join(map(str, own_version)),
        "python_version": platform.python_version(),
        "python_compiler": platform.python_compiler(),
        "python_build": platform.python_build(),
    }


def _uses(item: pytest.Item, fixture: str) -> bool:
    return fixture in getattr(item, "fixturenames", ())


def _is_benchmark(item: pytest.Item) -> bool:
    return _uses(item, "benchmark") or bool(item.get_closest_marker("benchmark"))


def _why_skipped(report: pytest.TestReport) -> str:
    if isinstance(report.longrepr, tuple):
        _, _, reason = report.longrepr
        return reason.removeprefix("Skipped: ")
    return "it is expected to fail"
