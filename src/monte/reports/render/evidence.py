"""What shows that the timed answers were right."""

from monte.display.document import NOTHING, Section, Table
from monte.display.numbers import amount, number
from monte.display.text import few, plural
from monte.reports.model import Report
from monte.reports.render.notes import FAILED


def sections(reports: list[Report], in_full: bool) -> list[Section]:
    if not (reports := [x for x in reports if x.workload.checked_against and _contenders(x)]):
        return []
    work = reports[0].workload
    note = (
        f"Each {work.noun} was tested against {work.checked_against} before timing, and so were "
        f"the timed {plural(work.unit)} counted here. One that fails keeps no timing. The smallest "
        f"detectable bias is an error in the {work.statistic} that is caught nine times in ten."
    )
    if not in_full:
        lines = [[report.label, _in_short(report)] for report in reports]
        return [Section("Verification", [Table(["report", "result"], lines, 2), note])]
    found: list[Section] = []
    for report in reports:
        own, title = report.workload, "Verification" + f": {report.label}" * (len(reports) > 1)
        figures = plural(own.unit), f"exact {own.statistic}", "observed", "smallest detectable bias"
        lines = [_line(report, name) for name in _contenders(report)]
        table = Table([own.noun, "result", *figures], lines, 2)
        found.append(Section(title, [table] if found else [table, note]))
    return found


def _in_short(report: Report) -> str:
    if report.header.failures:
        return f"FAILED: {few([*report.header.failures])}"
    return "all passed" if all(x.info.verification.passed for x in report.rows) else "cannot tell"


def _contenders(report: Report) -> list[str]:
    names = {*(row.backend for row in report.rows), *report.header.failures, *report.header.skipped}
    return sorted(filter(None, names), key=report.place)


def _line(report: Report, name: str) -> list[str]:
    """From the main work's row if there is one, or else from the row with the most games."""
    if (failure := report.header.failures.get(name)) or name in report.header.skipped:
        return [name, FAILED[failure.kind].upper() if failure else "skipped", *[NOTHING] * 4]
    rows = (row for row in report.rows if row.backend == name)
    best = max(rows, key=lambda r: (r.group == report.main_group, r.info.verification.games_after))
    scale, mark = (100, "%") if report.workload.percent else (1, "")
    check = best.info.verification
    figures = (check.expected, 5), (check.observed, 5), (check.smallest_bias, 2)
    cells = (NOTHING if x is None else number(x * scale, digits) + mark for x, digits in figures)
    return [name, "passed" if check.passed else "cannot tell", amount(check.games_after), *cells]
