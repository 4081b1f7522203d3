"""Several processes' reports as one, which is still an ordinary pytest-benchmark report."""

import json
from typing import Any

from pytest_benchmark.stats import Stats

from monte.timing.referee import entrants


def merge(reports: list[dict[str, Any]]) -> dict[str, Any]:
    facts = [report["monte"] for report in reports]
    failed = {name: why for each in facts for name, why in each["failed"].items()}
    rows: dict[str, dict[int, dict[str, Any]]] = {}
    for run, report in enumerate(reports):
        for row in report["benchmarks"]:
            if not entrants(row["extra_info"]) & failed.keys():  # wrong once is wrong
                rows.setdefault(row["fullname"], {})[run] = row
    return reports[0] | {
        "benchmarks": [_merge_row(rows[name]) for name in sorted(rows)],
        "monte": facts[0]
        | {
            "runs": len(reports),
            "conditions": [state for each in facts for state in each["conditions"]],
            "failed": failed,
            "skipped": {name: why for each in facts for name, why in each["skipped"].items()},
        },
    }


def encode(report: dict[str, Any]) -> bytes:
    return json.dumps(report, separators=(",", ":")).encode() + b"\n"


def _merge_row(by_run: dict[int, dict[str, Any]]) -> dict[str, Any]:
    rows = list(by_run.values())
    infos = [row["extra_info"] for row in rows]
    stats = Stats()
    stats.data = _rounded([time for row in rows for time in row["stats"]["data"]])
    checks = [info["verification"] for info in infos]
    merged = {
        "runs": [
            {key: _rounded(x) if isinstance(x, list) else x for key, x in series.items()}
            | {"run": run}
            for run, row in by_run.items()
            for series in row["extra_info"]["runs"]
        ],
        "verification": {
            "passed": all(check["passed"] for check in checks),
            "games_before": sum(check["games_before"] for check in checks),
            "games_after": sum(check["games_after"] for check in checks),
            "p_value": min(1.0, len(checks) * min(check["p_value"] for check in checks)),
        },
    }
    if peaks := [info["peak_memory"] for info in infos if info.get("peak_memory")]:
        merged["peak_memory"] = max(peaks)
    return rows[0] | {
        "extra_info": infos[0] | merged,
        "stats": stats.as_dict() | {"data": stats.data, "iterations": 1},
    }


def _rounded(times: list[float]) -> list[float]:
    """Four digits are finer than any timer's noise, and make the file half the size."""
    return [float(f"{time:.4g}") for time in times]
