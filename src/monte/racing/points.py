"""A race over sizes or over a parameter: each function's time at each point."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

from monte.checking.functions.verdicts import Stage
from monte.racing import efficiency
from monte.racing.heats import SIZES_GROUP
from monte.racing.terms import Terms
from monte.reports.analyse.ranking import Ranking
from monte.reports.model import Report, Row
from monte.stats.estimates import Estimate


@dataclass(frozen=True)
class Point:
    value: object  # of n, or of the parameter
    label: str
    times: dict[str, Estimate]  # seconds a call for a size, and a trial for a parameter
    leaders: list[str]  # the best, and any too close to it; none if a rival is untimed


@dataclass(frozen=True)
class Lead:
    """Neighbouring points that have the same leaders."""

    leaders: list[str]
    first: Point
    last: Point


def points_of(report: Report, stages: list[Stage], terms: Terms) -> list[Point]:
    if terms.sweep:
        return [_at_value(report, stage, terms) for stage in stages]
    return [_at_size(report, n) for n in terms.sizes]


def leads(points: list[Point]) -> list[Lead]:
    timed = [point for point in points if point.leaders]
    found = []
    for _, group in groupby(timed, key=lambda point: set(point.leaders)):
        alike = list(group)
        first = alike[0]
        found.append(Lead(first.leaders, first, alike[-1]))
    return found


def _at_size(report: Report, n: int) -> Point:
    sized = report.rows_in(SIZES_GROUP)
    rows = {row.contender: row for row in sized if row.info.games == n}
    rivals = report.by_contender(report.main_group)
    times = {}
    for name, row in rows.items():
        per_trial = row.time.estimate()
        log = per_trial.log + math.log(n)
        times[name] = replace(per_trial, log=log)
    return Point(
        n,
        label=f"n={n:,}",
        times=times,
        leaders=_fastest(rows) if len(rows) == len(rivals) else [],
    )


def _at_value(report: Report, stage: Stage, terms: Terms) -> Point:
    assert terms.sweep
    rows = report.by_contender(stage.group)
    times = {name: row.time.estimate() for name, row in rows.items()}
    if terms.estimators:
        leaders = efficiency.most_efficient(efficiency.estimators_in(report, stage))
    elif any(row.info.still_falling for row in rows.values()):
        leaders = []
    else:
        leaders = _fastest(rows)
    return Point(
        value=stage.value,
        label=terms.sweep.label(stage.value),
        times=times,
        leaders=leaders,
    )


def _fastest(rows: dict[str, Row]) -> list[str]:
    if len(rows) > 1:
        return Ranking(rows).leaders
    return []
