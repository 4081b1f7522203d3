"""The benchmarks/ folder, run by pytest as one process of `monte bench`."""

import contextlib
import io
import tempfile
import time
from collections.abc import Generator
from functools import partial
from pathlib import Path

import pytest

from monte.faults import Fault
from monte.fresh import Progress
from monte.timing.machine import CHECKOUT
from monte.timing.plugin import Process
from monte.timing.runner import Document, in_processes

# A wheel carries the repository's benchmarks/ folder as monte/_suite.
_INSTALLED = Path(__file__).resolve().parents[1] / "_suite"
SUITE = _INSTALLED if _INSTALLED.is_dir() else CHECKOUT / "benchmarks"


def run_suite(
    options: list[str], runs: int, failed: dict[str, str], progress: Progress
) -> Generator[Document, None, None]:
    with tempfile.TemporaryDirectory(prefix="monte-") as shared:
        measure = partial(_measure, options, runs, Path(shared), time.monotonic())
        yield from in_processes(measure, runs, "backend", failed, progress)


def _measure(
    options: list[str], runs: int, shared: Path, began: float, run: int, failed: dict[str, str]
) -> Document:
    process, output = Process(run, runs, failed, shared, began), io.StringIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        settings = Path(folder, "pytest.ini")
        settings.write_text("[pytest]\n")
        arguments = [
            *(str(SUITE), "-c", str(settings), f"--rootdir={SUITE}", f"--confcutdir={SUITE}"),
            *(f"--basetemp={folder}/work", f"--benchmark-storage={folder}", "--assert=plain"),
            *("-p", "pytest_benchmark.plugin", "-p", "no:cacheprovider", "-p", "no:faulthandler"),
            *("-q", "--color=no", "-m", "not slow", *options),
        ]
        status = pytest.main(arguments, plugins=[process])
    # A wrong contender fails its tests too, but that is a finding, and is in the report.
    if not process.report or (status and not process.report["monte"]["failed"]):
        raise Fault(" ".join(output.getvalue().strip().splitlines()[-4:]))
    return process.report
