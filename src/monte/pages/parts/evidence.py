"""What shows that the timed answers were right."""

from collections.abc import Callable

from monte.display.content import Block, Cell, Marked, Section, Table, Tone
from monte.display.numbers import amount, number
from monte.display.text import few, listed, plural
from monte.pages.parts.notes import FAILED
from monte.pages.parts.wording import label
from monte.reports.model import Report, Row
from monte.schema import Verification, Workload

TITLE = "Were the answers right?"
PASSED = Marked("passed", Tone.GOOD)
CANNOT_TELL = Marked("cannot tell", Tone.UNSURE)

Tested = Callable[[Verification], int]  # the games that the detectable bias is for


def sentence(report: Report) -> str:
    rows = [row for row in report.rows if not report.is_added(row)]
    passed = {row.contender: row.info.verification.passed for row in rows}
    if unsure := [name for name in passed if not passed[name]]:
        return f"The check could not tell whether these are right: {listed(unsure)}."
    workload = report.workload
    nouns = plural(workload.noun)
    return f"All the {nouns} that were timed agree with {workload.checked_against}."


def of_one(report: Report, tested: Tested) -> Section:
    """A table of those that were timed, and a sentence for each of the others."""
    lines = []
    untimed = []
    for name in _contenders(report):
        if failure := report.header.failures.get(name):
            untimed.append(f"{name} {FAILED[failure.kind]}: {failure.cause}.")
        elif reason := report.header.skipped.get(name):
            untimed.append(f"{name} was skipped: {reason}.")
        else:
            lines.append(_line(report, name, tested))
    tables: list[Block] = [Table.of_rows(lines, text_columns=2)] if lines else []
    return Section(TITLE, [*tables, *untimed, _method(report.workload)])


def of_several(reports: list[Report]) -> list[Section]:
    lines: list[list[Cell]] = [
        [label(report), _in_short(report)]
        for report in reports
        if report.workload.checked_against and _contenders(report)
    ]
    if not lines:
        return []
    return [Section(TITLE, [Table(["report", "result"], lines, text_columns=2)])]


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


def _in_short(report: Report) -> Marked:
    if report.header.failures:
        return Marked(f"failed: {few(report.header.failures)}", Tone.BAD)
    if report.rows and all(row.info.verification.passed for row in report.rows):
        return PASSED
    return CANNOT_TELL


def _contenders(report: Report) -> list[str]:
    names = {row.contender for row in report.rows if not report.is_added(row)}
    names.update(report.header.failures, report.header.skipped)
    return sorted(names - {""}, key=report.place)


def _line(report: Report, name: str, tested: Tested) -> dict[str, Cell]:
    workload = report.workload
    row = _best_evidence(report, name)
    check = row.info.verification
    processes = len(row.rounds) or report.processes
    in_one_test = tested(check) / processes
    units = plural(workload.unit)
    return {
        workload.noun: name,
        "result": PASSED if check.passed else CANNOT_TELL,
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
