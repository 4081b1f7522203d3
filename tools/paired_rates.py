"""How often is `monte versus` right on a busy machine? For docs/figures.md.

    python tools/paired_rates.py

It compares a suite of four 1 ms tests with a copy of itself, and with a copy in which
one test does 10% more work and another 3% more. The two series run at once, beside busy
loops that come and go.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from neighbour import busy_neighbour

from monte.schema import Document

RUNS = 20
SUITE = (Path(__file__).parent / "inputs/test_four.py").read_text(encoding="utf-8")
WORK = """
NUMPY_DRAWS = {draws}

def edited():
    return sum(x & 7 for x in range({steps}))

def unedited():
    return sum(x & 3 for x in range(7500))

def both_parts():
    return edited() + unedited()
"""
AMOUNTS = {
    "base": {"steps": 7500, "draws": 50_000},
    "same": {"steps": 7500, "draws": 50_000},
    "slowed": {"steps": 9000, "draws": 51_500},
}


class Answer(NamedTuple):
    rows: dict[str, Document]  # by the test's name, without test_
    status: int
    seconds: float


def versus(folder: Path, side: str) -> Answer:
    options = ["--suite=test_four.py", "--fail-slower=5", "--json"]
    command = [sys.executable, "-m", "monte", "versus", "base", side, *options]
    started = time.monotonic()
    process = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    seconds = time.monotonic() - started
    printed = json.loads(process.stdout)
    print(side, printed["gate"]["answer"], file=sys.stderr)
    rows = {row["name"].rpartition("test_")[2]: row for row in printed["rows"]}
    return Answer(rows, process.returncode, seconds)


def measure() -> list[Answer]:
    """For the same code and the slowed code in turn."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for side, amounts in AMOUNTS.items():
            (folder / side).mkdir()
            (folder / side / "test_four.py").write_text(SUITE)
            (folder / side / "work.py").write_text(WORK.format(**amounts))
        for _ in range(os.cpu_count() or 1):
            stack.enter_context(busy_neighbour())
        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(partial(versus, folder), ["same", "slowed"] * RUNS))


def print_count(question: str, answers: list[bool]) -> None:
    print(f"| {question} | {sum(answers)} of {len(answers)} |")


def main() -> None:
    answers = measure()
    same = answers[::2]
    slowed = answers[1::2]
    same_rows = [row for answer in same for row in answer.rows.values()]
    intervals = [row["time_ratio_intervals"][1] for row in same_rows]
    verdicts_at_10 = [answer.rows["python"]["verdicts"][1] for answer in slowed]
    ratios_at_3 = [answer.rows["numpy"]["time_ratios"][1] for answer in slowed]

    holding_one = [low <= 1 <= high for low, high in intervals]
    print_count("Same code: intervals that hold 1", holding_one)
    print_count("Same code: a 5% gate fails", [answer.status == 1 for answer in same])
    print_count("Same code: it answers", [answer.status != 2 for answer in same])
    caught = [verdict == "slower" for verdict in verdicts_at_10]
    print_count("10% more work is called slower", caught)
    read_well = [1.01 <= ratio <= 1.05 for ratio in ratios_at_3]
    print_count("3% more work reads 1% to 5%", read_well)
    named = [
        {cause["function"] for cause in answer.rows["python"]["causes"]}
        for answer in slowed
    ]
    print_count("The edited function is named", ["edited" in each for each in named])
    print_count("Another is named", [bool(each - {"edited"}) for each in named])

    half_width = median((high - low) / 2 for low, high in intervals)
    seconds = median(answer.seconds for answer in answers)
    print(f"| Median half-width | {half_width:.1%} |")
    print(f"| Median time of a run | {seconds:.0f} s |")


if __name__ == "__main__":
    main()
