"""What was measured, and what was not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from monte.display.content import Section
from monte.display.text import counted, few, listed, verb
from monte.pages.parts import notes
from monte.pages.parts.wording import label, labels, row_names
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match
from monte.reports.analyse.node_ids import name_of_test
from monte.reports.analyse.unmatched import unmatched
from monte.reports.findings import Finding, NoRatio
from monte.reports.model import Report
from monte.schema import Group

MOST_NAMES = 20
FEW = 4  # benchmarks are named, and more are counted by group


def what_was_measured(reports: Sequence[Report]) -> Section:
    abouts = dict.fromkeys(report.workload.about for report in reports)
    said = [about for about in abouts if about][:3]
    said = said or ["The times are from pytest-benchmark, for one call of each test."]
    if len(reports) == 1 and reports[0].path:
        said.append(f"Report: {label(reports[0])}.")
    dates = sorted({report.date for report in reports if report.date})
    if len(dates) > 1:
        said.append(f"Measured from {dates[0]} to {dates[-1]}.")
    elif dates:
        said.append(f"Measured on {dates[0]}.")
    return Section("What was measured", said)


def kinds_of_work(report: Report) -> str:
    """What the short names of the main benchmarks stand for, if there are several."""
    groups = report.groups("throughput")
    if len(groups) < 2:
        return ""
    return " ".join(f"{group.title}." for group in groups.values())


def optional_work(report: Report) -> list[str]:
    """What a report of ours would also hold, had an option been given."""
    left_out = [
        group
        for name, group in report.workload.groups.items()
        if group.option and not report.rows_in(name)
    ]
    return [_has_none_of([report], left_out)] if left_out else []


def not_compared(comparison: Comparison) -> list[str]:
    """The benchmarks that some report has no time for, and why."""
    return _in_words(comparison, unmatched(comparison, comparison.matches), MOST_NAMES)


def not_compared_in_brief(comparison: Comparison) -> list[str]:
    """The same, but only the first gaps among the main benchmarks."""
    is_main = comparison.baseline.is_throughput
    main = [match for match in comparison.matches if is_main(match.row)]
    findings = unmatched(comparison, main or comparison.matches)
    return _in_words(comparison, findings, most_names=2)[:2]


def _in_words(
    comparison: Comparison, findings: list[Finding], most_names: int
) -> list[str]:
    said = []
    for finding in findings:
        if finding.topic is NoRatio.NOT_RUN:
            groups, finding = _whole_groups(comparison, finding)
            if groups:
                said.append(_has_none_of(finding.reports, groups))
        if finding.names:
            said.append(_lacks(finding, _summary(comparison, finding, most_names)))
    return said


def _lacks(finding: Finding, benchmarks: str) -> str:
    were_quick = all(report.header.quick for report in finding.reports)
    if finding.topic is NoRatio.NOT_RUN and were_quick:
        was = verb(len(finding.reports), "was a quick run", "were quick runs")
        return f"{labels(finding.reports)} {was}, without {benchmarks}."
    return f"{notes.cause(replace(finding, names=(benchmarks,)), {})}."


def _summary(comparison: Comparison, finding: Finding, most: int) -> str:
    """A few benchmarks by name, or else as in "29 benchmarks (21 in a and 8 in b)"."""
    names = row_names(comparison)
    lacking = set(finding.names)
    by_group = defaultdict(list)
    for match in comparison.matches:
        if match.name in lacking:
            by_group[_group_of(comparison, match)].append(names[match.name])
    if len(lacking) <= FEW or len(by_group) == len(lacking):
        every_name = dict.fromkeys(names[name] for name in finding.names)
        return few(every_name, most)
    total = counted(len(lacking), "benchmark")
    if len(by_group) == 1:
        return f"{total} in {listed(by_group)}"
    largest_first = sorted(by_group, key=lambda group: -len(by_group[group]))
    counts = [f"{len(by_group[group]):,} in {group}" for group in largest_first]
    if counts[most:]:
        in_others = sum(len(by_group[group]) for group in largest_first[most:])
        counts[most:] = [f"{in_others:,} more"]
    return f"{total} ({listed(counts)})"


def _group_of(comparison: Comparison, match: Match) -> str:
    """One of our groups, or else the test without its parameters."""
    report = comparison.reports[match.rows.index(match.row)]
    group = report.workload.groups.get(match.row.group)
    if group and group.short:
        return group.short
    return name_of_test(match.row).partition("[")[0]


def _whole_groups(
    comparison: Comparison, finding: Finding
) -> tuple[list[Group], Finding]:
    """The optional groups that its reports lack, and the finding without their rows."""
    groups = {
        name: group
        for name, group in finding.reports[0].workload.groups.items()
        if group.option and not any(report.rows_in(name) for report in finding.reports)
    }
    group_of = {match.name: match.row.group for match in comparison.matches}
    lacked = {group_of[name] for name in finding.names}
    rest = tuple(name for name in finding.names if group_of[name] not in groups)
    return [groups[name] for name in groups if name in lacked], replace(
        finding, names=rest
    )


def _has_none_of(reports: Sequence[Report], groups: list[Group]) -> str:
    who = labels(reports)
    has = "has" if len(reports) == 1 else "have"
    what = " or ".join(group.short for group in groups)
    options = listed(dict.fromkeys(group.option for group in groups))
    return f"{who} {has} no comparisons with {what}. Add them with {options}."
