"""Is anything slower than in the baseline? Answered only where the reports can.

It fails if one benchmark is significantly past the limit, allowing for how many there
are. It passes if every main benchmark's interval lies within the limit. That needs no
such allowance, since each must prove itself. Anything else is no answer.

A limit is a ratio of times: 1.1 allows 10% slower. A comparison is "paired" if its
reports were timed in turns, by `monte versus`.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum

from monte.reports.analyse import setups
from monte.reports.analyse.changes import Change, shared
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match
from monte.reports.analyse.node_ids import name_of_test
from monte.reports.analyse.unmatched import lacking
from monte.reports.findings import Finding, NoRatio, Obstacle
from monte.reports.model import NOT_RECORDED, Report
from monte.stats.estimates import Estimate
from monte.stats.significance import Direction, direction

CPU_FACTS = ("CPU", *setups.CPU_DETAILS, "Vector features")
# Python is among these because the calibration loop runs on it.
SAME_MACHINE = (
    *CPU_FACTS,
    *("Architecture", "Cores", "SIMD path", "OS", "Python", "Python's word size"),
)


class Verdict(StrEnum):
    SLOWER = "slower"
    FASTER = "faster"
    INCONCLUSIVE = "inconclusive"
    UNCHANGED = "unchanged"


class Status(IntEnum):
    """The gate's outcome, which is also the command's exit status."""

    PASSED = 0
    FAILED = 1
    NO_ANSWER = 2


def verdict(ratio: Estimate, limit: float, among: int) -> Verdict:
    """How one ratio of times stands against the limit.

    `among` is the number of benchmarks judged, for Bonferroni's correction.
    """
    past_the_limit = direction(ratio, among, by=limit)
    if past_the_limit is Direction.SLOWER:
        return Verdict.SLOWER
    if past_the_limit is Direction.FASTER:
        return Verdict.FASTER
    # Within the limit means significantly faster than the limit itself.
    over_the_limit = replace(ratio, log=ratio.log - math.log(limit))
    if direction(over_the_limit, by=1) is Direction.FASTER:
        return Verdict.UNCHANGED
    return Verdict.INCONCLUSIVE


@dataclass(frozen=True)
class Gate:
    comparison: Comparison
    percent: float
    verdicts: dict[Change, Verdict]
    missing: int  # rows of the baseline that a later report gives no ratio for
    obstacles: list[Finding]  # why the question has no answer, or only part of one
    undecided: list[Change]  # the inconclusive ones that keep it from passing

    def having(self, verdict: Verdict) -> list[Change]:
        return [change for change, given in self.verdicts.items() if given is verdict]

    def count(self, verdict: Verdict) -> int:
        return len(self.having(verdict))

    @property
    def within_the_limit(self) -> int:
        return self.count(Verdict.UNCHANGED) + self.count(Verdict.FASTER)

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
    """Judge whether any later report is over `percent` slower than the baseline."""
    limit = 1 + percent / 100
    comparison = replace(comparison, limit=limit)
    in_baseline = [match for match in comparison.matches if match.rows[0]]
    changes = [
        change for index in comparison.later for change in shared(comparison, index)
    ]
    possible_changes = len(in_baseline) * len(comparison.later)
    missing = possible_changes - len(changes)
    obstacles = list(_not_timed_in_the_baseline(comparison.baseline))
    if reasons := list(_why_not_comparable(comparison, limit)):
        obstacles += reasons
        return Gate(
            comparison,
            percent,
            verdicts={},
            missing=missing,
            obstacles=obstacles,
            undecided=[],
        )

    verdicts = {
        change: verdict(change.ratio, limit, change.match.among) for change in changes
    }
    main = _main_benchmarks(comparison.baseline, in_baseline)
    obstacles += _without_a_time(comparison, main)
    undecided = _undecided(verdicts, main, limit)
    for index, report in comparison.later.items():
        names = [change.match.name for change in undecided if change.index == index]
        if names:
            obstacles.append(Finding(Obstacle.UNDECIDED, (report,), tuple(names)))
        obstacles += _other_suite(report)
    return Gate(comparison, percent, verdicts, missing, obstacles, undecided)


def _main_benchmarks(baseline: Report, matches: list[Match]) -> list[Match]:
    """Those that must prove themselves: the throughput ones or, with none, all."""
    return [match for match in matches if baseline.is_throughput(match.row)] or matches


def status_without_a_limit(comparison: Comparison) -> Status:
    """The exit status with no --fail-slower.

    An ordinary comparison only shows figures, so it passes. `monte versus` tests a
    change of code, which fails if it breaks a test, whatever the times are.
    """
    if not comparison.paired:
        return Status.PASSED
    if any(report.header.failures for report in comparison.later.values()):
        return Status.FAILED
    timed_on_both_sides = [match for match in comparison.matches if all(match.rows)]
    if not timed_on_both_sides:
        return Status.NO_ANSWER
    return Status.PASSED


def _why_not_comparable(comparison: Comparison, limit: float) -> Iterator[Finding]:
    """The obstacles that keep every benchmark from being judged."""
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

    if strangers := _sharing_nothing(comparison):
        yield Finding(Obstacle.NOTHING_SHARED, tuple(strangers), (baseline.label,))
    if not all(report.rows for report in comparison.reports):
        return  # an empty report counts as one process, however many were run
    single_runs = [report for report in comparison.reports if report.processes < 2]
    if single_runs:  # one process gives no real interval
        yield Finding(Obstacle.SINGLE_RUN, tuple(single_runs))


def _sharing_nothing(comparison: Comparison) -> list[Report]:
    """The later reports whose rows share no test name or match with the baseline.

    A test that has the same name but no match, as when its parameters differ, gets a
    more exact reason from `lacking`.
    """
    in_baseline = [match for match in comparison.matches if match.rows[0]]
    baseline_tests = set(map(name_of_test, comparison.baseline.rows))
    return [
        report
        for index, report in comparison.later.items()
        if report.rows
        and baseline_tests.isdisjoint(map(name_of_test, report.rows))
        and not any(match.rows[index] for match in in_baseline)
    ]


def _other_machine(reports: list[Report]) -> Iterator[Finding]:
    """At most one obstacle: another CPU, or else another set-up, or an unknown CPU."""
    changed = set(setups.known_to_differ(setups.recorded_facts(reports)))
    for report in reports:
        changed.update(report.mixed)  # the facts on which its own runs differ
    differing = tuple(fact for fact in SAME_MACHINE if fact in changed)
    unknown = tuple(report for report in reports if report.cpu == NOT_RECORDED)

    if changed.intersection(CPU_FACTS):
        cpus = tuple(dict.fromkeys(report.cpu for report in reports))
        names_differ = len(cpus) > 1
        yield Finding(Obstacle.OTHER_CPU, names=cpus if names_differ else differing)
    elif differing:
        yield Finding(Obstacle.OTHER_SET_UP, names=differing)
    elif unknown:
        yield Finding(Obstacle.UNKNOWN_CPU, unknown)


def _other_state(comparison: Comparison, limit: float) -> Iterator[Finding]:
    """An obstacle wherever the calibration loop's time moved by over half the limit.

    That loop never changes, so its time shows the state of the machine. Half, because
    load slows some backends twice as much as it slows the loop.
    """
    baseline = comparison.baseline
    for report in comparison.later.values():
        if baseline.calibration and report.calibration:
            log_ratio = report.calibration.log - baseline.calibration.log
            if 2 * abs(log_ratio) > math.log(limit):
                slower = report if log_ratio > 0 else baseline
                slower_by = math.expm1(abs(log_ratio))
                yield Finding(Obstacle.OTHER_STATE, (slower,), amount=slower_by)


def _not_timed_in_the_baseline(baseline: Report) -> Iterator[Finding]:
    """One obstacle for all that failed, and one for each reason for not timing some."""
    header = baseline.header
    if header.failures:
        yield Finding(NoRatio.FAILED, (baseline,), tuple(header.failures))
    names_by_reason = defaultdict(list)
    for name, reason in header.untimed.items():
        names_by_reason[reason].append(name)
    for reason, names in names_by_reason.items():
        yield Finding(NoRatio.UNTIMED, (baseline,), tuple(names), detail=reason)


def _without_a_time(comparison: Comparison, main: list[Match]) -> Iterator[Finding]:
    for index in range(len(comparison.reports)):
        for finding in lacking(comparison, index, main):
            if finding.topic is not NoRatio.FAILED:  # which fails the gate outright
                yield finding


def _undecided(
    verdicts: dict[Change, Verdict], main: list[Match], limit: float
) -> list[Change]:
    """The inconclusive changes that keep the gate from passing.

    Those are the main benchmarks', and any other that seems to be past the limit.
    """
    return [
        change
        for change, given in verdicts.items()
        if given is Verdict.INCONCLUSIVE
        and (change.match in main or _seems_past(change.ratio, limit))
    ]


def _seems_past(ratio: Estimate, limit: float) -> bool:
    """Whether its interval is above the limit, before Bonferroni's correction."""
    return direction(ratio, by=limit) is Direction.SLOWER


def _other_suite(report: Report) -> Iterator[Finding]:
    """An obstacle if the benchmarks themselves differ between the two versions."""
    header = report.header
    obstacle = Obstacle.NOT_LENT if header.suite_from else Obstacle.SUITE_CHANGED
    if header.suite_changes:
        yield Finding(obstacle, (report,), tuple(header.suite_changes))
