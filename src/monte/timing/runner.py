"""Running the suite in fresh processes, one after another."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from monte.timing.workloads import PACES

_PACKAGE = Path(__file__).resolve().parents[1]
CHECKOUT = _PACKAGE.parents[1]
# A wheel carries the repository's benchmarks/ folder as monte/_suite.
SUITE = _PACKAGE / "_suite" if (_PACKAGE / "_suite").is_dir() else CHECKOUT / "benchmarks"

QUICK_STARTUPS = 3  # Numba's cold start alone would otherwise take a third of a quick bench


def run_suite(
    runs: int, options: list[str], progress: Callable[[float], object]
) -> Iterator[dict[str, Any]]:
    """Yield each process's report. `progress` is told how many runs are done, with fractions."""
    # Nothing that the user has set up for other pytest projects may change what is measured.
    environment = {key: x for key, x in os.environ.items() if not key.startswith("PYTEST_")}
    environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONIOENCODING": "utf-8:replace"}
    with tempfile.TemporaryDirectory(prefix="monte-") as folder:
        settings = Path(folder, "pytest.ini")
        settings.write_text("[pytest]\n")
        for run in range(runs):
            output = Path(folder, f"{run}.json")
            left_out = "--quick" in options and run >= QUICK_STARTUPS
            command = [
                *(sys.executable, "-P", "-m", "pytest", str(SUITE), "-c", str(settings)),
                *(f"--rootdir={SUITE}", f"--confcutdir={SUITE}", f"--basetemp={folder}/work"),
                *("-p", "pytest_benchmark.plugin", "-p", "no:cacheprovider", "-v", "--color=no"),
                *("-m", "not slow", "-k", "not test_startup" if left_out else "", "--shuffle"),
                *(f"--benchmark-json={output}", f"--benchmark-storage={folder}", *options),
            ]
            trouble = _follow(command, environment, lambda share, run=run: progress(run + share))
            report = json.loads(output.read_bytes()) if output.exists() else {}
            # A wrong backend fails its tests too, but that is a finding, and is in the report.
            if not report or (trouble and not report["monte"]["failed"]):
                raise ValueError(f"benchmark process {run + 1} failed: {trouble or 'no report'}")
            environment.setdefault(PACES, json.dumps(_paces(report)))
            yield report


def _follow(
    command: list[str], environment: dict[str, str], progress: Callable[..., object]
) -> str:
    """Run pytest to its end, and return its last words unless all went as it should."""
    lines = []
    with subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                lines.append(line.strip())
                if done := re.search(r"\[ *(\d+)%\]$", lines[-1]):
                    progress(int(done[1]) / 100)
        except BaseException:
            process.kill()
            raise
    if process.returncode == 2 and any("KeyboardInterrupt" in line for line in lines):
        raise KeyboardInterrupt
    last_words = " ".join(filter(None, lines[-4:]))
    return f"exit status {process.returncode}, after: {last_words}" if process.returncode else ""


def _paces(report: dict[str, Any]) -> dict[str, int]:
    rows = (row for row in report["benchmarks"] if row["group"] == "throughput-puzzle")
    return {row["extra_info"]["backend"]: row["extra_info"]["games"] for row in rows}
