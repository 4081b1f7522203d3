"""A comparison as CSV: a header, then one line for each report and benchmark."""

import csv
import io
from collections.abc import Iterator

from monte.display.text import printable
from monte.pages.exports.comparison_json import interval
from monte.reports.analyse import speedups
from monte.reports.analyse.changes import Change
from monte.reports.analyse.comparison import RANKED, Comparison
from monte.reports.analyse.gate import Gate
from monte.stats.estimates import Estimate

COLUMNS = (
    *("report", "benchmark", "group", "backend", "unit"),
    *("batch", "processes", "median"),
    *("time", "time_low", "time_high"),
    *("time_ratio", "time_ratio_low", "time_ratio_high"),
    *("speedup", "speedup_low", "speedup_high"),
)

Line = dict[str, object]  # a column that it lacks is left empty


def as_csv(comparison: Comparison, gate: Gate | None) -> str:
    output = io.StringIO()
    columns = list(COLUMNS)
    if gate:
        columns.append("verdict")
    writer = csv.DictWriter(output, columns, lineterminator="\n")
    writer.writeheader()
    for index in range(len(comparison.reports)):
        writer.writerows(_lines(comparison, index, gate))
    return output.getvalue()


def _lines(comparison: Comparison, index: int, gate: Gate | None) -> Iterator[Line]:
    report = comparison.reports[index]
    groups = report.groups(*RANKED, "control")
    gains = {group: speedups.speedups_in(report, group) for group in groups}
    for match in comparison.matches:
        row = match.rows[index]
        if row is None:
            continue
        unit = "call" if report.is_added(row) else report.workload.unit
        line: Line = {
            "report": _never_a_formula(report.label),
            "benchmark": _never_a_formula(match.name),
            "group": _never_a_formula(row.group),
            "backend": _never_a_formula(row.contender),
            "unit": _never_a_formula(unit),
            "batch": row.info.games,
            "processes": len(row.rounds or row.medians),
            "median": row.median,
            "time": 0,
        }
        if row.took_time:
            line |= _figures("time", row.time.estimate())
            if index == match.base:
                line["time_ratio"] = 1
            else:
                line |= _figures("time_ratio", match.ratios[index])
        in_its_group = gains.get(row.group, {})
        if gain := in_its_group.get(row.contender):
            line |= _figures("speedup", gain)
        if gate:
            line["verdict"] = gate.verdicts.get(Change(index, match))
        yield line


def _figures(column: str, figure: Estimate) -> Line:
    cells: Line = {column: figure.value}
    if ends := interval(figure):
        cells[f"{column}_low"] = ends.low
        cells[f"{column}_high"] = ends.high
    return cells


def _never_a_formula(text: str) -> str:
    """Spreadsheets take a leading apostrophe to mean "this is text"."""
    text = printable(text)
    if text.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{text}"
    return text
