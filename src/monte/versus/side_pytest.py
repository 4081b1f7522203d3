"""A side's worker: pytest, running each test when it is asked to.

The side_ modules run under the side's Python, where monte may be missing or be the very
project that is timed. So they are loaded under another name, and import relatively.
"""

from __future__ import annotations

import os
import platform
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from ..system.channel import Channel
from . import messages
from .side_modules import ImportedModules
from .side_turns import TurnTaker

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
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+|0x[0-9a-fA-F]{9,}|(?<=id=')\d{9,}")


def main(requests: int, replies: int, arguments: list[str]) -> None:
    channel = Channel(requests, replies, messages.REQUESTS)
    sys.exit(pytest.main(arguments, plugins=[Plugin(channel)]))


class Plugin:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.turns = TurnTaker(channel)
        self.modules = ImportedModules()
        self.errors: dict[str, str] = {}
        self.deselected = 0
        self.reports: list[pytest.TestReport] = []  # of the test that is running

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(
        self,
        early_config: pytest.Config,
        args: list[str],
    ) -> Iterator[None]:
        if early_config.pluginmanager.hasplugin("xdist"):
            args.append("-n0")
        if early_config.pluginmanager.hasplugin("pytest_cov"):
            args.append("--no-cov")
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        for option in _SWITCHED_OFF:
            setattr(config.option, option, None)

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self) -> bool:
        """Set none, as it would count the other side's turns. We watch for hangs."""
        return True

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            last_line = report.longreprtext.strip().splitlines()[-1]
            self.errors[report.nodeid] = re.sub(r"^E +", "", last_line)

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        benchmarks = [item for item in items if _uses(item, "benchmark")]
        self.deselected += len(benchmarks)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        items = _by_lasting_name(self._possible_benchmarks(session.items))
        collected = messages.Collected(
            tests=list(items),
            maybe=[name for name in items if not _uses(items[name], "benchmark")],
            deselected=self.deselected,
            errors=self.errors,
            file_patterns=list(session.config.getini("python_files")),
            implementation=platform.python_implementation(),
            version=platform.python_version(),
        )
        self.channel.send(collected)
        while True:
            request = self.channel.receive()
            if isinstance(request, messages.RunTest):
                following = None
                if request.following:
                    following = items[request.following]
                ended = self._run(items[request.test], following)
                self.channel.send(ended)
            else:
                self.channel.send(messages.Modules(self.modules.listed()))

    def _possible_benchmarks(self, items: list[pytest.Item]) -> list[pytest.Item]:
        """Only running a test shows whether it calls getfixturevalue("benchmark")."""
        may_ask_late = self.modules.any_own_source_has(b"getfixturevalue")
        return [
            item
            for item in items
            if _uses(item, "benchmark") or (may_ask_late and _uses(item, "request"))
        ]

    def _run(
        self,
        item: pytest.Item,
        following: pytest.Item | None,
    ) -> messages.TestEnded:
        self.reports.clear()
        with self.turns.during_a_test():
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        for outcome in ("failed", "skipped"):
            for report in self.reports:
                if report.outcome == outcome:
                    return messages.TestEnded(outcome, _cause(report), None)
        return messages.TestEnded("passed", "", self.turns.results())


def _uses(item: pytest.Item, fixture: str) -> bool:
    return fixture in getattr(item, "fixturenames", ())


def _by_lasting_name(items: list[pytest.Item]) -> dict[str, pytest.Item]:
    named = {}
    for item in items:
        plain = _without_what_varies(item.nodeid)
        name = plain
        copy = 1
        while name in named:
            copy += 1
            name = f"{plain} ({copy})"
        named[name] = item
    return named


def _without_what_varies(node_id: str) -> str:
    """An address or a temporary path differs in every process."""
    test, bracket, parameters = node_id.partition("[")
    temporary = Path(os.environ["TMPDIR"])
    parameters = parameters.replace("\\\\", "\\")
    random_name = re.escape(f"{temporary}{os.sep}") + r"[^/\\\]]*"
    parameters = re.sub(random_name, "...", parameters)
    parameters = parameters.replace(str(temporary.parent), "...")
    return test + bracket + _ADDRESS.sub("...", parameters)


def _cause(report: pytest.TestReport) -> str:
    if hasattr(report, "wasxfail"):
        return "it is expected to fail"
    if isinstance(report.longrepr, tuple):
        _, _, reason = report.longrepr
        return reason.removeprefix("Skipped: ")
    crash = getattr(report.longrepr, "reprcrash", None)
    message: str = crash.message if crash else report.longreprtext
    return message.strip().partition("\n")[0]
