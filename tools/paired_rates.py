"""How often is `monte versus` right on a busy machine? Prints the table in docs/figures.md.

    python tools/paired_rates.py

It compares a suite of four 1 ms tests with a copy of itself, and with a copy in which one test does
10% more work and another 3% more. The two series run at once, beside busy loops that come and go.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

from repeatability import BUSY

RUNS = 20
SUITE = """
import json, random, zlib
import numpy as np

NUMBERS = [random.Random(i).random() for i in range(5000)]

def test_python(benchmark):
    benchmark(lambda: sum(x & 7 for x in range(round(15_000 * {first}))))

def test_numpy(benchmark):
    rng = np.random.default_rng(1)
    benchmark(rng.standard_normal, round(50_000 * {second}))

def test_sort(benchmark):
    benchmark.pedantic(list.sort, setup=lambda: ((NUMBERS.copy(),), {{}}), rounds=20)

def test_compress(benchmark):
    benchmark(zlib.compress, json.dumps(NUMBERS[:900]).encode())
"""
SIDES = {"base": (1, 1), "same": (1, 1), "slowed": (1.1, 1.03)}


def versus(folder: Path, other: str) -> dict[str, Any]:
    arguments = ["versus", "base", other, "--suite=test_four.py", "--fail-slower=5", "--json"]
    started = time.monotonic()
    command = [sys.executable, "-m", "monte", *arguments]
    found = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)
    rows = {row["name"].rpartition("test_")[2]: row for row in found["rows"]}
    print(other, found["gate"]["answer"], file=sys.stderr)
    return {"rows": rows, "status": found["gate"]["status"], "took": time.monotonic() - started}


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name, (first, second) in SIDES.items():
            (folder / name).mkdir()
            (folder / name / "test_four.py").write_text(SUITE.format(first=first, second=second))
        for _ in range(os.cpu_count() or 1):
            stack.callback(subprocess.Popen([sys.executable, "-c", BUSY]).kill)
        with ThreadPoolExecutor(2) as pool:
            done = list(pool.map(versus, [folder] * 2 * RUNS, ["same", "slowed"] * RUNS))
    same, slowed = done[::2], done[1::2]
    ends = [row["time_ratio_intervals"][1] for run in same for row in run["rows"].values()]
    figures = {
        "Same code: intervals that hold 1": [low <= 1 <= high for low, high in ends],
        "Same code: a 5% gate fails": [run["status"] == 1 for run in same],
        "Same code: it answers": [run["status"] != 2 for run in same],
        "10% more work is called slower": [
            run["rows"]["python"]["verdicts"][1] == "slower" for run in slowed
        ],
        "3% more work reads 1% to 5%": [
            1.01 <= run["rows"]["numpy"]["time_ratios"][1] <= 1.05 for run in slowed
        ],
    }
    for question, each in figures.items():
        print(f"| {question} | {sum(each)} of {len(each)} |")
    print(f"| Median half-width | {median((high - low) / 2 for low, high in ends):.1%} |")
    print(f"| Median time of a run | {median(run['took'] for run in done):.0f} s |")


if __name__ == "__main__":
    main()
