"""Reasons to doubt a report, or a comparison."""

import math
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from monte.reports.analyse import changes
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.node_ids import NodeId, difference
from monte.reports.analyse.speedups import control
from monte.reports.findings import Caution, Finding
from monte.reports.model import Report, Row

BUSY = 0.25  # of all the cores
DISTURBED = 0.15  # two standard errors of the usual undisturbed time
NOISY_CONTROL = 0.05  # how far the control's speed-up may be from 1
SHORT_CALL = 1e-4  # seconds


def about_comparison(comparison: Comparison) -> list[Finding]:
    findings = list(comparison.strays)
    for report in comparison.reports:
        findings += about_report(report)
    for index, report in enumerate(comparison.reports):
        if not report.rows and not comparison.paired:
            findings.append(Finding(Caution.EMPTY, (report,)))
        elif index > 0 and report.rows and not changes.shared(comparison, index):
            baseline = comparison.baseline.label
            findings.append(Finding(Caution.NOTHING_SHARED, (report,), (baseline,)))
    return findings + _about_the_matches(comparison)


def _about_the_matches(comparison: Comparison) -> list[Finding]:
    findings = []
    for match in comparison.matches:
        first, *others = [NodeId.of(row) for row in match.rows if row]
        for other in others:
            differing_names = difference(first, other)
            if differing_names and not match.row.info.fingerprint:
                findings.append(Finding(Caution.LOOSE_MATCH, names=differing_names))
    ambiguous = [
        match.row.fullname for match in comparison.matches if match.is_ambiguous
    ]
    if ambiguous and comparison.later:
        names = tuple(dict.fromkeys(ambiguous))
        findings.append(Finding(Caution.REPEATED_NAME, names=names))
    return list(dict.fromkeys(findings))


def about_report(report: Report) -> list[Finding]:
    return [
        *_about_what_was_timed(report),
        *_about_the_file(report),
        *_about_python(report),
        *_about_noise(report),
    ]


def _about_what_was_timed(report: Report) -> Iterator[Finding]:
    for name, failure in report.header.failures.items():
        yield Finding(
            topic=Caution.FAILED,
            reports=(report,),
            names=(name,),
            detail=failure.cause,
        )
    for name, reason in report.header.skipped.items():
        yield Finding(
            topic=Caution.SKIPPED,
            reports=(report,),
            names=(name,),
            detail=reason,
        )
    for name, reason in report.header.untimed.items():
        yield Finding(Caution.UNTIMED, (report,), (name,), detail=reason)
    if report.mixed:
        yield Finding(Caution.MIXED_RUNS, (report,), report.mixed)
    rows = _undisturbed_rows(report)
    if short := [row.contender for row in rows if row.stats["median"] < SHORT_CALL]:
        names = tuple(dict.fromkeys(short))
        yield Finding(Caution.SHORT_CALLS, (report,), names)


def _about_the_file(report: Report) -> Iterator[Finding]:
    if disordered := [row for row in report.rows if _is_disordered(row)]:
        yield Finding(Caution.DISORDERED, (report,), amount=len(disordered))
    without_rounds = [row for row in report.rows if not row.rounds]
    if report.ours and without_rounds:
        yield Finding(Caution.NO_ROUNDS, (report,), amount=len(without_rounds))
    if report.header.format == 1:
        yield Finding(Caution.FORMAT_1, (report,))


def _about_python(report: Report) -> Iterator[Finding]:
    if any(run.traced for run in report.header.conditions):
        yield Finding(Caution.TRACED, (report,))
    if report.header.machine.debug_build:
        yield Finding(Caution.DEBUG_BUILD, (report,))


def _about_noise(report: Report) -> Iterator[Finding]:
    busy_shares = [run.busy or 0 for run in report.header.conditions]
    busy = median(busy_shares or [0])
    if busy > BUSY:
        yield Finding(Caution.BUSY, (report,), amount=busy)

    # An error is large where some processes met no quiet moment.
    errors = [row.time.estimate().error for row in _undisturbed_rows(report)]
    usual_error = median(errors or [0])
    usual_doubt = math.expm1(2 * usual_error)
    if usual_doubt > DISTURBED:
        yield Finding(Caution.DISTURBED, (report,), amount=usual_doubt)

    if control_speedup := control(report):
        off_by = math.expm1(abs(control_speedup.log))
        if off_by > NOISY_CONTROL:
            yield Finding(Caution.NOISY_CONTROL, (report,), amount=off_by)


def _undisturbed_rows(report: Report) -> list[Row]:
    """The throughput rows whose figures rely on the machine having quiet moments.

    Rows that took turns do not rely on that.
    """
    if report.header.pairing:
        return []
    return [row for row in report.rows_of_kind("throughput") if not row.by_the_mean]


def _is_disordered(row: Row) -> bool:
    """Whether its statistics are out of order, such as a median below the minimum."""
    rising = ("min", "q1", "median", "q3", "max")
    times = [row.stats[key] for key in rising if key in row.stats]
    return any(a > b and not math.isclose(a, b) for a, b in pairwise(times))
