"""What `monte.agree` and `monte.race` return."""

import os
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import monte
from monte.display import html, terminal
from monte.measure import machine
from monte.measure.document import run_document
from monte.racing import released
from monte.racing.checks import Stage
from monte.racing.outcome import Outcome
from monte.racing.show import data, page, text
from monte.racing.terms import Terms
from monte.reports.model import Report
from monte.reports.read.parse import parse
from monte.reports.write import encode, merged
from monte.schema import Document, Failure, Header, Workload
from monte.system import files

released.let_old_pickles_open()


@dataclass(frozen=True, repr=False)
class Result:
    """It is true only if all the functions agree. Print it for the answer.

    Each property is a dict by the functions' names.
    """

    seed: int
    _workload: Workload
    _terms: Terms
    _stages: list[Stage]
    _timings: Document | None = None  # the report, if anything was timed

    def __bool__(self) -> bool:
        return all(self.agrees.values())

    @property
    def functions(self) -> dict[str, Document]:
        """Everything about each, under the keys that `monte race --json` has."""
        return {each["name"]: each for each in self.as_dict()["functions"]}

    @property
    def verdicts(self) -> dict[str, str]:
        return {check.name: check.verdict.value for check in self._outcome.checks}

    @property
    def agrees(self) -> dict[str, bool | None]:
        """None where the check cannot tell."""
        return {check.name: check.verdict.as_answer for check in self._outcome.checks}

    @property
    def faults(self) -> dict[str, list[str]]:
        """The reasons for which each disagrees or failed."""
        return self._of_each("faults")

    @property
    def means(self) -> dict[str, float]:
        """Of the first output, for those that have one."""
        return self._of_each("mean")

    @property
    def std_errors(self) -> dict[str, float]:
        return self._of_each("std_error")

    @property
    def times(self) -> dict[str, float]:
        """Mean seconds a trial, for those that were timed."""
        return self._of_each("time", "value")

    @property
    def time_intervals(self) -> dict[str, tuple[float, float] | None]:
        return self._of_each("time", "interval")

    @property
    def speedups(self) -> dict[str, float]:
        """Over the reference, for the others."""
        return self._of_each("speedup", "value")

    @property
    def speedup_intervals(self) -> dict[str, tuple[float, float] | None]:
        return self._of_each("speedup", "interval")

    @property
    def efficiencies(self) -> dict[str, float]:
        """How many times sooner than the reference each reaches the same error."""
        return self._of_each("efficiency", "value")

    def as_dict(self) -> Document:
        """What `monte race --json` prints."""
        return data.as_data(self._outcome)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a report for `monte compare`. Only another report is ever replaced."""
        files.check_report(Path(path))
        files.write_whole(Path(path), encode(self._as_report()))

    def __repr__(self) -> str:
        return text.outline(self._outcome).text().strip("\n")

    def _repr_html_(self) -> str:
        outline = text.outline(self._outcome, full=True)
        warnings = terminal.warning_sections(outline.warnings)
        charts = page.charts_for_a_notebook(self._outcome)
        sections = [*outline.answer, *warnings, *outline.details]
        tables = html.render(sections)
        return tables + html.render(charts, charts=True)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_findings" in state:  # it was pickled before 1.3
            state = released.migrated(state)
        vars(self).update(state)

    @cached_property
    def _outcome(self) -> Outcome:
        report = parse(self._timings or {"benchmarks": []})
        return Outcome(
            workload=self._workload,
            terms=self._terms,
            stages=self._stages,
            report=report,
        )

    def _of_each(self, key: str, part: str = "") -> dict[str, Any]:
        values = {name: each[key] for name, each in self.functions.items()}
        known = {}
        for name, value in values.items():
            if value is not None:
                known[name] = value
        if part:
            return {name: value[part] for name, value in known.items()}
        return known

    def _as_report(self) -> Report:
        """A function that is wrong at any value of a sweep keeps no timing in it."""
        failures = {}
        skipped = {}
        for check in self._outcome.checks:
            if check.faults:
                cause = self._outcome.faults_of(check.name)[0]
                failures[check.name] = Failure(check.failure or "wrong", cause)
            elif check.suspect:
                skipped[check.name] = "it differs from another, and either may be wrong"
        header = Header(label=self._terms.label, workload=self._workload)
        if self._timings is None:
            header = replace(header, failures=failures, skipped=skipped)
            header = replace(
                header, version=monte.__version__, machine=machine.identity()
            )
            return parse(
                run_document(header, [], machine.anonymous_info(), machine.commit())
            )

        header = self._outcome.report.header
        header = replace(header, failures=failures | header.failures, skipped=skipped)
        return merged([self._timings | {"monte": header.saved()}])
