"""Is anything slower than in the first report? Answered only where the reports can answer it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Literal

from monte.reports.analyse.comparison import IN_THE_CPU, Comparison
from monte.reports.analyse.matching import Match
from monte.reports.model import NOT_RECORDED, Finding, Report, Topic
from monte.stats.estimates import Estimate

Verdict = Literal["slower", "faster", "inconclusive", "unchanged"]

# A pass means that no throughput row can be so many times as slow, and that no other row looks it.
RULED_OUT = 1.5

CPU_FACTS = ("CPU", *IN_THE_CPU, "Vector features")
# Python is among these because the fixed loop runs on it.
SAME_MACHINE = (*CPU_FACTS, "Architecture", "Cores", "SIMD path", "OS", "Python")


def verdict(ratio: Estimate, limit: float) -> Verdict:
    """From the interval that is shown, and from nothing else."""
    low, high = ratio.interval()
    if low > limit:
        return "slower"
    if high < 1 / limit:
        return "faster"
    return "unchanged" if high <= limit else "inconclusive"


@dataclass(frozen=True)
class Change:
    match: Match
    index: int  # of the report
    verdict: Verdict
    ratio: Estimate


@dataclass(frozen=True)
class Gate:
    comparison: Comparison
    percent: float
    changes: list[Change]
    missing: int  # rows of the first report that a later one gives no ratio for
    wrong: list[Report]  # the later ones in which a contender failed
    obstacles: list[Finding]  # why the question has no answer, or only part of one

    def having(self, verdict: Verdict) -> list[Change]:
        return [change for change in self.changes if change.verdict == verdict]

    @cached_property
    def verdicts(self) -> dict[tuple[str, int], Verdict]:
        return {(change.match.name, change.index): change.verdict for change in self.changes}

    @property
    def status(self) -> int:
        return 1 if self.having("slower") or self.wrong else 2 if self.obstacles else 0


def gate(comparison: Comparison, percent: float) -> Gate:
    reports, limit = comparison.reports, 1 + percent / 100
    rows = [(x, i) for x in comparison.matches if x.rows[0] for i in range(1, len(reports))]
    ratios = [(x, i, ratio) for x, i in rows if x.base == 0 and (ratio := x.ratios[i])]
    obstacles = [*_before_judging(comparison)]
    changes = [] if obstacles else [Change(x, i, verdict(r, limit), r) for x, i, r in ratios]
    for index in range(1, 1 if obstacles else len(reports)):
        own = [change for change in changes if change.index == index]
        obstacles += _doubts(comparison, index, own, max(RULED_OUT, limit))
    wrong = [report for report in reports[1:] if report.header.failures]
    return Gate(comparison, percent, changes, len(rows) - len(ratios), wrong, obstacles)


def _before_judging(comparison: Comparison) -> Iterator[Finding]:
    reports = comparison.reports
    if len(reports) < 2:
        yield Finding("alone")
        return
    mixed = {fact for report in reports for fact in report.mixed}
    differing = tuple(x for x in SAME_MACHINE if comparison.differ_in(x) or x in mixed)
    unknown = tuple(report for report in reports if report.cpu == NOT_RECORDED)
    if comparison.paired:
        pass  # one machine ran both, and a difference in Python is then the question
    elif set(differing) & set(CPU_FACTS):
        cpus = tuple(dict.fromkeys(report.cpu for report in reports))
        yield Finding("other CPU", names=cpus if cpus[1:] else differing)
    elif differing or unknown:
        yield Finding("other set-up" if differing else "unknown CPU", unknown, differing)
    shared = [any(x.rows[0] and x.rows[i] for x in comparison.matches) for i in range(len(reports))]
    if strangers := tuple(x for x, some in zip(reports[1:], shared[1:], strict=True) if not some):
        yield Finding("nothing shared", strangers, (reports[0].label,))
    if single := tuple(report for report in reports if report.processes < 2):
        yield Finding("single run", single)


def _doubts(both: Comparison, index: int, changes: list[Change], worst: float) -> list[Finding]:
    """What keeps one report from passing, though none of its rows may be slower."""
    first, report = both.reports[0], both.reports[index]
    main = [x for x in both.matches if x.rows[0] and first.is_throughput(x.row)]
    judged = [x for x in changes if first.is_throughput(x.match.row) or not main]
    unsure = [x for x in judged if x.verdict == "inconclusive"]
    failed = report.header.failures
    reach = ((x, x.ratio.interval()[1] if x in unsure else x.ratio.value) for x in changes)
    rows: dict[Topic, list[Match]] = {
        "vanished": [x for x in main if not x.rows[index] and x.row.backend not in failed],
        "took no time": [x for x in main if x.rows[index] and (x.base or not x.ratios[index])],
        "blind": [x.match for x in unsure if not x.ratio.freedom],
        "suspect": [x.match for x, end in reach if worst <= end < inf and x.verdict != "slower"],
    }
    names = {topic: tuple(match.name for match in each) for topic, each in rows.items() if each}
    if not names and 0 < len(unsure) == len(judged):
        names["all inconclusive"] = ()
    return [Finding(topic, (report,), each, worst) for topic, each in names.items()]
