"""Reasons to doubt a report, each with its remedy."""

import math
from itertools import pairwise
from statistics import quantiles

from monte.reports.model import Report, Row
from monte.reports.speedups import control
from monte.text import counted

BUSY = 0.25  # of all the cores
NOISY_YARDSTICK = 1.25  # its upper quartile over its lower
NOISY_CONTROL = 0.05


def about(report: Report) -> list[str]:
    notes = [f"{why}. It has no timings; monte check tells more." for why in report.failed.values()]
    notes += [f"Skipped {name}: {why}." for name, why in report.skipped.items()]
    if broken := sum(map(_disordered, report.rows)):
        notes.append(
            f"Inconsistent statistics in {counted(broken, 'row')}: min <= q1 <= median <= q3 <= "
            "max does not hold, so the file was edited or damaged. Run the benchmarks again."
        )
    if report.traced:
        notes.append(
            "Coverage, a profiler or a debugger was attached, which slows Python code most. "
            "Run without it (for pytest-cov, --no-cov)."
        )
    if report.debug_build:
        notes.append("This is a debug build of Python, which is much slower. Use a release build.")
    if report.busy > BUSY:
        notes.append(
            f"The machine was busy: {report.busy:.0%} of its CPU time was in use before timing. "
            "Close other programs and run again."
        )
    if noise := _noise(report):
        notes.append(
            f"The machine was noisy: {noise}. Trust the speed-ups over the raw times, and for "
            "narrower intervals use a quieter machine or more runs (monte bench --runs 10)."
        )
    return notes


def _disordered(row: Row) -> bool:
    stats = [row.stats[key] for key in ("min", "q1", "median", "q3", "max") if key in row.stats]
    return any(a > b and not math.isclose(a, b) for a, b in pairwise(stats))


def _noise(report: Report) -> str:
    same = control(report)
    if same and abs(same.log) > NOISY_CONTROL:
        return f"the same backend timed twice differed by {math.expm1(abs(same.log)):.0%}"
    times = [time for row in report.rows for run in row.runs for time in run.yardstick]
    if len(times) > 3:
        lower, _, upper = quantiles(times)
        if upper > NOISY_YARDSTICK * lower > 0:
            return f"a fixed loop's time varied by {upper / lower - 1:.0%} between its quartiles"
    return ""
