"""A race over sizes or over a parameter: each function's time at each point."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

from monte.racing import efficiency, standings
from monte.racing.checking.verdicts import Stage
from monte.racing.heats import SIZES_GROUP
from monte.racing.standings import Standing
from monte.racing.terms import Terms
from monte.reports.analyse import speedups
from monte.reports.analyse.ranking import Ranking
from monte.reports.model import Report
from monte.stats.estimates import Estimate


@dataclass(frozen=True)
class Point:
    value: object  # of n, or of the parameter
    label: str
    times: dict[str, Estimate]  # seconds a call for a size, and a trial for a parameter
    standing: Standing  # with no leaders if a rival is untimed


@dataclass(frozen=True)
class Lead:
    """Neighbouring points that have the same leaders."""

    first: Point
    last: Point

    @property
    def leaders(self) -> list[str]:
        return self.first.standing.leaders


def points_of(report: Report, stages: list[Stage], terms: Terms) -> list[Point]:
    if terms.sweep:
        return [_at_value(report, stage, terms) for stage in stages]
    return [_at_size(report, n) for n in terms.sizes]


def leads(points: list[Point]) -> list[Lead]:
    ranked = [point for point in points if point.standing.leaders]
    found = []
    for _, group in groupby(ranked, key=_who_leads):
        alike = list(group)
        found.append(Lead(alike[0], alike[-1]))
    return found


def _who_leads(point: Point) -> tuple[set[str], bool]:
    return set(point.standing.leaders), point.standing.lacks_runs


def standing_in(report: Report, stage: Stage, terms: Terms) -> Standing:
    """With one set of parameters, at the n that each function was timed at."""
    reference = report.workload.reference
    if terms.estimators:
        estimators = efficiency.estimators_in(report, stage)
        return standings.by_efficiency(estimators, reference)
    if speedups.unfairly_timed(report, stage.group):
        return Standing()
    return standings.by_time(Ranking.of(report, stage.group), reference)


def _at_size(report: Report, n: int) -> Point:
    sized = report.rows_in(SIZES_GROUP)
    rows = {row.contender: row for row in sized if row.info.games == n}
    rivals = report.by_contender(report.main_group)
    times = {}
    for name, row in rows.items():
        per_trial = row.time.estimate()
        log = per_trial.log + math.log(n)
        times[name] = replace(per_trial, log=log)
    standing = Standing()
    if len(rows) == len(rivals):
        # The user chose this n, so no margin is needed for another.
        standing = standings.by_time(Ranking(rows), report.workload.reference)
    return Point(n, label=f"n={n:,}", times=times, standing=standing)


def _at_value(report: Report, stage: Stage, terms: Terms) -> Point:
    assert terms.sweep
    rows = report.by_contender(stage.group)
    return Point(
        value=stage.value,
        label=terms.sweep.label(stage.value),
        times={name: row.time.estimate() for name, row in rows.items()},
        standing=standing_in(report, stage, terms),
    )
