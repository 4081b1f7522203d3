"""Why some rows have no ratio."""

from collections import defaultdict
from dataclasses import replace

from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import name_of_test
from monte.reports.findings import Finding, NoRatio
from monte.reports.model import Report, Row


def unmatched(comparison: Comparison) -> list[Finding]:
    """Reports that lack the same rows for the same reason share one finding."""
    reports_by_finding = defaultdict(list)
    for index, report in enumerate(comparison.reports):
        for finding in _lacking_in(comparison, index):
            reports_by_finding[finding].append(report)
    return [
        replace(finding, reports=tuple(reports))
        for finding, reports in reports_by_finding.items()
    ]


def _lacking_in(comparison: Comparison, index: int) -> list[Finding]:
    report = comparison.reports[index]
    tests = {name_of_test(row) for row in report.rows}
    names_by_reason = defaultdict(list)
    for match in comparison.matches:
        row = match.rows[index]
        if row is None:
            why = _why_absent(match.row, report, tests)
            names_by_reason[why].append(match.name)
        elif not row.took_time:
            names_by_reason[Finding(NoRatio.ZERO_TIME)].append(match.name)
    findings = []
    for reason, names in names_by_reason.items():
        findings.append(replace(reason, names=tuple(names)))
    return findings


def _why_absent(row: Row, report: Report, its_tests: set[str]) -> Finding:
    if row.contender in report.header.failures:
        return Finding(NoRatio.FAILED, detail=row.contender)
    if row.contender in report.header.skipped:
        if report.workload.command == "versus":
            return Finding(NoRatio.SKIPPED)
        return Finding(NoRatio.NOT_LOADED, detail=row.contender)
    if row.contender in report.header.untimed:
        return Finding(NoRatio.NOT_RUN)
    if report.ours and name_of_test(row) in its_tests:
        return Finding(NoRatio.OTHER_WORK)
    return Finding(NoRatio.NOT_RUN)
