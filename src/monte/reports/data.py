"""A comparison as the document that `--json` prints."""

from typing import Any

from monte.reports.compare import Comparison, Overall
from monte.reports.estimates import Estimate, level
from monte.reports.gate import Gate
from monte.reports.model import Report
from monte.reports.side_by_side import same_work
from monte.reports.speedups import WORKLOADS, control, speedups, swaps


def as_data(comparison: Comparison, gate: Gate | None) -> dict[str, Any]:
    reports = comparison.reports
    indices = range(len(reports))
    verdicts = {(c.name, c.index): c.verdict for c in gate.changes} if gate else {}
    return {
        "reports": list(map(_report, reports, comparison.overall)),
        "differences": comparison.differences,
        "rows": [
            {
                "name": match.name,
                "medians": [row and row.median for row in match.rows],
                "ratios": [match.ratio(i) for i in indices],
                "spreads": [match.spread(i) if i else None for i in indices],
            }
            | ({"verdicts": [verdicts.get((match.name, i)) for i in indices]} if gate else {})
            for match in comparison.matches
        ],
        "swaps": [
            {
                "group": group,
                "backends": [a, b],
                "first_faster_in": ahead,
                "second_faster_in": behind,
            }
            for group in WORKLOADS
            for a, b, ahead, behind, sure in swaps(same_work(reports, group))
            if sure
        ],
        "not_compared": [{"reason": why, "rows": rows} for why, rows in comparison.unmatched],
        "warnings": comparison.warnings,
        "gate": gate and {"status": gate.status, "problems": gate.wrong + gate.obstacles},
    }


def _report(report: Report, overall: Overall | None) -> dict[str, Any]:
    backends = []
    for group in (*WORKLOADS, "single-game"):
        rows = report.by_backend(group)
        gains = speedups(rows)
        backends += [
            {
                "group": group,
                "name": name,
                "time": _estimate(level(row.times)),
                "speedup": _estimate(gains.get(name)),
            }
            for name, row in rows.items()
        ]
    return {
        "label": report.label,
        "facts": report.facts,
        "processes": report.processes,
        "common_rows": overall.rows if overall else 0,
        "geometric_mean": overall and overall.ratio,
        "geometric_mean_interval": _interval(overall.estimate if overall else None),
        "control": _estimate(control(report)),
        "backends": backends,
        "failed": report.failed,
    }


def _estimate(estimate: Estimate | None) -> dict[str, Any] | None:
    return {"value": estimate.value, "interval": _interval(estimate)} if estimate else None


def _interval(estimate: Estimate | None) -> tuple[float, float] | None:
    return estimate.interval() if estimate and estimate.freedom else None
