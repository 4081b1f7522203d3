"""What shows that the timed answers were right."""

import math
from collections import defaultdict
from collections.abc import Callable

from monte.display.content import Block, Cell, Marked, Section, Table, Tone
from monte.display.numbers import amount, count_in_words, number
from monte.display.text import few, listed, plural
from monte.pages.parts.notes import FAILED
from monte.pages.parts.wording import label
from monte.reports.model import Report, Row
from monte.schema import Verification, Workload
from monte.stats.counts import binomial_error

TITLE = "Were the answers right?"
PASSED = Marked("passed", Tone.GOOD)
CANNOT_TELL = Marked("cannot tell", Tone.UNSURE)

Tested = Callable[[Verification], int]  # the games that the detectable bias is for


def sentence(report: Report) -> str:
    """It is empty if nothing was verified."""
    rows = [row for row in report.rows if not report.is_added(row)]
    if not rows:
        return ""
    passed = {row.contender: row.info.verification.passed for row in rows}
    if unsure := [name for name in passed if not passed[name]]:
        return f"The check could not tell whether these are right: {listed(unsure)}."
    workload = report.workload
    nouns = plural(workload.noun)
    agree = f"All the {nouns} that were timed agree with {workload.checked_against}."
    return " ".join([agree, *_how_closely(report, list(passed))])


def _how_closely(report: Report, names: list[str]) -> list[str]:
    """How far the furthest of their rates on the main work is from the exact one."""
    main_work = _main_work(report)
    best = [_best_evidence(report, name) for name in names]
    checks = [row.info.verification for row in best if row.info.workload == main_work]
    z_scores = []
    for check in checks:
        error = _standard_error(report.workload, check)
        if not error or check.observed is None or check.expected is None:
            return []
        z_scores.append(abs(check.observed - check.expected) / error)
    if not z_scores:
        return []
    workload = report.workload
    games = count_in_words(sum(check.games_after for check in checks))
    exact = _figure(workload, checks[0].expected)
    furthest = math.ceil(10 * max(z_scores)) / 10
    return [
        f"Over {games} {plural(workload.unit)} in all, each one's {workload.statistic} "
        f"is within {furthest} standard errors of the exact {exact}."
    ]


def of_one(report: Report, tested: Tested) -> Section:
    """A table for each exact answer, and a sentence for each that was not timed."""
    lines_under = defaultdict(list)
    untimed = []
    for name in _contenders(report):
        if failure := report.header.failures.get(name):
            untimed.append(f"{name} {FAILED[failure.kind]}: {failure.cause}.")
        elif reason := report.header.skipped.get(name):
            untimed.append(f"{name} was skipped: {reason}.")
        else:
            row = _best_evidence(report, name)
            lines_under[_exact_answer(report, row)].append(_line(report, row, tested))
    blocks: list[Block] = []
    for exact_answer, lines in lines_under.items():
        blocks += [exact_answer, Table.of_rows(lines, text_columns=2)]
    return Section(TITLE, [*blocks, *untimed, _method(report.workload)])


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
    method = (
        f"A statistical test compares the results of the {nouns} with "
        f"{workload.checked_against}, both before and while they are timed. One that "
        f"fails gets no timing. The observed {workload.statistic} is from all the "
        "processes together. The detectable bias is the smallest error in it that one "
        f"test, of that many {units}, would catch with 90% power."
    )
    return f"{method} pp means percentage points." if workload.percent else method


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


def _exact_answer(report: Report, row: Row) -> str:
    workload = report.workload
    exact = _figure(workload, row.info.verification.expected)
    if not exact:
        return ""
    work = _name_of_work(report, row.info.workload)
    where = f" on {work}" if work else ""
    return f"The exact {workload.statistic}{where} is {exact}."


def _name_of_work(report: Report, work: str) -> str:
    """Such as "full packs" for "packs", where a main benchmark gives it a name."""
    for row in report.rows_of_kind("throughput"):
        if row.info.workload == work:
            return report.workload.groups[row.group].short
    return work


def _line(report: Report, row: Row, tested: Tested) -> dict[str, Cell]:
    workload = report.workload
    check = row.info.verification
    processes = len(row.rounds) or report.processes
    return {
        workload.noun: row.contender,
        "result": PASSED if check.passed else CANNOT_TELL,
        "observed": _figure(workload, check.observed),
        "std. error": _difference(workload, _standard_error(workload, check)),
        f"{plural(workload.unit)} per test": amount(tested(check) / processes),
        "detectable bias": _difference(workload, check.smallest_bias),
    }


def _main_work(report: Report) -> str:
    """Of the main group, or else of whichever row comes first."""
    rows = report.rows_in(report.main_group) or report.rows
    return rows[0].info.workload


def _best_evidence(report: Report, name: str) -> Row:
    """From the main group, or else on the main work, or else with the most games."""
    main_work = _main_work(report)

    def merit(row: Row) -> tuple[bool, bool, int]:
        return (
            row.group == report.main_group,
            row.info.workload == main_work,
            row.info.verification.games_after,
        )

    return max((row for row in report.rows if row.contender == name), key=merit)


def _standard_error(workload: Workload, check: Verification) -> float | None:
    """Of an observed rate. For any other mean, the report lacks the variance."""
    rate = check.expected or 0
    if workload.percent and 0 < rate < 1 and check.games_after > 0:
        return binomial_error(rate, check.games_after)
    return None


def _figure(workload: Workload, value: float | None) -> str:
    if value is None:
        return ""
    return f"{number(100 * value, 5)}%" if workload.percent else number(value, 5)


def _difference(workload: Workload, value: float | None) -> str:
    if value is None:
        return ""
    return f"{number(100 * value, 2)} pp" if workload.percent else number(value, 2)
