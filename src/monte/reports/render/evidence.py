"""What shows that the timed answers were right."""

from monte.display.document import Block, Section, Table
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
        blocks = _blocks(report)
        if report is checked[0]:
            blocks.append(method)
        found.append(Section(title, blocks))
    return found


def _method(workload: Workload) -> str:
    nouns = plural(workload.noun)
    units = plural(workload.unit)
    return (
        f"A statistical test compares the results of the {nouns} with "
        f"{workload.checked_against}, both before and while they are timed. One that "
        "fails gets no timing. The smallest detectable bias is the error in the "
        f"{workload.statistic} that one test, of so many {units}, would catch nine "
        "times in ten. The observed figure is from all the processes together."
    )


def _in_short(report: Report) -> str:
    if report.header.failures:
        return f"FAILED: {few(report.header.failures)}"
    if all(row.info.verification.passed for row in report.rows):
        return "all passed"
    return "cannot tell"


def _contenders(report: Report) -> list[str]:
    names = {row.contender for row in report.rows if not report.is_added(row)}
    names.update(report.header.failures, report.header.skipped)
    return sorted(names - {""}, key=report.place)


def _blocks(report: Report) -> list[Block]:
    """A table of those that were timed, and a sentence for each of the others."""
    lines = []
    untimed = []
    for name in _contenders(report):
        if failure := report.header.failures.get(name):
            untimed.append(f"{name} {FAILED[failure.kind]}: {failure.cause}.")
        elif reason := report.header.skipped.get(name):
            untimed.append(f"{name} was skipped: {reason}.")
        else:
            lines.append(_line(report, name))
    if not lines:
        return [*untimed]
    return [Table.of_rows(lines, text_columns=2), *untimed]


def _line(report: Report, name: str) -> dict[str, str]:
    workload = report.workload
    row = _best_evidence(report, name)
    check = row.info.verification
    # The bias is that of one test: a race's check, or one process's timed games.
    tested = check.games_after
    if workload.command == "race":
        tested = check.games_before
    processes = len(row.rounds) or report.processes
    in_one_test = tested / processes
    units = plural(workload.unit)
    return {
        workload.noun: name,
        "result": "passed" if check.passed else "cannot tell",
        f"exact {workload.statistic}": _figure(workload, check.expected, digits=5),
        "observed": _figure(workload, check.observed, digits=5),
        f"{units} in one test": amount(in_one_test),
        "smallest detectable bias": _figure(workload, check.smallest_bias, digits=2),
    }


def _best_evidence(report: Report, name: str) -> Row:
    """The main work's row if there is one, or else the row with the most games."""
    rows = [row for row in report.rows if row.contender == name]
    main_rows = [row for row in rows if row.group == report.main_group]
    return max(main_rows or rows, key=lambda row: row.info.verification.games_after)


def _figure(workload: Workload, value: float | None, digits: int) -> str:
    if value is None:
        return ""
    if workload.percent:
        return f"{number(value * 100, digits)}%"
    return number(value, digits)
