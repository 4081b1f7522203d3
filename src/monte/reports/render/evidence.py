"""What shows that the timed answers were right."""

from monte.display.document import NOTHING, Section, Table
from monte.display.numbers import amount, number
from monte.display.text import few, plural
from monte.reports.model import NOT_RECORDED, Report
from monte.reports.render.notes import FAILED
from monte.schema import Verification


def sections(reports: list[Report], in_full: bool) -> list[Section]:
    reports = [
        report for report in reports if report.workload.checked_against and contenders(report)
    ]
    if not reports:
        return []
    work = reports[0].workload
    note = (
        f"Each {work.noun} was tested against {work.checked_against} before timing, and so were "
        f"the timed {plural(work.unit)} counted here. One that fails keeps no timing. The smallest "
        f"detectable bias is the error in the {work.statistic} that the test would catch nine "
        "times in ten."
    )
    if not in_full:
        lines = [[report.label, _in_short(report)] for report in reports]
        return [Section("Verification", [Table(["report", "result"], lines, 2), note])]
    return [
        Section(
            "Verification" + f": {report.label}" * (len(reports) > 1),
            [_table(report)] + [note] * (report is reports[0]),
        )
        for report in reports
    ]


def _in_short(report: Report) -> str:
    if report.header.failures:
        return f"FAILED: {few([*report.header.failures])}"
    return "all passed" if all(x.info.verification.passed for x in report.rows) else "cannot tell"


def contenders(report: Report) -> list[str]:
    names = {*(row.backend for row in report.rows), *report.header.failures, *report.header.skipped}
    return sorted(filter(None, names), key=report.place)


def _table(report: Report) -> Table:
    work = report.workload

    def figure(value: float | None, digits: int, missing: str = NOTHING) -> str:
        if value is None:
            return missing
        sign, scale, mark = "-" * (value < 0), *((100, "%") if work.percent else (1, ""))
        return f"{sign}{number(abs(value) * scale, digits)}{mark}"

    def line(name: str) -> list[str]:
        if name in report.header.failures or name in report.header.skipped:
            failure = report.header.failures.get(name)
            return [name, FAILED[failure.kind].upper() if failure else "skipped", *[NOTHING] * 4]
        check = _best_check(report, name)
        return [
            *(name, "passed" if check.passed else "cannot tell", amount(check.games_after)),
            figure(check.expected, 5),
            figure(check.observed, 5, NOT_RECORDED),
            figure(check.smallest_bias, 2),
        ]

    exact = f"exact {work.statistic}"
    headers = [
        work.noun,
        "result",
        plural(work.unit),
        exact,
        "observed",
        "smallest detectable bias",
    ]
    return Table(headers, [line(name) for name in contenders(report)], 2)


def _best_check(report: Report, name: str) -> Verification:
    """Of the main work's row if there is one, or else of the row with the most games."""
    rows = (row for row in report.rows if row.backend == name)
    best = max(rows, key=lambda r: (r.group == report.main_group, r.info.verification.games_after))
    return best.info.verification
