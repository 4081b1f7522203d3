"""Does `monte bench --quick` give the same answer twice here? Prints the table in docs/figures.md.

    python tools/repeatability.py FOLDER

It makes ten reports of unchanged code, and then ten in which two backends are slowed on purpose.
Every second report runs beside a fitfully busy process. Reports already in FOLDER are reused.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import permutations
from pathlib import Path
from statistics import fmean, median, stdev

import monte
from monte.display import markdown
from monte.display.document import Section, Table
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import gate
from monte.reports.analyse.speedups import speedups_in
from monte.reports.model import Report
from monte.reports.read.load import load
from monte.stats.estimates import Estimate

REPORTS = 10
BACKENDS = monte.backend_names()
SLOWDOWNS = {1.2: 10, 1.1: 5}  # each with the --fail-slower that should catch it

BUSY = """
import random, time, numpy
table = numpy.ones(4_000_000)
while True:
    end = time.monotonic() + random.uniform(0.5, 4)
    while time.monotonic() < end:
        table.sum(), sum(range(50_000))
    time.sleep(random.uniform(0.5, 4))
"""
SLOWING = """
import time, monte.backends
real_import = monte.backends._import

def slowing_import(name):
    found = real_import(name)
    if name not in FACTORS:
        return found

    class Slowed(found):
        def run(self, games):
            started = time.perf_counter()
            tally = super().run(games)
            end = started + FACTORS[name] * (time.perf_counter() - started)
            while time.perf_counter() < end:
                pass
            return tally

    return Slowed

monte.backends._import = slowing_import
"""


def slowed_in(index: int) -> dict[str, float]:
    names = (BACKENDS[(index + 3 * step) % len(BACKENDS)] for step in range(len(SLOWDOWNS)))
    return dict(zip(names, SLOWDOWNS, strict=True))


def bench(path: Path, busy: bool, factors: dict[str, float]) -> Report:
    if not path.exists():
        with ExitStack() as stack:
            environment = dict(os.environ)
            if factors:
                folder = stack.enter_context(tempfile.TemporaryDirectory())
                Path(folder, "sitecustomize.py").write_text(f"FACTORS = {factors}\n{SLOWING}")
                environment["PYTHONPATH"] = os.pathsep.join([folder, *sys.path[1:]])
            if busy:
                neighbour = stack.enter_context(subprocess.Popen([sys.executable, "-c", BUSY]))
                stack.callback(neighbour.kill)
            started = time.monotonic()
            command = [sys.executable, "-m", "monte", "bench", "--quick", "-o", path]
            subprocess.run(command, env=environment, capture_output=True, check=True)
            print(f"{path.name}: {time.monotonic() - started:.1f} s", file=sys.stderr)
    return load(path)


def spreads(figures: dict[str, list[Estimate]]) -> str:
    """The range of the standard deviations, with NumPy's two apart."""
    found = {name: stdev(x.log for x in each) for name, each in figures.items()}
    numpy = [found.pop(name) for name in ("numpy", "numpy-tuned")]
    return "{:.1%} to {:.1%} (NumPy's two: {:.1%} and {:.1%})".format(
        min(found.values()), max(found.values()), *numpy
    )


def coverage(figures: list[list[Estimate]]) -> str:
    covered, halves = [], []
    for each in figures:
        for one in each:
            low, high = one.interval()
            covered.append(low <= fmean(x.value for x in each if x is not one) <= high)
            halves.append((high - low) / 2 / one.value)
    share = f"{sum(covered)} of {len(covered)}, {fmean(covered):.0%}"
    return f"{share}; median half-width {median(halves):.1%}"


def repeats(reports: list[Report]) -> list[list[str]]:
    times, gains = {}, {}
    for group in reports[0].groups("throughput"):
        rows = [report.by_backend(group) for report in reports]
        speeds = [speedups_in(report, group) for report in reports]
        times[group] = {name: [x[name].time.estimate() for x in rows] for name in rows[0]}
        gains[group] = {name: [x[name] for x in speeds] for name in speeds[0]}
    main = reports[0].main_group
    gates = [gate(Comparison(list(pair), gated=True), 10) for pair in permutations(reports, 2)]
    statuses = [each.status for each in gates]
    doubts = [x.verdict == "inconclusive" for each in gates for x in each.changes]
    covers = "95% intervals on {} that cover the mean of the other reports"
    return [
        ["Standard deviation of a puzzle time between reports", spreads(times[main])],
        ["The same for a speed-up", spreads(gains[main])],
        [covers.format("times"), coverage([x for g in times.values() for x in g.values()])],
        [covers.format("speed-ups"), coverage([x for g in gains.values() for x in g.values()])],
        [
            f"--fail-slower 10 on unchanged code, {len(gates)} ordered pairs",
            f"{statuses.count(0)} pass, {statuses.count(1)} fail, {statuses.count(2)} no answer; "
            f"{fmean(doubts):.0%} of rows inconclusive",
        ],
    ]


def catches(unchanged: list[Report], slowed: list[Report]) -> list[list[str]]:
    lines = []
    for factor, percent in SLOWDOWNS.items():
        caught = [
            any(
                slowed_in(index).get(change.match.row.backend) == factor
                for change in gate(Comparison([before, after], gated=True), percent).having(
                    "slower"
                )
            )
            for before in unchanged
            for index, after in enumerate(slowed)
        ]
        question = f"A backend made {factor} times slower is caught by --fail-slower {percent}"
        lines.append([question, f"{sum(caught)} of {len(caught)} pairs"])
    return lines


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    runs = [(index, index % 2 == 1) for index in range(REPORTS)]
    unchanged = [bench(folder / f"unchanged-{i}.json", busy, {}) for i, busy in runs]
    slowed = [bench(folder / f"slowed-{i}.json", busy, slowed_in(i)) for i, busy in runs]
    table = Table(["Question", "Result"], repeats(unchanged) + catches(unchanged, slowed), 2)
    print(markdown.render([Section("Repeatability", [table])]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
