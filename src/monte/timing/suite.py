"""The benchmarks/ folder, run by pytest as one process of `monte bench`."""

import contextlib
import io
import os
import tempfile
from pathlib import Path

import pytest

from monte.schema import Document
from monte.system.faults import Fault
from monte.timing.machine import CHECKOUT
from monte.timing.runner import Process

# A wheel carries the repository's benchmarks/ folder as monte/_suite.
_INSTALLED = Path(__file__).resolve().parents[1] / "_suite"
SUITE = _INSTALLED if _INSTALLED.is_dir() else CHECKOUT / "benchmarks"


def run_suite(options: list[str], process: Process) -> Document:
    # Nothing that the user has set up for other pytest projects may change what is measured.
    os.environ.update(PYTEST_ADDOPTS="", PYTEST_PLUGINS="", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    folder, output = tempfile.mkdtemp(), io.StringIO()  # inside the one that `fresh` removes
    arguments = [
        *(str(SUITE), "-c", os.devnull, f"--rootdir={SUITE}", f"--confcutdir={SUITE}"),
        *(f"--basetemp={folder}/work", f"--benchmark-storage={folder}", "--assert=plain"),
        *("-p", "pytest_benchmark.plugin", "-p", "no:cacheprovider", "-p", "no:faulthandler"),
        *("-q", "--color=no", "-m", "not slow", *options),
    ]
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        status = pytest.main(arguments, plugins=[process])
    # A wrong contender fails its tests too, but that is a finding, and is in the report.
    if not process.document or (status and not process.document["monte"]["failures"]):
        raise Fault(" ".join(output.getvalue().strip().splitlines()[-4:]))
    return process.document
