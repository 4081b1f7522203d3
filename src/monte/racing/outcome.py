"""All that a race found, for each of the forms that it is shown in."""

from dataclasses import dataclass
from functools import cached_property

from monte.racing import efficiency, points
from monte.racing.checks import CheckVerdict, FunctionCheck, Stage
from monte.racing.efficiency import Estimator
from monte.racing.points import Point
from monte.racing.terms import Terms
from monte.reports.model import Report
from monte.schema import Workload


@dataclass(frozen=True)
class Outcome:
    workload: Workload
    terms: Terms
    stages: list[Stage]
    report: Report  # with no rows, if nothing was timed

    @property
    def names(self) -> list[str]:
        return [check.name for check in self.stages[0].checks]

    @cached_property
    def checks(self) -> list[FunctionCheck]:
        """Each function's worst, over any sweep."""
        from_best = list(CheckVerdict)
        in_each_stage = zip(*(stage.checks for stage in self.stages), strict=True)
        return [
            max(
                checks,
                key=lambda check: (from_best.index(check.verdict), check.suspect),
            )
            for checks in in_each_stage
        ]

    @property
    def remarks(self) -> list[str]:
        every = [remark for stage in self.stages for remark in stage.remarks]
        return list(dict.fromkeys(every))

    @cached_property
    def points(self) -> list[Point]:
        if not self.report.rows:
            return []
        return points.points_of(self.report, self.stages, self.terms)

    @cached_property
    def estimators(self) -> dict[str, Estimator]:
        if not self.terms.estimators:
            return {}
        return efficiency.estimators_in(self.report, self.stages[0])

    def faults_of(self, name: str) -> list[str]:
        """With the value at which each was found, in a sweep."""
        faults = []
        for stage in self.stages:
            check = stage.checks[self.names.index(name)]
            where = ""
            if self.terms.sweep:
                where = f"with {self.label_of(stage)}, "
            faults += [where + fault for fault in check.faults]
        return faults

    def label_of(self, stage: Stage) -> str:
        if self.terms.sweep:
            return self.terms.sweep.label(stage.value)
        return ""
