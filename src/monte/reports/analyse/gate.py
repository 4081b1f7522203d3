"""Is anything slower than in the baseline? Answered only where the reports can.

It fails if one benchmark is surely past the limit, allowing for how many there are. It
passes if every main benchmark is surely within it. That needs no such allowance, since
each must prove itself. Anything else is no answer.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from functools import cached_property

from monte.reports.analyse import setups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match
from monte.reports.findings import Finding, Obstacle
from monte.reports.model import NOT_RECORDED, Report
from monte.stats.estimates import Estimate, log_quantile

FALSE_ALARM = 0.05

CPU_FACTS = ("CPU", *setups.CPU_DETAILS, "Vector features")
# Python is among these because the fixed loop runs on it.
SAME_MACHINE = (*CPU_FACTS, "Architecture", "Cores", "SIMD path", "OS", "Python")


class Verdict(StrEnum):
    SLOWER = "slower"
    FASTER = "faster"
    INCONCLUSIVE = "inconclusive"
    UNCHANGED = "unchanged"


class Status(IntEnum):
    """Also the command's exit status."""

    PASSED = 0
    FAILED = 1
    NO_ANSWER = 2


def verdict(ratio: Estimate, limit: float, among: int) -> Verdict:
    """For one of so many benchmarks. The allowance for them is Bonferroni's."""
    if ratio.from_one_process:
        return Verdict.INCONCLUSIVE
    # Only the lower end can fail the gate, and it errs half as often as the interval.
    widened = ratio.interval(min(FALSE_ALARM, 2 * FALSE_ALARM / among))
    if widened.low > limit:
        return Verdict.SLOWER
    high = ratio.interval().high
    if high < 1 / limit:
        return Verdict.FASTER
    if high <= limit:
        return Verdict.UNCHANGED
    return Verdict.INCONCLUSIVE


@dataclass(frozen=True)
class JudgedRow:
    match: Match
    index: int  # of the report
    verdict: Verdict

    @property
    def ratio(self) -> Estimate:
        return self.match.ratios[self.index]


@dataclass(frozen=True)
class Gate:
    comparison: Comparison
    percent: float
    rows: list[JudgedRow]
    missing: int  # rows of the baseline that a later report gives no ratio for
    obstacles: list[Finding]  # why the question has no answer, or only part of one

    def having(self, verdict: Verdict) -> list[JudgedRow]:
        return [row for row in self.rows if row.verdict is verdict]

    def count(self, verdict: Verdict) -> int:
        return len(self.having(verdict))

    @property
    def within_the_limit(self) -> int:
        return self.count(Verdict.UNCHANGED) + self.count(Verdict.FASTER)

    @cached_property
    def verdicts(self) -> dict[tuple[Match, int], Verdict]:
        return {(row.match, row.index): row.verdict for row in self.rows}

    @property
    def with_failures(self) -> list[Report]:
        later = self.comparison.later.values()
        return [report for report in later if report.header.failures]

    @property
    def status(self) -> Status:
        if self.having(Verdict.SLOWER) or self.with_failures:
            return Status.FAILED
        if self.obstacles:
            return Status.NO_ANSWER
        return Status.PASSED


def judge(comparison: Comparison, percent: float) -> Gate:
    limit = 1 + percent / 100
    comparison = replace(comparison, limit=limit)
    in_baseline = [match for match in comparison.matches if match.rows[0]]
    with_a_ratio = [
        (match, index)
        for match in in_baseline
        for index in comparison.later
        if match.base == 0 and index in match.ratios
    ]
    missing = len(in_baseline) * len(comparison.later) - len(with_a_ratio)
    obstacles = list(_not_timed_in_the_baseline(comparison.baseline))
    if reasons := list(_why_not_comparable(comparison, limit)):
        return Gate(comparison, percent, [], missing, obstacles + reasons)

    rows = [
        JudgedRow(match, index, verdict(match.ratios[index], limit, len(with_a_ratio)))
        for match, index in with_a_ratio
    ]
    baseline = comparison.baseline
    main = [match for match in in_baseline if baseline.is_throughput(match.row)]
    main = main or in_baseline
    for index, report in comparison.later.items():
        own_rows = [row for row in rows if row.index == index]
        obstacles += _without_a_ratio(main, report, index)
        obstacles += _undecided(own_rows, main, report, limit)
        obstacles += _other_suite(report)
    return Gate(comparison, percent, rows, missing, obstacles)


def status_without_a_limit(comparison: Comparison) -> Status:
    """Two versions that took turns answer a question even so."""
    if not comparison.paired:
        return Status.PASSED
    if any(report.header.failures for report in comparison.later.values()):
        return Status.FAILED
    if not any(all(match.rows) for match in comparison.matches):
        return Status.NO_ANSWER
    return Status.PASSED


