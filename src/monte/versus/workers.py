"""Our end of one side's worker."""

import re
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path

import monte
from monte.display.text import counted, few
from monte.system.errors import ContenderError, UsageError
from monte.system.worker import Worker
from monte.versus.messages import REPLIES, Collected, ListModules, Module, Modules
from monte.versus.sides import Side
from monte.versus.suites import PairedSuite

_SCRIPT = """
import types
package = types.ModuleType("_monte")
package.__path__ = [sys.argv.pop(1)]
sys.modules["_monte"] = package
from _monte.versus.side_pytest import main
main(requests, replies, sys.argv[1:])
"""
_ERROR_LINE = re.compile(r"^(?:E +|ERROR: )(?!usage:)(.*)|: error: (.*)", re.MULTILINE)


class SideWorker:
    def __init__(self, stack: ExitStack, side: Side, suite: PairedSuite) -> None:
        self.side = side
        self._suite = suite
        self._log = side.scratch / "pytest.log"
        arguments = [
            str(Path(monte.__file__).parent),
            f"--rootdir={side.project}",
            f"--override-ini=cache_dir={side.scratch / 'cache'}",
            f"--benchmark-storage={side.scratch}",
            "--benchmark-enable",
            "--color=no",
            "--quiet",
            *suite.pytest_arguments(side),
        ]
        worker = Worker(
            stack,
            side.python,
            _SCRIPT,
            arguments,
            REPLIES,
            environment=side.environment() | suite.variables,
            folder=side.working_folder,
            output=stack.enter_context(self._log.open("wb")),
        )
        self.send = worker.send
        self.receive = worker.receive

    def wait_until_collected(self, borrows_the_suite: bool) -> None:
        """A suite that was written for the other side need not all load on this one."""
        try:
            collected = self.receive()
        except ContenderError as crash:
            raise self._refusal(self._last_error() or crash.cause) from None
        assert isinstance(collected, Collected)
        self.collected = collected
        if collected.errors and not (borrows_the_suite and collected.tests):
            errors = []
            for file, cause in collected.errors.items():
                errors.append(f"{file}: {cause}")
            raise self._refusal(few(errors, separator="; "))
        if not collected.tests:
            raise self._refusal(self._why_no_tests())

    def imported_modules(self) -> list[Module]:
        self.send(ListModules())
        modules = self.receive()
        assert isinstance(modules, Modules)
        return modules.imported

    def _refusal(self, cause: str) -> UsageError:
        cause = cause.replace(f"{self.side.project}/", "")
        return UsageError(f"{self.side.label} cannot run the suite: {cause}")

    def _last_error(self) -> str:
        log = self._log.read_text(errors="replace").strip()
        if errors := _ERROR_LINE.findall(log):
            return "".join(errors[-1])
        return log.rpartition("\n")[2]

    def _why_no_tests(self) -> str:
        if deselected := self.collected.deselected:
            benchmarks = counted(deselected, "benchmark")
            return f"-k, or another filter, matches none of its {benchmarks}"
        if missed := self._files_not_collected():
            return (
                f"pytest collects only {few(self.collected.file_patterns)}, so it "
                f"passed over {few(missed)}; name each with --suite, or end the "
                "command with -- -o 'python_files=*.py'"
            )
        return "it has no test that uses the benchmark fixture"

    def _files_not_collected(self) -> list[str]:
        """Those that look as if they held benchmarks."""
        patterns = [*self.collected.file_patterns, "conftest.py"]
        missed = []
        for path in self._suite.paths:
            for file in sorted((self.side.working_folder / path).rglob("*.py")):
                is_collected = any(fnmatch(file.name, pattern) for pattern in patterns)
                if not is_collected and b"benchmark" in file.read_bytes():
                    missed.append(file.name)
        return missed
