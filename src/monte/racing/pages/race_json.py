"""A race as the document that `--json` prints."""

import math

from monte.pages.exports.comparison_json import estimate, interval
from monte.racing.checking.verdicts import FunctionCheck
from monte.racing.outcome import Outcome
from monte.racing.stats.samples import Mean
from monte.reports.analyse.speedups import speedups_in
from monte.schema import Document
from monte.stats.estimates import Estimate


def as_data(outcome: Outcome) -> Document:
    return {
        "seed": outcome.terms.seed,
        "expected": outcome.terms.expected,
        "notes": outcome.remarks,
        "functions": [
            _of_the_check(outcome, check) | _of_the_timing(outcome, check.name)
            for check in outcome.checks
        ],
    }


def _of_the_check(outcome: Outcome, check: FunctionCheck) -> Document:
    return {
        "name": check.name,
        "verdict": check.verdict.value,
        "agrees": check.verdict.as_answer,
        "failure": check.failure,
        "faults": outcome.faults_of(check.name),
        "notes": check.notes,
        "trials": check.trials,
        **_mean(check.mean),
        "smallest_bias": check.smallest_bias,
        "outputs": [_output(check, name) for name in check.means],
    }


def _output(check: FunctionCheck, name: str) -> Document:
    n = check.means_at.get(name)
    figures = _mean(check.means[name])
    return {"name": name, "n": n} | figures


def _mean(mean: Mean | None) -> Document:
    if mean is None:
        return {"mean": None, "std_error": None}
    return {"mean": mean.value, "std_error": mean.error}


def _of_the_timing(outcome: Outcome, name: str) -> Document:
    report = outcome.report
    row = report.by_contender(report.main_group).get(name)
    gains = speedups_in(report, report.main_group)
    return {
        "time": estimate(row.time.estimate()) if row else None,
        "speedup": estimate(gains.get(name)),
        "cores": row.info.cores if row else None,
        "n": row.info.games if row else None,
        "still_falling": row.info.still_falling if row else None,
        "sizes": _sizes(outcome, name) if outcome.terms.sizes else None,
        "sweep": _sweep(outcome, name) if outcome.terms.sweep else None,
        "efficiency": _efficiency(outcome, name),
    }


def _sizes(outcome: Outcome, name: str) -> list[Document]:
    return [
        {"n": point.value, "time": _with_ends(point.times[name])}
        for point in outcome.points
        if name in point.times
    ]


def _sweep(outcome: Outcome, name: str) -> list[Document]:
    entries = []
    for stage in outcome.stages:
        row = outcome.report.by_contender(stage.group).get(name)
        is_plain = isinstance(stage.value, int | str | None) or _is_finite(stage.value)
        entry = {
            "value": stage.value if is_plain else repr(stage.value),
            "time": _with_ends(row.time.estimate()) if row else None,
            "verdict": stage.checks[outcome.names.index(name)].verdict.value,
        }
        entries.append(entry)
    return entries


def _is_finite(value: object) -> bool:
    return isinstance(value, float) and math.isfinite(value)


def _efficiency(outcome: Outcome, name: str) -> Document | None:
    own = outcome.estimators.get(name)
    reference = outcome.estimators.get(outcome.workload.reference)
    if own is None or reference is None:
        return None
    if own is reference:
        return {
            "value": 1.0,
            "low": 1.0,
            "high": 1.0,
        }
    return _with_ends(own.efficiency_over(reference))


def _with_ends(figure: Estimate) -> Document:
    low, high = interval(figure) or (None, None)
    return {
        "value": figure.value,
        "low": low,
        "high": high,
    }