def _why_not_comparable(comparison: Comparison, limit: float) -> Iterator[Finding]:
    baseline = comparison.baseline
    if not comparison.later:
        yield Finding(Obstacle.ONE_REPORT)
        return
    if not baseline.rows:
        yield Finding(Obstacle.NOTHING_TIMED, (baseline,))
        return
    # For a pair, one machine ran both, and a difference in Python is the question.
    if not comparison.paired:
        other_machine = list(_other_machine(comparison.reports))
        yield from other_machine or _other_state(comparison, limit)

    in_baseline = [match for match in comparison.matches if match.rows[0]]
    strangers = [
        report
        for index, report in comparison.later.items()
        if report.rows and not any(match.rows[index] for match in in_baseline)
    ]
    if strangers:
        yield Finding(Obstacle.NOTHING_SHARED, tuple(strangers), (baseline.label,))
    single = [report for report in comparison.reports if report.processes < 2]
    if single and all(report.rows for report in comparison.reports):
        yield Finding(Obstacle.SINGLE_RUN, tuple(single))


def _other_machine(reports: list[Report]) -> Iterator[Finding]:
    changed = set(setups.known_to_differ(setups.recorded_facts(reports)))
    for report in reports:
        changed.update(report.mixed)
    differing = tuple(fact for fact in SAME_MACHINE if fact in changed)
    unknown = tuple(report for report in reports if report.cpu == NOT_RECORDED)

    if changed.intersection(CPU_FACTS):
        cpus = tuple(dict.fromkeys(report.cpu for report in reports))
        yield Finding(Obstacle.OTHER_CPU, names=cpus if len(cpus) > 1 else differing)
    elif differing:
        yield Finding(Obstacle.OTHER_SET_UP, names=differing)
    elif unknown:
        yield Finding(Obstacle.UNKNOWN_CPU, unknown)


def _other_state(comparison: Comparison, limit: float) -> Iterator[Finding]:
    """Tools do not slow alike: one may feel twice what the fixed loop does."""
    baseline = comparison.baseline
    for report in comparison.later.values():
        if baseline.fixed_loop and report.fixed_loop:
            change = log_quantile(report.fixed_loop) - log_quantile(baseline.fixed_loop)
            if 2 * abs(change) > math.log(limit):
                slower = report if change > 0 else baseline
                by = math.expm1(abs(change))
                yield Finding(Obstacle.OTHER_STATE, (slower,), amount=by)


def _not_timed_in_the_baseline(baseline: Report) -> Iterator[Finding]:
    header = baseline.header
    yield from _not_timed(
        baseline,
        dict.fromkeys(header.failures, "it failed; mend it, or leave it out with -k"),
    )
    yield from _not_timed(baseline, header.untimed)


def _without_a_ratio(main: list[Match], report: Report, index: int) -> list[Finding]:
    header = report.header
    reasons = {}
    zero = []
    for match in main:
        contender = match.row.contender
        if match.rows[index]:
            if match.base > 0 or index not in match.ratios:
                zero.append(match.name)
        elif contender in header.skipped:
            reasons[match.name] = "it was skipped; run it on both sides, or on neither"
        elif contender not in header.failures:  # that is a failure, and no mere doubt
            gone = "it is gone, or does other work; leave it out with -k"
            reasons[match.name] = header.untimed.get(contender, gone)
    findings = list(_not_timed(report, reasons))
    if zero:
        findings.append(Finding(Obstacle.ZERO_TIME, (report,), tuple(zero)))
    return findings


def _not_timed(report: Report, reasons: dict[str, str]) -> Iterator[Finding]:
    names_by_reason = defaultdict(list)
    for name, reason in reasons.items():
        names_by_reason[reason].append(name)
    for reason, names in names_by_reason.items():
        yield Finding(Obstacle.NOT_TIMED, (report,), tuple(names), detail=reason)


def _undecided(
    rows: list[JudgedRow], main: list[Match], report: Report, limit: float
) -> Iterator[Finding]:
    """The main ones that may be past the limit, and any other that seems to be."""
    names = [
        row.match.name
        for row in rows
        if row.verdict is Verdict.INCONCLUSIVE
        and (row.match in main or _seems_past(row.ratio, limit))
    ]
    if names:
        yield Finding(Obstacle.UNDECIDED, (report,), tuple(names))


def _seems_past(ratio: Estimate, limit: float) -> bool:
    return not ratio.from_one_process and ratio.interval().low > limit


def _other_suite(report: Report) -> Iterator[Finding]:
    header = report.header
    obstacle = Obstacle.NOT_LENT if header.suite_from else Obstacle.SUITE_CHANGED
    if header.suite_changes:
        yield Finding(obstacle, (report,), tuple(header.suite_changes))
