"""A comparison as the document that `--json` prints."""

from typing import Any

from monte.reports.analyse import speedups
from monte.reports.analyse.comparison import IN_THE_CPU, RANKED, Comparison
from monte.reports.analyse.gate import Gate
from monte.reports.analyse.matching import Match, code_between, quartile_spread
from monte.reports.render import gate_text, notes
from monte.stats.estimates import Estimate


def as_data(comparison: Comparison, gate: Gate | None) -> dict[str, Any]:
    differences = {key: x for key, x in comparison.every_fact.items() if len(set(x)) > 1}
    if any(map(comparison.differ_in, IN_THE_CPU)):
        differences["CPU"] = comparison.facts["CPU"]
    swaps = [
        {"group": group, "backends": [a, b], "first_faster_in": ahead, "second_faster_in": behind}
        for group, (a, b, ahead, behind, sure) in comparison.swaps
        if sure
    ]
    lacking = [{"reason": notes.worded(why), "rows": why.names} for why in comparison.unmatched]
    return {
        "reports": [_report(comparison, index) for index in range(len(comparison.reports))],
        "differences": differences,
        "rows": [_row(match, gate) for match in comparison.matches],
        "swaps": swaps,
        "not_compared": lacking,
        "warnings": notes.warnings(comparison.warnings),
        "gate": gate and _gate(gate),
    }


def _gate(gate: Gate) -> dict[str, Any]:
    return {
        "status": gate.status,
        "problems": gate_text.problems(gate),
        "answer": " ".join(gate_text.outcome(gate)),
        "baseline": gate.comparison.reports[0].label,
        "limit": gate.percent,
        "slower": len(gate.having("slower")),
        "inconclusive": len(gate.having("inconclusive")),
        "missing": gate.missing,
    }


def estimate(found: Estimate | None) -> dict[str, Any] | None:
    return {"value": found.value, "interval": interval(found)} if found else None


def interval(found: Estimate | None) -> tuple[float, float] | None:
    return found.interval() if found and found.freedom else None


def _row(match: Match, gate: Gate | None) -> dict[str, Any]:
    ratios, indices = match.ratios, range(len(match.rows))
    first, base = match.rows[0], match.rows[match.base]
    unit = first and first.median
    return {
        "name": match.name,
        "times": [row and (row.time.value if row.median else 0.0) for row in match.rows],
        "time_ratios": [ratio and ratio.value for ratio in ratios],
        "time_ratio_intervals": [None if i == match.base else interval(ratios[i]) for i in indices],
        "code": [base and row and code_between(base, row) for row in match.rows],
        "medians": [row and row.median for row in match.rows],
        "ratios": [x.median / unit if x and unit else None for x in match.rows],
        "spreads": [None, *(quartile_spread(row, first) for row in match.rows[1:])],
    } | ({"verdicts": [gate.verdicts.get((match.name, i)) for i in indices]} if gate else {})


def _report(comparison: Comparison, index: int) -> dict[str, Any]:
    report, medians = comparison.reports[index], comparison.mean_of_medians(index)
    ratio = comparison.time_ratios[index]
    backends = []
    for group in report.groups(*RANKED):
        gains = speedups.speedups_in(report, group)
        for name, row in report.by_backend(group).items():
            figures = {"time": estimate(row.time.estimate()), "speedup": estimate(gains.get(name))}
            backends.append({"group": group, "name": name} | figures)
    return {
        "label": report.label,
        "path": report.path,
        "facts": report.facts,
        "processes": report.processes,
        "time_ratio": estimate(ratio if index else ratio and Estimate(0)),
        "common_rows": len(comparison.common(index)),
        "geometric_mean": medians and medians.value,
        "geometric_mean_interval": interval(medians),
        "control": estimate(speedups.control(report)),
        "backends": backends,
        "failed": report.header.saved()["failed"],
    }
