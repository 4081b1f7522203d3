"""All that a race found, for each of the forms that it is shown in."""

from dataclasses import dataclass, replace
from functools import cached_property

from monte.racing import efficiency, points
from monte.racing.checks import CheckVerdict, FunctionCheck, Stage
from monte.racing.efficiency import Estimator
from monte.racing.points import Point
from monte.racing.terms import Terms
from monte.reports.model import Report
from monte.reports.read.parse import parse
from monte.reports.write import shareable
from monte.schema import Header, Workload
from monte.system.privacy import public_cause, public_document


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

    def shareable(self) -> "Outcome":
        """For a page that people pass on."""
        stages = [
            replace(stage, checks=list(map(_shareable, stage.checks)))
            for stage in self.stages
        ]
        header = Header(workload=self.workload).saved()
        workload = parse(public_document({"benchmarks": [], "monte": header})).workload
        report = shareable(self.report) if self.report.ours else self.report
        return replace(self, workload=workload, stages=stages, report=report)

    def label_of(self, stage: Stage) -> str:
        if self.terms.sweep:
            return self.terms.sweep.label(stage.value)
        return ""


def _shareable(check: FunctionCheck) -> FunctionCheck:
    faults = [public_cause(check.failure, fault) for fault in check.faults]
    return replace(check, faults=faults)
