"""What shows that the timed answers were right."""

from monte.display.document import NOTHING, Block, Section, Table
from monte.display.numbers import amount, number
from monte.display.text import few, plural
from monte.reports.model import Report, Row
from monte.reports.render.notes import FAILED
from monte.schema import Workload


def sections(reports: list[Report], in_full: bool) -> list[Section]:
    checked = []
    for report in reports:
        if report.workload.checked_against and _contenders(report):
            checked.append(report)
    if not checked:
        return []
    method = _method(checked[0].workload)
    if not in_full:
        lines = [[report.label, _in_short(report)] for report in checked]
        table = Table(["report", "result"], lines, text_columns=2)
        return [Section("Verification", [table, method])]

    found = []
    for report in checked:
        title = "Verification"
        if len(checked) > 1:
            title = f"Verification: {report.label}"
        blocks: list[Block] = [_table(report)]
        if report is checked[0]:
            blocks.append(method)
        found.append(Section(title, blocks))
    return found


def _method(workload: Workload) -> str:
    return (
        f"Each {workload.noun} was tested against {workload.checked_against} before "
        f"timing, and so were the timed {plural(workload.unit)} counted here. One that "
        "fails keeps no timing. The smallest detectable bias is an error in the "
        f"{workload.statistic} that is caught nine times in ten."
    )


def _in_short(report: Report) -> str:
    if report.header.failures:
        return f"FAILED: {few(report.header.failures)}"
    if all(row.info.verification.passed for row in report.rows):
        return "all passed"
    return "cannot tell"


def _contenders(report: Report) -> list[str]:
    names = {row.contender for row in report.rows}
    names.update(report.header.failures, report.header.skipped)
    return sorted(names - {""}, key=report.place)


def _table(report: Report) -> Table:
    workload = report.workload
    headers = [
        workload.noun,
        "result",
        plural(workload.unit),
        f"exact {workload.statistic}",
        "observed",
        "smallest detectable bias",
    ]
    lines = [_line(report, name) for name in _contenders(report)]
    return Table(headers, lines, text_columns=2)


def _line(report: Report, name: str) -> list[str]:
    no_figures = [NOTHING] * 4
    if failure := report.header.failures.get(name):
        return [name, FAILED[failure.kind].upper(), *no_figures]
    if name in report.header.skipped:
        return [name, "skipped", *no_figures]
    check = _best_evidence(report, name).info.verification
    return [
        name,
        "passed" if check.passed else "cannot tell",
        amount(check.games_after),
        _figure(report.workload, check.expected, digits=5),
        _figure(report.workload, check.observed, digits=5),
        _figure(report.workload, check.smallest_bias, digits=2),
    ]


def _best_evidence(report: Report, name: str) -> Row:
    """The main work's row if there is one, or else the row with the most games."""
    rows = [row for row in report.rows if row.contender == name]
    main_rows = [row for row in rows if row.group == report.main_group]
    return max(main_rows or rows, key=lambda row: row.info.verification.games_after)


def _figure(workload: Workload, value: float | None, digits: int) -> str:
    if value is None:
        return NOTHING
    if workload.percent:
        return f"{number(value * 100, digits)}%"
    return number(value, digits)
