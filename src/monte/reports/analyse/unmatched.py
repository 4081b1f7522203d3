"""Why some rows have no ratio."""

from collections import defaultdict
from dataclasses import replace

from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match
from monte.reports.analyse.node_ids import name_of_test
from monte.reports.findings import Finding, NoRatio
from monte.reports.model import Report, Row


def unmatched(comparison: Comparison, matches: list[Match]) -> list[Finding]:
    """Why rows lack a time: one finding for all reports with the same gap and cause."""
    reports_by_finding = defaultdict(list)
    for index, report in enumerate(comparison.reports):
        for finding in lacking(comparison, index, matches):
            whichever_report = replace(finding, reports=())
            reports_by_finding[whichever_report].append(report)
    return [
        replace(finding, reports=tuple(reports))
        for finding, reports in reports_by_finding.items()
    ]


def lacking(comparison: Comparison, index: int, matches: list[Match]) -> list[Finding]:
    """A finding for each reason why report `index` has no time for some `matches`."""
    report = comparison.reports[index]
    rows_by_test = {name_of_test(row): row for row in report.rows}
    names_by_reason = defaultdict(list)
    for match in matches:
        row = match.rows[index]
        if row is None:
            namesake = rows_by_test.get(name_of_test(match.row))
            names_by_reason[_why_absent(match, report, namesake)].append(match.name)
        elif not row.took_time:
            names_by_reason[Finding(NoRatio.ZERO_TIME)].append(match.name)
    return [
        replace(reason, reports=(report,), names=tuple(names))
        for reason, names in names_by_reason.items()
    ]


def _why_absent(match: Match, report: Report, namesake: Row | None) -> Finding:
    """Why the report has no row in this match.

    `namesake` is any row of the report with the same test name, which did not match.
    """
    header = report.header
    row = match.row
    if row.contender in header.failures:
        return Finding(NoRatio.FAILED)
    file = row.fullname.partition("::")[0]
    if row.contender in header.skipped or file in header.skipped:
        return Finding(NoRatio.SKIPPED)
    if row.contender in header.untimed:
        return Finding(NoRatio.UNTIMED, detail=header.untimed[row.contender])
    if namesake and match.is_ambiguous:
        return Finding(NoRatio.AMBIGUOUS)
    if namesake and namesake.params != row.params:
        return Finding(NoRatio.OTHER_PARAMS)
    if namesake and namesake.clock != row.clock:
        return Finding(NoRatio.OTHER_CLOCK, detail=f"{namesake.clock}, not {row.clock}")
    if namesake and namesake.info.fingerprint != row.info.fingerprint:
        return Finding(NoRatio.OTHER_WORK)
    return Finding(NoRatio.NOT_RUN)
