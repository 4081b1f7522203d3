"""Reasons to doubt a report."""

import math
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from monte.reports.analyse.speedups import control
from monte.reports.model import Finding, Report, Row, Topic

BUSY = 0.25  # of all the cores
DISTURBED = 0.15  # two standard errors of the usual undisturbed time
NOISY_CONTROL = 0.05
SHORT_CALL = 1e-4  # seconds


def about(report: Report) -> Iterator[Finding]:
    header, same = report.header, control(report)
    rows = [] if header.pairing else report.of_kind("throughput")
    for name, failure in header.failures.items():
        yield Finding("failed", (report,), (name,), detail=failure.cause)
    for name, why in header.skipped.items():
        yield Finding("skipped", (report,), (name,), detail=why)
    if report.mixed:
        yield Finding("mixed", (report,), report.mixed)
    short = {row.backend: None for row in rows if row.stats["median"] < SHORT_CALL}
    if short and report.workload.command == "bench":
        yield Finding("short calls", (report,), tuple(short))

    errors = [row.time.estimate().error for row in rows]  # large if some met no quiet moment
    amounts_and_limits: dict[Topic, tuple[float, float]] = {
        "disordered": (sum(map(_disordered, report.rows)), 0),
        "no rounds": (sum(report.ours and not row.rounds for row in report.rows), 0),
        "format 1": (header.format == 1, 0),
        "traced": (any(state.traced for state in header.conditions), 0),
        "debug build": (header.machine.debug_build, 0),
        "busy": (median([state.busy or 0 for state in header.conditions] or [0]), BUSY),
        "disturbed": (math.expm1(2 * median(errors or [0])), DISTURBED),
        "noisy control": (math.expm1(abs(same.log)) if same else 0, NOISY_CONTROL),
    }
    for topic, (amount, limit) in amounts_and_limits.items():
        if amount > limit:
            yield Finding(topic, (report,), amount=amount)


def _disordered(row: Row) -> bool:
    stats = [row.stats[key] for key in ("min", "q1", "median", "q3", "max") if key in row.stats]
    return any(a > b and not math.isclose(a, b) for a, b in pairwise(stats))
