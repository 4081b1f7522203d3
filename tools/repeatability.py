"""Does `monte bench --quick` give the same answer twice here? For docs/figures.md.

    python tools/repeatability.py FOLDER

It makes thirty reports of unchanged code, and then four in which two backends are
slowed on purpose. Every second report runs beside a fitfully busy process. Reports that
are already in FOLDER are used again.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from itertools import permutations, product
from pathlib import Path
from statistics import fmean, median, stdev

from neighbour import busy_neighbour

import monte
from monte.display import markdown
from monte.display.content import Section, Table
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate, Status, Verdict, judge
from monte.reports.analyse.speedups import speedups_in
from monte.reports.model import Report
from monte.reports.read.load import load
from monte.stats.estimates import Estimate

UNCHANGED_REPORTS = 30
SLOWED_REPORTS = 4
BACKENDS = monte.backend_names()
SLOWDOWNS = {1.2: 10, 1.1: 5}  # each with the --fail-slower that should catch it

SLOWING = str(Path(__file__).parent / "inputs/slowing")

Figures = dict[str, list[Estimate]]  # for each backend, one from each report


def slowed_in(index: int) -> dict[float, str]:
    """For each factor, the backend that one of the slowed reports slows by it."""
    return {
        factor: BACKENDS[(index + 3 * step) % len(BACKENDS)]
        for step, factor in enumerate(SLOWDOWNS)
    }


def bench(path: Path, busy: bool, slowed: dict[float, str]) -> None:
    environment = dict(os.environ)
    with ExitStack() as stack:
        if slowed:
            factors = {backend: factor for factor, backend in slowed.items()}
            environment["SLOWED_BY"] = json.dumps(factors)
            environment["PYTHONPATH"] = os.pathsep.join([SLOWING, *sys.path[1:]])
        if busy:
            stack.enter_context(busy_neighbour())
        command = [sys.executable, "-m", "monte", "bench", "--quick", "-o", path]
        started = time.monotonic()
        done = subprocess.run(command, env=environment, capture_output=True, check=True)
        seconds = time.monotonic() - started
    again = done.stderr.count(b"Other work slowed")
    print(f"{path.name}: {seconds:.1f} s, {again} run again", file=sys.stderr)


def series(folder: Path, slowed: bool) -> list[Report]:
    reports = []
    for index in range(SLOWED_REPORTS if slowed else UNCHANGED_REPORTS):
        path = folder / f"{'slowed' if slowed else 'unchanged'}-{index}.json"
        if not path.exists():
            bench(path, busy=index % 2 == 1, slowed=slowed_in(index) if slowed else {})
        reports.append(load(path))
    return reports


def times_in(reports: list[Report], group: str) -> Figures:
    times = defaultdict(list)
    for report in reports:
        for row in report.rows_in(group):
            times[row.contender].append(row.time.estimate())
    return times


def gains_in(reports: list[Report], group: str) -> Figures:
    gains = defaultdict(list)
    for report in reports:
        for name, gain in speedups_in(report, group).items():
            gains[name].append(gain)
    return gains


def spreads(figures: Figures) -> str:
    """The range of the standard deviations, with NumPy's two apart."""
    deviations = {
        name: stdev(each.log for each in its) for name, its in figures.items()
    }
    plain = deviations.pop("numpy")
    tuned = deviations.pop("numpy-tuned")
    others = f"{min(deviations.values()):.1%} to {max(deviations.values()):.1%}"
    return f"{others} (NumPy's two: {plain:.1%} and {tuned:.1%})"


def coverage(groups: list[Figures]) -> str:
    covered = []
    half_widths = []
    for estimates in (each for figures in groups for each in figures.values()):
        for estimate in estimates:
            low, high = estimate.interval()
            others = fmean(other.value for other in estimates if other is not estimate)
            covered.append(low <= others <= high)
            half_widths.append((high - low) / 2 / estimate.value)
    share = f"{sum(covered)} of {len(covered)}, {fmean(covered):.0%}"
    return f"{share}; median half-width {median(half_widths):.1%}"


def repeats(reports: list[Report]) -> dict[str, str]:
    groups = reports[0].groups("throughput")
    times = [times_in(reports, group) for group in groups]
    gains = [gains_in(reports, group) for group in groups]
    covers = "95% intervals on {} that cover the mean of the other reports"
    return {
        "Standard deviation of a puzzle time between reports": spreads(times[0]),
        "The same for a speed-up": spreads(gains[0]),
        covers.format("times"): coverage(times),
        covers.format("speed-ups"): coverage(gains),
    }


def counted(statuses: list[Status]) -> str:
    counts = Counter(statuses)
    return (
        f"Of {len(statuses)} pairs, {counts[Status.PASSED]} pass, "
        f"{counts[Status.FAILED]} fail, and {counts[Status.NO_ANSWER]} have no answer"
    )


def false_alarms(reports: list[Report]) -> dict[str, str]:
    answers = {}
    for kind, chosen in {"all": reports, "quiet": reports[::2]}.items():
        pairs = permutations(chosen, 2)
        statuses = [judge(Comparison(list(pair)), 10).status for pair in pairs]
        answers[f"--fail-slower 10, unchanged code, {kind} reports"] = counted(statuses)
    return answers


def status_for(backend: str, gate: Gate) -> Status:
    """From its own rows, so that the other slowed backend cannot fail for it."""
    verdicts = {
        change.match.row: verdict
        for change, verdict in gate.verdicts.items()
        if change.match.row.contender == backend
    }
    if Verdict.SLOWER in verdicts.values():
        return Status.FAILED
    is_main = gate.comparison.baseline.is_throughput
    main_verdicts = {verdicts[row] for row in verdicts if is_main(row)}
    if not main_verdicts or Verdict.INCONCLUSIVE in main_verdicts:
        return Status.NO_ANSWER
    return Status.PASSED


def catches(unchanged: list[Report], slowed: list[Report]) -> dict[str, str]:
    answers = {}
    for factor, percent in SLOWDOWNS.items():
        statuses = []
        for before, (index, after) in product(unchanged, enumerate(slowed)):
            gate = judge(Comparison([before, after]), percent)
            statuses.append(status_for(slowed_in(index)[factor], gate))
        question = f"--fail-slower {percent}, a backend made {factor} times slower"
        answers[question] = counted(statuses)
    return answers


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    unchanged = series(folder, slowed=False)
    slowed = series(folder, slowed=True)
    answers = repeats(unchanged) | false_alarms(unchanged) | catches(unchanged, slowed)
    table = Table(["Question", "Result"], list(answers.items()), text_columns=2)
    print(markdown.render([Section("Repeatability", [table])]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
