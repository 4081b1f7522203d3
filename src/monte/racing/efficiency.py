"""Estimators: which reaches a given standard error soonest.

A call's variance times its seconds is the time to reach a standard error of 1.
"""

import math
from dataclasses import dataclass, replace

from monte.racing.checking.verdicts import Stage
from monte.reports.analyse.speedups import speedup
from monte.reports.model import Report, Row
from monte.stats.estimates import Estimate, product


@dataclass(frozen=True)
class Estimator:
    row: Row
    variance: Estimate  # of the result of one of the row's calls

    @property
    def n(self) -> int:
        return self.row.info.games

    @property
    def seconds_a_call(self) -> Estimate:
        per_trial = self.row.time.estimate()
        return replace(per_trial, log=per_trial.log + math.log(self.n))

    @property
    def cost(self) -> Estimate:
        return product([self.variance, self.seconds_a_call])

    def seconds_to_reach(self, error: float) -> Estimate:
        log = self.cost.log - 2 * math.log(error)
        return replace(self.cost, log=log)

    def error_after(self, seconds: float) -> float:
        log_variance = self.cost.log - math.log(seconds)
        return math.exp(log_variance / 2)

    def efficiency_over(self, other: "Estimator") -> Estimate:
        """How many times sooner it reaches the same error."""
        per_trial = speedup(self.row, other.row)
        log = per_trial.log + math.log(other.n / self.n)
        per_call = replace(per_trial, log=log)
        return product([per_call, other.variance, self.variance.inverse])


def estimators_in(report: Report, stage: Stage) -> dict[str, Estimator]:
    """Those that were timed, and whose results varied."""
    rows = report.by_contender(stage.group)
    return {
        check.name: Estimator(rows[check.name], check.variance)
        for check in stage.checks
        if check.name in rows and check.variance
    }


def error_to_aim_at(estimators: dict[str, Estimator]) -> float:
    """A round figure that the first one reaches in some seconds."""
    first = next(iter(estimators.values()))
    error = first.error_after(seconds=1)
    power = math.floor(math.log10(error))
    return float(10.0**power)
