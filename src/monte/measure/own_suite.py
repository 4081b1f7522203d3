"""The benchmarks/ folder, run by pytest as one run of `monte bench`."""

import contextlib
import io
import os
import tempfile
from pathlib import Path

import pytest

from monte.measure.machine import CHECKOUT
from monte.measure.runs import Run
from monte.schema import Document
from monte.system.errors import ContenderError

# A wheel carries the repository's benchmarks/ folder as monte/_suite.
_INSTALLED = Path(__file__).resolve().parents[1] / "_suite"
SUITE = _INSTALLED if _INSTALLED.is_dir() else CHECKOUT / "benchmarks"


def run_suite(options: list[str], run: Run) -> Document:
    """Run pytest in this process, and return the run's report, or raise with why not.

    `run` is passed as a plugin, so that the suite can leave its report in `document`.
    """
    # Nothing that the user has set up for other projects may change what is measured.
    os.environ["PYTEST_ADDOPTS"] = ""
    os.environ["PYTEST_PLUGINS"] = ""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    folder = tempfile.mkdtemp()  # inside the one that `isolation.Job` removes
    arguments = [
        str(SUITE),
        f"--config-file={os.devnull}",
        f"--rootdir={SUITE}",
        f"--confcutdir={SUITE}",
        f"--basetemp={folder}/work",
        f"--benchmark-storage={folder}",
        "--color=no",
        "--quiet",
        *("-p", "pytest_benchmark.plugin"),
        # Nobody reads this pytest's output, so it needs none of its aids to debugging.
        "--assert=plain",
        *("-p", "no:cacheprovider"),
        *("-p", "no:faulthandler"),
        *("-p", "no:logging"),
        *("-m", "not slow"),
        *options,
    ]
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        status = pytest.main(arguments, plugins=[run])

    # Timed code that is wrong fails its tests, but that is a finding for the report.
    has_passed = status == pytest.ExitCode.OK
    if run.document and (has_passed or run.document["monte"]["failures"]):
        return run.document
    if status == pytest.ExitCode.NO_TESTS_COLLECTED:
        raise ContenderError(f"-k, or another filter, matches no test in {SUITE}")
    printed = output.getvalue().strip()
    last_lines = printed.splitlines()[-4:]
    raise ContenderError(" ".join(last_lines))
