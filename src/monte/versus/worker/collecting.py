"""Which tests a worker runs: all those in the files that hold a benchmark.

An ordinary test may fill a fixture that a benchmark beside it then uses.
"""

from __future__ import annotations

import platform
import re
import sys
from pathlib import Path

import pytest
import pytest_benchmark

from .messages import Collected
from .modules import ImportedModules
from .names import by_lasting_name


class Collector:
    def __init__(self, modules: ImportedModules) -> None:
        self.modules = modules
        self.errors: dict[str, str] = {}  # by the file that could not be collected
        self.files_skipped: dict[str, str] = {}
        self.test_modules: set[str] = set()
        self.deselected = 0

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if isinstance(item, pytest.Function):
            self.test_modules.add(str(item.path))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            last_line = report.longreprtext.strip().splitlines()[-1]
            self.errors[report.nodeid] = re.sub(r"^E +", "", last_line)
        elif report.skipped:
            self.files_skipped[report.nodeid] = why_skipped(report)

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        benchmarks = [item for item in items if uses(item, "benchmark")]
        self.deselected += len(benchmarks)

    def tests_to_run(self, session: pytest.Session) -> dict[str, pytest.Item]:
        """Only running a test shows whether it calls getfixturevalue("benchmark")."""
        may_ask_late = self.modules.any_own_source_has(b"getfixturevalue")
        files = {
            item.path
            for item in session.items
            if is_benchmark(item) or (may_ask_late and uses(item, "request"))
        }
        return by_lasting_name([item for item in session.items if item.path in files])

    def summary(
        self,
        session: pytest.Session,
        items: dict[str, pytest.Item],
        warnings: list[str],
    ) -> Collected:
        """The first message to monte: the tests, and how pytest came to find them."""
        config = session.config
        # pytest registers each conftest.py as a plugin, named by its path.
        plugins = [name for name, _ in config.pluginmanager.list_name_plugin()]
        selected_files = {item.path for item in session.items}
        files_to_run = {item.path for item in items.values()}
        return Collected(
            tests=list(items),
            benchmarks=[name for name, item in items.items() if is_benchmark(item)],
            deselected=self.deselected,
            files_left_out=len(selected_files - files_to_run),
            files_skipped=self.files_skipped,
            errors=self.errors,
            test_modules=sorted(self.test_modules),
            conftests=[name for name in plugins if Path(name).name == "conftest.py"],
            test_paths=list(config.getini("testpaths")),
            file_patterns=list(config.getini("python_files")),
            warnings=warnings,
            modules=self.modules.listed(),
            python=_python_facts(),
            benchmark_version=pytest_benchmark.__version__,
        )


def uses(item: pytest.Item, fixture: str) -> bool:
    return fixture in getattr(item, "fixturenames", ())


def is_benchmark(item: pytest.Item) -> bool:
    return uses(item, "benchmark") or bool(item.get_closest_marker("benchmark"))


def why_skipped(report: pytest.TestReport | pytest.CollectReport) -> str:
    if isinstance(report.longrepr, tuple):
        _, _, reason = report.longrepr
        return reason.removeprefix("Skipped: ")
    return "it is expected to fail"


def _python_facts() -> dict[str, object]:
    """This Python, under the keys of pytest-benchmark's `machine_info`."""
    own_version = getattr(sys, "pypy_version_info", sys.version_info)[:3]
    return {
        "python_implementation": platform.python_implementation(),
        "python_implementation_version": ".".join(map(str, own_version)),
        "python_version": platform.python_version(),
        "python_compiler": platform.python_compiler(),
        "python_build": platform.python_build(),
        "python_bits": sys.maxsize.bit_length() + 1,
    }
