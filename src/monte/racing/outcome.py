"""All that a race found, for each of the forms that it is shown in."""

from dataclasses import dataclass, replace
from functools import cached_property

import monte
from monte.measure import machine
from monte.measure.run_report import run_document
from monte.racing import efficiency, points
from monte.racing.checking.verdicts import CheckVerdict, FunctionCheck, Stage
from monte.racing.efficiency import Estimator
from monte.racing.points import Point
from monte.racing.standings import Standing
from monte.racing.terms import Terms
from monte.reports.model import Report
from monte.reports.read.parse import parse
from monte.reports.write import merged, shareable
from monte.schema import Header, Workload
from monte.system.errors import Failure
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
    def largest_n_compared(self) -> int:
        """Of the sizes at which all that agree were compared, or 0 if there is none."""
        agreeing = [each for each in self.checks if each.verdict is CheckVerdict.AGREES]
        return min((check.largest_n_compared for check in agreeing), default=0)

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
    def standing(self) -> Standing:
        return points.standing_in(self.report, self.stages[0], self.terms)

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

    def as_report(self) -> Report:
        """A function that is wrong at any value of a sweep keeps no timing in it."""
        failures = {}
        skipped = {}
        for check in self.checks:
            if check.faults:
                cause = self.faults_of(check.name)[0]
                failures[check.name] = Failure(check.failure or "wrong", cause)
            elif check.suspect:
                skipped[check.name] = "it differs from another, and either may be wrong"
        if self.report.ours:
            header = self.report.header
            header = replace(
                header, failures=failures | header.failures, skipped=skipped
            )
            return merged([self.report.saved | {"monte": header.saved()}])
        header = Header(
            version=monte.__version__,
            label=self.terms.label,
            workload=self.workload,
            machine=machine.identity(),
            failures=failures,
            skipped=skipped,
        )
        return parse(
            run_document(header, [], machine.anonymous_info(), machine.commit())
        )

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
