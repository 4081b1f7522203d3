"""Reasons to doubt reports, each with its remedy, and each given once however many it concerns."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from monte.display.text import counted, few, listed
from monte.reports.analyse.speedups import control
from monte.reports.model import Report, Row

BUSY = 0.25  # of all the cores
DISTURBED = 1.25  # typical time over undisturbed time
NOISY_CONTROL = 0.05
SHORT_CALL = 1e-4  # seconds

Caution = tuple[str, str]  # a sentence, and the figure for the {} in it, if it has one


def about(reports: list[Report]) -> list[str]:
    found: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for report in reports:
        for text, figure in (*_about_the_file(report), *_about_the_run(report)):
            found[text].append((report.label, figure))
    live = len(reports) == 1 and not reports[0].path  # just measured, so it needs no label
    notes = []
    for text, cases in found.items():
        labels, figures = (list(dict.fromkeys(column)) for column in zip(*cases, strict=True))
        note = text.replace("{}", few(figures)) if any(figures) else text
        notes.append(note if live else f"{few(labels, 8)}: {note}")
    return notes


def _about_the_file(report: Report) -> Iterator[Caution]:
    for why in report.failed.values():
        yield f"{why}. It has no timings.", ""
    for name, why in report.skipped.items():
        yield f"Skipped {name}: {why}.", ""
    if broken := sum(map(_disordered, report.rows)):
        yield (
            "Inconsistent statistics in {}: min <= q1 <= median <= q3 <= max does not hold, so "
            "the file was edited or damaged. Run the benchmarks again.",
            counted(broken, "row"),
        )
    if report.ours and (bare := sum(not row.rounds for row in report.rows)):
        yield (
            "The rounds of {} were removed, so only their median times are left, which are higher "
            "than undisturbed ones. Use the report as it was saved.",
            counted(bare, "row"),
        )
    if report.mixed:
        yield "The pooled runs differ in {}. Pool only runs of one set-up.", listed([*report.mixed])
    if report.format == 1:
        yield (
            "Saved in format 1, which took each benchmark's rounds in stretches, not all through "
            "the run. Such times repeat less well; for firmer ones, run monte bench again.",
            "",
        )


def _about_the_run(report: Report) -> Iterator[Caution]:
    if report.traced:
        yield (
            "Coverage, a profiler or a debugger was attached, which slows Python code most. "
            "Run without it (for pytest-cov, --no-cov).",
            "",
        )
    if report.debug_build:
        yield "This is a debug build of Python, which is much slower. Use a release build.", ""
    if report.busy > BUSY:
        yield (
            "The machine was busy: {} of its CPU time was in use before timing. Close other "
            "programs and run again.",
            f"{report.busy:.0%}",
        )
    rows = report.of_kind("throughput")
    if rows and (disturbed := median(row.median / row.time.value for row in rows)) > DISTURBED:
        yield (
            "The machine was disturbed: typical times were {} above the undisturbed ones shown. If "
            "it was never idle, those are too high as well; a quieter machine would tell.",
            f"{disturbed - 1:.0%}",
        )
    if (same := control(report)) and abs(same.log) > NOISY_CONTROL:
        yield (
            "The same code, timed twice, differed by {}, so smaller differences mean nothing. Use "
            "a quieter machine or more processes (--runs 10).",
            f"{math.expm1(abs(same.log)):.0%}",
        )
    short = [row.backend for row in rows if row.stats["median"] < SHORT_CALL]
    if short and report.workload.command == "bench":
        yield (
            "Timed calls of {} were so short that most of their time may be the cost of calling. "
            "Raise its chunk_games.",
            listed([*dict.fromkeys(short)]),
        )


def _disordered(row: Row) -> bool:
    stats = [row.stats[key] for key in ("min", "q1", "median", "q3", "max") if key in row.stats]
    return any(a > b and not math.isclose(a, b) for a, b in pairwise(stats))
