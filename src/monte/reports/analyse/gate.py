"""Is anything slower than in the baseline? Answered only where the reports can."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from functools import cached_property

from monte.reports.analyse import setups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match
from monte.reports.findings import Finding, Obstacle
from monte.reports.model import NOT_RECORDED, Report
from monte.stats.estimates import Estimate
from monte.system.arguments import MAX_RUNS

# To pass, no throughput row may possibly be so many times as slow, nor another look it.
RULED_OUT = 1.5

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


def verdict(ratio: Estimate, limit: float) -> Verdict:
    """From the interval that is shown, and from nothing else."""
    low, high = ratio.interval()
    if low > limit:
        return Verdict.SLOWER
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
        unchanged = self.count(Verdict.UNCHANGED)
        faster = self.count(Verdict.FASTER)
        return unchanged + faster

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

    @property
    def runs_to_tell(self) -> int | None:
        """About how many runs would settle the inconclusive rows, if a report may."""
        runs = self.comparison.baseline.processes
        limit = as_ratio(self.percent)
        ratios = [row.ratio for row in self.having(Verdict.INCONCLUSIVE)]
        for more in range(runs + 1, MAX_RUNS + 1):
            narrowed = [_after(ratio, more / runs) for ratio in ratios]
            verdicts = [verdict(ratio, limit) for ratio in narrowed]
            if Verdict.INCONCLUSIVE not in verdicts:
                return min(2 * more, MAX_RUNS)  # just enough tells only half the time
        return None


def _after(ratio: Estimate, times_the_runs: float) -> Estimate:
    return replace(
        ratio,
        error=ratio.error / math.sqrt(times_the_runs),
        degrees_of_freedom=ratio.degrees_of_freedom * times_the_runs,
    )


def as_ratio(percent: float) -> float:
    return 1 + percent / 100


def judge(comparison: Comparison, percent: float) -> Gate:
    limit = as_ratio(percent)
    comparison = replace(comparison, limit=limit)
    in_baseline = [match for match in comparison.matches if match.rows[0]]
    rows = []
    for match in in_baseline:
        for index in comparison.later:
            if match.base == 0 and index in match.ratios:
                ratio = match.ratios[index]
                rows.append(JudgedRow(match, index, verdict(ratio, limit)))
    wanted = len(in_baseline) * len(comparison.later)
    missing = wanted - len(rows)

    if obstacles := list(_why_not_comparable(comparison)):
        return Gate(comparison, percent, [], missing, obstacles)
    for index in comparison.later:
        own_rows = [row for row in rows if row.index == index]
        obstacles += _why_not_passed(comparison, index, own_rows, max(RULED_OUT, limit))
    return Gate(comparison, percent, rows, missing, obstacles)


def _why_not_comparable(comparison: Comparison) -> Iterator[Finding]:
    if not comparison.later:
        yield Finding(Obstacle.ONE_REPORT)
        return
    # For a pair, one machine ran both, and a difference in Python is the question.
    if not comparison.paired:
        yield from _other_machine(comparison.reports)

    strangers = []
    for index, report in comparison.later.items():
        in_baseline = [match for match in comparison.matches if match.rows[0]]
        if not any(match.rows[index] for match in in_baseline):
            strangers.append(report)
    if strangers:
        baseline = comparison.baseline.label
        yield Finding(Obstacle.NOTHING_SHARED, tuple(strangers), (baseline,))

    if single := [report for report in comparison.reports if report.processes < 2]:
        yield Finding(Obstacle.SINGLE_RUN, tuple(single))


def _other_machine(reports: list[Report]) -> Iterator[Finding]:
    changed = set(setups.known_to_differ(setups.recorded_facts(reports)))
    for report in reports:
        changed.update(report.mixed)
    differing = tuple(fact for fact in SAME_MACHINE if fact in changed)
    unknown = tuple(report for report in reports if report.cpu == NOT_RECORDED)

    if changed.intersection(CPU_FACTS):
        cpus = tuple(dict.fromkeys(report.cpu for report in reports))
        names = differing
        if len(cpus) > 1:
            names = cpus
        yield Finding(Obstacle.OTHER_CPU, names=names)
    elif differing:
        yield Finding(Obstacle.OTHER_SET_UP, names=differing)
    elif unknown:
        yield Finding(Obstacle.UNKNOWN_CPU, unknown)


def _why_not_passed(
    comparison: Comparison,
    index: int,
    rows: list[JudgedRow],
    far: float,
) -> list[Finding]:
    """What keeps one report from passing, though none of its rows may be slower."""
    baseline = comparison.baseline
    report = comparison.reports[index]
    main = []
    for match in comparison.matches:
        if match.rows[0] and baseline.is_throughput(match.row):
            main.append(match)
    decisive = [row for row in rows if baseline.is_throughput(row.match.row)]
    if not main:
        decisive = rows
    unsure = [row for row in decisive if row.verdict is Verdict.INCONCLUSIVE]

    doubted = _without_a_ratio(main, report, index)
    doubted[Obstacle.NO_INTERVAL] = [
        row.match for row in unsure if not row.ratio.has_interval
    ]
    doubted[Obstacle.MAY_BE_FAR_SLOWER] = [
        row.match for row in rows if _may_be_slower_by(far, row, row in unsure)
    ]
    findings = []
    for obstacle, matches in doubted.items():
        if matches:
            names = tuple(match.name for match in matches)
            findings.append(
                Finding(
                    obstacle,
                    reports=(report,),
                    names=names,
                    amount=far,
                )
            )
    if not findings and unsure and len(unsure) == len(decisive):
        findings.append(Finding(Obstacle.ALL_INCONCLUSIVE, (report,)))
    if changed_files := tuple(report.header.suite_changes):
        findings.append(Finding(Obstacle.SUITE_CHANGED, (report,), changed_files))
    return findings


def _without_a_ratio(
    matches: list[Match],
    report: Report,
    index: int,
) -> dict[Obstacle, list[Match]]:
    vanished = []
    skipped = []
    zero = []
    for match in matches:
        contender = match.row.contender
        if match.rows[index]:
            if match.base > 0 or index not in match.ratios:
                zero.append(match)
        elif report.header.pairing and contender in report.header.skipped:
            skipped.append(match)
        elif contender not in report.header.failures:
            vanished.append(match)
    return {
        Obstacle.VANISHED: vanished,
        Obstacle.SKIPPED: skipped,
        Obstacle.ZERO_TIME: zero,
    }


def _may_be_slower_by(factor: float, row: JudgedRow, at_its_worst: bool) -> bool:
    if row.verdict is Verdict.SLOWER:  # that is a failure, and no mere doubt
        return False
    ratio = row.ratio.interval().high if at_its_worst else row.ratio.value
    return factor <= ratio < math.inf
