"""What was measured, and what was not."""

from collections.abc import Sequence
from dataclasses import replace

from monte.display.content import Section
from monte.display.text import few, listed
from monte.pages.parts import notes
from monte.pages.parts.wording import label, labels, row_names
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.unmatched import unmatched
from monte.reports.findings import Finding, NoRatio
from monte.reports.model import Report
from monte.schema import Group

MOST_NAMES = 20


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


def not_compared(comparison: Comparison, most_names: int = MOST_NAMES) -> list[str]:
    """Each benchmark that some report has no time for, and why."""
    names = row_names(comparison)
    said = []
    for finding in unmatched(comparison):
        if finding.topic is NoRatio.NOT_RUN:
            groups, finding = _whole_groups(comparison, finding)
            if groups:
                said.append(_has_none_of(finding.reports, groups))
        its_names = list(dict.fromkeys(names[name] for name in finding.names))
        if its_names:
            as_one = replace(finding, names=(few(its_names, most_names),))
            said.append(f"{notes.cause(as_one, {})}.")
    return said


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
