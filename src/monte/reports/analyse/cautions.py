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
DISTURBED = 0.15  # two standard errors of the usual time, as a share of that time
NOISY_CONTROL = 0.05  # how far the control's speed-up may be from 1
SHORT_CALL_SECONDS = 1e-4  # a shorter call may be mostly the cost of calling


def about_comparison(comparison: Comparison) -> list[Finding]:
    """Every caution: about skipped files, each report, and how their rows matched."""
    findings = list(comparison.strays)
    is_versus = comparison.paired  # whose answer itself says what was not timed
    for report in comparison.reports:
        findings += about_report(report)
    for index, report in enumerate(comparison.reports):
        is_later = index > 0
        if not (report.rows or report.header.failures or is_versus):
            findings.append(Finding(Caution.EMPTY, (report,)))
        elif is_later and report.rows and not changes.shared(comparison, index):
            names = (comparison.baseline.label,)
            findings.append(Finding(Caution.NOTHING_SHARED, (report,), names=names))
    return findings + _about_the_matches(comparison)


def _about_the_matches(comparison: Comparison) -> list[Finding]:
    """Cautions for rows matched despite unlike names, and for names that repeat."""
    findings = []
    for match in comparison.matches:
        matched_by_name = not match.row.info.fingerprint
        first, *others = [NodeId.of(row) for row in match.rows if row]
        for other in others:
            differing_names = difference(first, other)
            if differing_names and matched_by_name:
                findings.append(Finding(Caution.LOOSE_MATCH, names=differing_names))
    ambiguous = [
        match.row.fullname for match in comparison.matches if match.is_ambiguous
    ]
    if ambiguous and len(comparison.reports) > 1:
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
    """Cautions for missing times, runs with unlike set-ups, and very short calls."""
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
    if differing_facts := report.mixed:
        yield Finding(Caution.MIXED_RUNS, (report,), names=differing_facts)
    rows = _bench_throughput_rows(report)
    short = [row.contender for row in rows if row.stats["median"] < SHORT_CALL_SECONDS]
    if short:
        names = tuple(dict.fromkeys(short))
        yield Finding(Caution.SHORT_CALLS, (report,), names)


def _about_the_file(report: Report) -> Iterator[Finding]:
    """Cautions for a file that was edited or damaged, or is in our oldest format.

    Monte saves every round's time, so in a report that it wrote, missing rounds were
    removed. Other projects' reports need not have any. The releases that wrote format 1
    took a benchmark's rounds in one stretch, where a busy moment could slow them all.
    """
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
    """Cautions for a busy machine, uncertain times, and a control that is off.

    The control is the reference timed a second time, so its speed-up should be 1.
    """
    busy_shares = [run.busy or 0 for run in report.header.conditions]
    busy = median(busy_shares or [0])
    if busy > BUSY:
        yield Finding(Caution.BUSY, (report,), amount=busy)

    # An error is large where some processes met no quiet moment.
    log_errors = [row.time.estimate().error for row in _bench_throughput_rows(report)]
    two_standard_errors = 2 * median(log_errors or [0])
    usual_doubt = math.expm1(two_standard_errors)  # as a share of the time
    if usual_doubt > DISTURBED:
        yield Finding(Caution.DISTURBED, (report,), amount=usual_doubt)

    if control_speedup := control(report):
        off_by = math.expm1(abs(control_speedup.log))
        if off_by > NOISY_CONTROL:
            yield Finding(Caution.NOISY_CONTROL, (report,), amount=off_by)


def _bench_throughput_rows(report: Report) -> list[Row]:
    """The throughput rows of `monte bench`, whose times rely on quiet moments.

    Those of `monte versus` take turns instead, and those of `monte race` show the mean.
    """
    took_turns = bool(report.header.pairing)
    if took_turns:
        return []
    return [row for row in report.rows_of_kind("throughput") if not row.by_the_mean]


def _is_disordered(row: Row) -> bool:
    """Whether its statistics are out of order, such as a median below the minimum."""
    rising = ("min", "q1", "median", "q3", "max")
    times = [row.stats[key] for key in rising if key in row.stats]
    return any(a > b and not math.isclose(a, b) for a, b in pairwise(times))
