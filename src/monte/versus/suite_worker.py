"""Our end of a worker that runs someone's pytest-benchmark tests."""

import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

import monte
from monte.display.progress import tell
from monte.display.text import counted, few
from monte.system.errors import ContenderError, UsageError
from monte.system.files import short_temporary_folder
from monte.system.worker import Worker
from monte.versus.worker.messages import REPLIES, Collected, EndSession, TestsOver
from monte.versus.worker.names import SCRATCH

MOST_SHOWN = 10

# pytest's "E   cause" and "ERROR: cause", or argparse's "pytest: error: cause".
_ERROR_LINE = re.compile(r"^(?:E +|ERROR: )(?!usage:)(.*)|: error: (.*)", re.MULTILINE)


class SuiteError(UsageError):
    """The tests cannot be collected, or none of them is a benchmark."""


@dataclass(frozen=True)
class Launch:
    """How to start pytest on a suite."""

    label: str  # who runs it, as an error would say
    python: str
    folder: Path  # to run in
    scratch: Path  # for all that pytest would leave in that folder
    variables: dict[str, str]
    targets: list[str]  # as pytest takes them: each a path, perhaps with ::test
    options: list[str]


class SuiteWorker:
    def __init__(self, stack: ExitStack, launch: Launch) -> None:
        """Start pytest in a worker process. Closing `stack` waits for it to end."""
        self._launch = launch
        self._log = launch.scratch / "pytest.log"
        # A test may make a socket in TMPDIR, and a socket's path must be short.
        temporary = stack.enter_context(short_temporary_folder())
        folders = {"TMPDIR": str(temporary), SCRATCH: str(launch.scratch)}
        arguments = [
            str(Path(monte.__file__).parent),  # to load our plugin from
            f"--override-ini=cache_dir={launch.scratch / 'pytest'}",
            f"--benchmark-storage={launch.scratch}",
            "--benchmark-enable",
            "-Wignore:Module already imported",  # pytest-benchmark, by the worker
            "--color=no",
            "--quiet",
            *launch.targets,
            *launch.options,
        ]
        self._worker = Worker(
            stack,
            launch.python,
            "tests",  # the kind of worker: one that runs pytest
            arguments,
            REPLIES,
            environment=launch.variables | folders,
            folder=launch.folder,
            output=stack.enter_context(self._log.open("wb")),
        )
        self._has_hung = False
        stack.push(self._let_the_session_end)

    def send(self, message: object) -> None:
        self._worker.send(message)

    def receive(self) -> object:
        try:
            return self._worker.receive()
        except ContenderError as error:
            self._has_hung = error.kind == "hung"
            raise

    @cached_property
    def collected(self) -> Collected:
        """What pytest found. It is the worker's first message, which this waits for."""
        try:
            collected = self.receive()
        except ContenderError as crash:
            raise self._refusal(self._last_error() or crash.cause) from None
        assert isinstance(collected, Collected)
        return collected

    def require_tests(self, may_fail: set[str]) -> None:
        """Raise if there is no test, or a file not in `may_fail` was not collected."""
        errors = self.collected.errors
        has_unexpected_errors = bool(errors.keys() - may_fail)
        has_only_errors = bool(errors) and not self.collected.tests
        if has_unexpected_errors or has_only_errors:
            causes = [f"{file}: {cause}" for file, cause in errors.items()]
            raise self._refusal(few(causes, separator="; "))
        if not self.collected.tests:
            raise self._refusal(self._why_no_tests())

    def end_session(self) -> TestsOver:
        """Hear the worker's last message, and let pytest go on to its clean-up."""
        over = self.receive()
        assert isinstance(over, TestsOver)
        self._worker.watchdog.note_descendants()
        self.send(EndSession())
        return over

    def _let_the_session_end(
        self, raised: type[BaseException] | None, *details: object
    ) -> None:
        """Wait for its clean-up, which only a second Ctrl-C cuts short."""
        is_interrupted = raised is KeyboardInterrupt
        if is_interrupted or self._has_hung:
            self._worker.interrupt()
        try:
            self._worker.wait_for_exit()
        except KeyboardInterrupt:
            if not is_interrupted:
                self._let_the_session_end(KeyboardInterrupt)
            raise

    def _refusal(self, cause: str) -> SuiteError:
        cause = cause.replace(f"{self._launch.folder}/", "")
        return SuiteError(f"{self._launch.label} cannot run the suite: {cause}")

    def _last_error(self) -> str:
        """The last error in pytest's log, or else the log's last line.

        If pytest did not know pytest-benchmark's flags, it gives the remedy instead.
        """
        log = self._log.read_text(errors="replace").strip()
        plugin_is_off = re.search("unrecognized arguments: .*--benchmark-storage", log)
        if plugin_is_off:
            return (
                "its settings switch pytest-benchmark off; to do without them, end the "
                "command with -- -o addopts="
            )
        if errors := _ERROR_LINE.findall(log):
            return "".join(errors[-1])  # only one of the pattern's groups has text
        return log.rpartition("\n")[2]

    def _why_no_tests(self) -> str:
        if deselected := self.collected.deselected:
            benchmarks = counted(deselected, "benchmark")
            return f"-k, or another filter, matches none of its {benchmarks}"
        if skipped := self.collected.files_skipped:
            reasons = [f"{file} is skipped: {why}" for file, why in skipped.items()]
            return few(reasons, separator="; ")
        if missed := self._files_not_collected():
            return (
                f"pytest collects only {few(self.collected.file_patterns)}, so it "
                f"passed over {few(missed)}; name each with --suite, or end the "
                "command with -- -o 'python_files=*.py'"
            )
        return "it has no test that uses the benchmark fixture"

    def _files_not_collected(self) -> list[str]:
        """The names of files that mention benchmarks, but that pytest passed over."""
        patterns = [*self.collected.file_patterns, "conftest.py"]
        missed = []
        for target in self._launch.targets:
            for file in sorted((self._launch.folder / target).rglob("*.py")):
                is_collected = any(fnmatch(file.name, pattern) for pattern in patterns)
                if not is_collected and b"benchmark" in file.read_bytes():
                    missed.append(file.name)
        return missed


@dataclass
class Remarks:
    """What pytest said of the tests. It may hold any value, so none of it is saved."""

    warnings: dict[str, None] = field(
        default_factory=dict
    )  # a set that keeps its order
    causes: dict[str, str] = field(default_factory=dict)  # by what went wrong
    files_left_out: int = 0

    def add_collection(self, collected: Collected) -> None:
        self.add_warnings(collected.warnings)
        self.files_left_out = max(self.files_left_out, collected.files_left_out)
        for file, reason in collected.files_skipped.items():
            self.add_skip(file, reason)

    def add_warnings(self, warnings: Iterable[str]) -> None:
        self.warnings |= dict.fromkeys(warnings)

    def add_skip(self, name: str, reason: str) -> None:
        self.causes[f"pytest skipped {name}"] = reason

    def tell(self) -> None:
        if self.files_left_out:
            tell(f"Left out {counted(self.files_left_out, 'file')} with no benchmark.")
        warned = [f"pytest warns: {warning}" for warning in self.warnings]
        explained = [f"{what}: {cause}" for what, cause in self.causes.items()]
        for lines in (warned, explained):
            for line in lines[:MOST_SHOWN]:
                tell(line)
            if len(lines) > MOST_SHOWN:
                tell(f"And {len(lines) - MOST_SHOWN} more like these.")
