"""Several processes' reports as one, which is still an ordinary pytest-benchmark report."""

import json
from dataclasses import asdict
from typing import Any

from pytest_benchmark.stats import Stats

from monte.schema import Run, Verification


def merge(reports: list[dict[str, Any]]) -> dict[str, Any]:
    headers = [report["monte"] for report in reports]
    failed = {name: why for each in headers for name, why in each["failed"].items()}
    rows: dict[str, dict[int, dict[str, Any]]] = {}
    for run, report in enumerate(reports):
        for row in report["benchmarks"]:
            sides = filter(None, (row["extra_info"], row["extra_info"]["rival"]))
            if not any(side["backend"] in failed for side in sides):  # wrong once is wrong
                rows.setdefault(row["fullname"], {})[run] = row
    states = [state for each in headers for state in each["conditions"]]
    return reports[0] | {
        "benchmarks": [_merge_row(rows[name]) for name in sorted(rows)],
        "monte": headers[0]
        | {
            "runs": len(reports),
            "conditions": [x | {"fixed_loop": _rounded(x["fixed_loop"])} for x in states],
            "failed": failed,
            "skipped": {name: why for each in headers for name, why in each["skipped"].items()},
        },
    }


def encode(report: dict[str, Any]) -> bytes:
    return json.dumps(report, separators=(",", ":")).encode() + b"\n"


def _merge_row(by_run: dict[int, dict[str, Any]]) -> dict[str, Any]:
    rows = list(by_run.values())
    infos = [row["extra_info"] for row in rows]
    stats = Stats()
    stats.data = _rounded([time for row in rows for time in row["stats"]["data"]])
    runs = [
        Run(number, run["rounds"], _rounded(run["rival"]))
        for number, info in zip(by_run, infos, strict=True)
        for run in info["runs"]
    ]
    checks = [Verification(**info["verification"]) for info in infos]
    merged: dict[str, Any] = {
        "runs": list(map(asdict, runs)),
        "verification": asdict(_merge_checks(checks)),
    }
    for key, choose in (("peak_memory", max), ("first_call", min)):
        merged[key] = choose((info[key] for info in infos if info[key] is not None), default=None)
    return rows[0] | {
        "extra_info": infos[0] | merged,
        "stats": rows[0]["stats"] | stats.as_dict() | {"data": stats.data},
    }


def _merge_checks(checks: list[Verification]) -> Verification:
    games = sum(check.games_after for check in checks)
    seen = [check.observed * check.games_after for check in checks if check.observed is not None]
    biases = [check.smallest_bias for check in checks if check.smallest_bias is not None]
    return Verification(
        passed=all(check.passed for check in checks),
        games_before=sum(check.games_before for check in checks),
        games_after=games,
        p_value=min(1.0, len(checks) * min(check.p_value for check in checks)),
        seeds=[seed for check in checks for seed in check.seeds],
        expected=checks[0].expected,
        observed=sum(seen) / games if seen and games else None,
        smallest_bias=min(biases, default=None),  # each process is tested by itself
    )


def _rounded(times: list[float]) -> list[float]:
    """Four digits are finer than any timer's noise, and make the file half the size."""
    return [float(f"{time:.4g}") for time in times]
