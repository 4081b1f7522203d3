"""A comparison as CSV: a header, then one line for each report and benchmark."""

import csv
import io

from monte.display.text import printable
from monte.reports.analyse import speedups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate
from monte.reports.render.data import interval
from monte.stats.estimates import Estimate

_ESTIMATES = [x + end for x in ("time", "time_ratio", "speedup") for end in ("", "_low", "_high")]
_FACTS = ["report", "benchmark", "group", "backend", "unit", "batch", "processes", "median"]


def as_csv(comparison: Comparison, gate: Gate | None) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(_FACTS + _ESTIMATES + ["verdict"] * bool(gate))
    for index, report in enumerate(comparison.reports):
        ranked = report.groups("throughput", "single", "unchanged", "control")
        gains = {group: speedups.speedups_in(report, group) for group in ranked}
        for match in comparison.matches:
            if row := match.rows[index]:
                names = report.label, match.name, row.group, row.backend, report.workload.unit
                line: list[object] = [*map(_never_a_formula, names), row.info.games]
                line += len(row.rounds or row.medians) or 1, row.median
                line += _figures(row.time.estimate()) if row.median else (0, None, None)
                ratio = match.ratios[index]
                line += _figures(ratio) if index != match.base else (ratio and 1, None, None)
                line += _figures(gains.get(row.group, {}).get(row.backend))
                writer.writerow(line + ([gate.verdicts.get((match.name, index))] if gate else []))
    return output.getvalue()


def _figures(found: Estimate | None) -> tuple[float | None, ...]:
    return found.value if found else None, *(interval(found) or (None, None))


def _never_a_formula(text: str) -> str:
    """Spreadsheets take a leading apostrophe to mean "this is text"."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
