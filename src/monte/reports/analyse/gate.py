"""Is anything slower than in the first report? Answered only where the reports can answer it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match
from monte.reports.findings import Finding
from monte.reports.model import NOT_RECORDED, Report, Row
from monte.stats.estimates import Estimate, Time, ratio_between, relative, worst_case

Verdict = Literal["slower", "faster", "inconclusive", "unchanged"]

WRONGLY_SLOWER = 0.05  # the chance of that verdict on unchanged code, for all the rows together
RULED_OUT = 2.0  # a pass always means that no throughput row can be this many times as slow
MACHINE_MOVED = 1.15  # in the fixed loop: more than a clock wanders, so tools did not move alike

CPU_FACTS = ("CPU", "CPU family", "CPU model", "Vector features")
# Python is among these because the fixed loop runs on it.
SAME_MACHINE = (*CPU_FACTS, "Architecture", "Cores", "SIMD path", "OS", "Python")


@dataclass(frozen=True)
class Change:
    match: Match
    index: int  # of the report
    throughput: bool
    verdict: Verdict
    ratio: Estimate


@dataclass(frozen=True)
class Gate:
    percent: float
    changes: list[Change]
    wrong: list[Report]  # the later ones in which a contender failed
    obstacles: list[Finding]  # why the question has no answer, or only part of one

    @property
    def slower(self) -> list[Change]:
        return [change for change in self.changes if change.verdict == "slower"]

    @property
    def status(self) -> int:
        return 1 if self.slower or self.wrong else 2 if self.obstacles else 0


def gate(comparison: Comparison, percent: float) -> Gate:
    first, *later = comparison.reports
    wrong = [report for report in later if report.header.failures]
    if obstacles := [*_before_judging(comparison)]:
        return Gate(percent, [], wrong, obstacles)

    limit = 1 + percent / 100
    pairs = [
        (match, index, first.is_throughput(before), before, after)
        for match in comparison.matches
        for index, after in enumerate(match.rows)
        if index and (before := match.rows[0]) and after
    ]
    # The throughput rows share half of the error rate, so that the many others cannot blunt them.
    kinds = Counter(throughput for _, _, throughput, _, _ in pairs)
    changes = []
    for match, index, throughput, before, after in pairs:
        ratio, net = _ratios(before, after, first.fixed_time, later[index - 1].fixed_time)
        verdict = _verdict(ratio, net, limit, WRONGLY_SLOWER / len(kinds) / kinds[throughput])
        moved = _moved(first, later[index - 1])
        if moved and max(net.value, 1 / net.value) <= limit * max(moved, 1 / moved):
            verdict = "inconclusive"  # its tool may have felt that twice as much as the loop did
        if not throughput and verdict in ("slower", "faster"):
            # With so few rounds, all of them may have been disturbed, in every process alike.
            behind = later[index - 1] if verdict == "slower" else first
            if max(ratio.value, 1 / ratio.value) <= limit * behind.disturbance:
                verdict = "inconclusive"
        changes.append(Change(match, index, throughput, verdict, ratio))
    for index, report in enumerate(later, 1):
        obstacles += _missing(comparison, index)
        obstacles += _machine_moved(first, report)
        obstacles += _doubts(report, [x for x in changes if x.index == index], limit)
    return Gate(percent, changes, wrong, obstacles)


def _ratios(
    before: Row, after: Row, loop_before: Time | None, loop_after: Time | None
) -> tuple[Estimate, Estimate]:
    """The ratio of the times shown, and that ratio net of the fixed loop's.

    The second is free of the clock's wander, which moves all undisturbed times alike.
    """
    ratio = net = ratio_between(after.time, before.time)
    if not all(row.time.between_processes and row.median for row in (before, after)):
        return replace(ratio, freedom=0), replace(ratio, freedom=0)
    if loop_before and loop_after:
        net = ratio_between(relative(after.time, loop_after), relative(before.time, loop_before))
    return ratio, replace(net, wander=0.0)


def _verdict(ratio: Estimate, net: Estimate, limit: float, false_alarm: float) -> Verdict:
    low, high = net.interval(2 * false_alarm)  # each claim rests on one end
    least, most = sorted((ratio.value, net.value))
    if least > limit and low > 1:
        return "slower"
    if most < 1 / limit and high < 1:
        return "faster"
    # "Unchanged" raises no alarm, so it needs no allowance for the number of rows.
    low, high = net.interval(2 * WRONGLY_SLOWER)
    within = 1 / limit <= min(low, least) and max(high, most) <= limit
    return "unchanged" if within else "inconclusive"


def _moved(first: Report, report: Report) -> float | None:
    """The fixed loop's time ratio, if that is more than a clock wanders."""
    if not (first.fixed_time and report.fixed_time):
        return None
    ratio = report.fixed_time.value / first.fixed_time.value
    return ratio if max(ratio, 1 / ratio) > MACHINE_MOVED else None


def _machine_moved(first: Report, report: Report) -> Iterator[Finding]:
    if ratio := _moved(first, report):
        yield Finding("slower machine" if ratio > 1 else "faster machine", (report,), amount=ratio)


def _before_judging(comparison: Comparison) -> Iterator[Finding]:
    reports = comparison.reports
    if len(reports) < 2:
        yield Finding("alone")
        return
    mixed = {fact for report in reports for fact in report.mixed}
    differing = tuple(x for x in SAME_MACHINE if comparison.differ_in(x) or x in mixed)
    if set(differing) & set(CPU_FACTS):
        cpus = tuple(dict.fromkeys(report.cpu for report in reports))
        yield Finding("other CPU", names=cpus if cpus[1:] else differing)
    elif differing:
        yield Finding("other set-up", names=differing)
    elif unknown := tuple(report for report in reports if report.cpu == NOT_RECORDED):
        yield Finding("unknown CPU", unknown)
    pairs = list(zip(reports, comparison.time_ratios, strict=True))[1:]
    if strangers := tuple(report for report, ratio in pairs if not ratio):
        yield Finding("nothing shared", strangers, (reports[0].label,))
    if single := tuple(report for report in reports if report.processes < 2):
        yield Finding("single run", single)


def _missing(comparison: Comparison, index: int) -> Iterator[Finding]:
    first, report = comparison.reports[0], comparison.reports[index]
    gone = [
        match.name
        for match in comparison.matches
        if (row := match.rows[0]) and first.is_throughput(row) and not match.rows[index]
        if row.backend not in report.header.failures
    ]
    if gone:
        yield Finding("vanished", (report,), tuple(gone))


def _at_worst(change: Change, counts: bool) -> float:
    """The largest time ratio that the row's processes leave open."""
    after = change.match.rows[change.index]
    if not (counts and after and change.ratio.freedom):
        return change.ratio.value  # it has too few rounds to rule anything out
    return max(change.ratio.interval()[1], change.ratio.value * worst_case(after.time))


def _doubts(report: Report, changes: list[Change], limit: float) -> Iterator[Finding]:
    worst = max(RULED_OUT, limit)
    counts = any(change.throughput for change in changes)  # -k may have left none
    main = [change for change in changes if change.throughput == counts]
    if blind := [change.match.name for change in main if not change.ratio.freedom]:
        yield Finding("blind", (report,), tuple(blind))
    suspects = [
        change.match.name
        for change in changes
        if change.verdict != "slower" and _at_worst(change, change.throughput == counts) >= worst
    ]
    if suspects:
        yield Finding("suspect", (report,), tuple(suspects), worst)
    elif not blind and all(change.verdict == "inconclusive" for change in main):
        yield Finding("all inconclusive", (report,))
