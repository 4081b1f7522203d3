"""What `monte.agree` and `monte.race` return, and how it reads."""

import math
import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from monte.display import html, terminal
from monte.display.document import NOTHING, Section, Table
from monte.display.numbers import amount
from monte.display.text import listed, plural
from monte.racing.judging import Finding
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.speedups import speedups_in
from monte.reports.model import Report
from monte.reports.read.parse import parse
from monte.reports.render import data, outline, startup
from monte.reports.render.answer import background, sentences
from monte.schema import Failure, Header, Workload
from monte.stats.counts import FALSE_ALARM
from monte.stats.estimates import Estimate
from monte.system import files


@dataclass(frozen=True, repr=False)
class Result:
    """Use `agrees`, `times`, `speedups`, `seed` and `save`, or print it."""

    seed: int
    _workload: Workload
    _expected: float | None
    _findings: list[Finding]
    _remarks: list[str]
    _label: str
    _timings: dict[str, Any] | None = None  # the report, if anything was timed

    @property
    def agrees(self) -> dict[str, bool]:
        return {finding.name: finding.agrees for finding in self._findings}

    @property
    def times(self) -> dict[str, float]:
        """Undisturbed seconds a trial, for the functions that were timed."""
        return {name: time.value for name, time in self._times.items()}

    @property
    def speedups(self) -> dict[str, float]:
        """Over the reference, for the others."""
        return {name: gain.value for name, gain in self._speedups.items()}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a report for `monte compare`. Only another report is ever replaced."""
        from monte.reports.write import encode

        files.check_report(Path(path))
        files.write_whole(Path(path), encode(self._saved))

    def __repr__(self) -> str:
        return outline_of(self).text().strip("\n")

    def _repr_html_(self) -> str:
        parts = outline_of(self)
        return html.render([*parts.answer, *terminal.warned(parts.warnings), *parts.details])

    @property
    def _failed(self) -> dict[str, Failure]:
        return {x.name: Failure("wrong", x.faults[0]) for x in self._findings if x.faults}

    @property
    def _saved(self) -> Report:
        from monte.timing.session import Session

        header = Header(label=self._label, workload=self._workload, failures=self._failed)
        return parse(self._timings or Session(header, self.seed).document())

    @cached_property
    def _report(self) -> Report:
        return parse(self._timings or {"benchmarks": []})

    @cached_property
    def _times(self) -> dict[str, Estimate]:
        rows = self._report.by_backend(self._report.main_group)
        return {name: row.time.estimate() for name, row in rows.items()}

    @cached_property
    def _speedups(self) -> dict[str, Estimate]:
        return speedups_in(self._report, self._report.main_group)


def as_data(result: Result) -> dict[str, Any]:
    functions = [
        {
            "name": finding.name,
            "agrees": finding.agrees,
            "faults": finding.faults,
            "notes": finding.notes,
            "trials": finding.sample.trials if finding.sample else 0,
            "mean": finding.mean and finding.mean.value,
            "std_error": finding.mean and finding.mean.error,
            "smallest_bias": finding.smallest_bias,
            "time": data.estimate(result._times.get(finding.name)),
            "speedup": data.estimate(result._speedups.get(finding.name)),
        }
        for finding in result._findings
    ]
    facts = {"seed": result.seed, "expected": result._expected, "notes": result._remarks}
    return facts | {"functions": functions}


def outline_of(result: Result) -> terminal.Outline:
    findings, report = result._findings, result._report
    details, said, warnings = [_agreement(result)], [], []
    if wrong := [finding.name for finding in findings if not finding.agrees]:
        said.append(f"Not in agreement{', and so not timed' * bool(report.rows)}: {listed(wrong)}.")
    said += result._remarks
    if report.rows:
        comparison = Comparison([replace(report, header=replace(report.header, failures={}))])
        details += [*startup.sections(report), *outline.speeds(comparison)]
        details.append(Section("", [background(comparison)[-1]]))
        said += sentences(comparison, None)[:-1]
        warnings = outline.warnings(comparison)
    if not wrong and (len(findings) > 1 or result._expected is not None):
        said.append(f"All agree with {result._workload.checked_against}.")
    if coarse := [finding.name for finding in findings if finding.coarse]:
        said.append(f"The budget was too small to tell for {listed(coarse)}, so that says little.")
    return terminal.Outline(
        details, warnings, [Section("The answer", said or ["Nothing is amiss."])]
    )


def _agreement(result: Result) -> Section:
    findings, units = result._findings, plural(result._workload.unit)

    def line(finding: Finding) -> list[str]:
        if not (mean := finding.mean):
            return [finding.name, "FAILED", *[NOTHING] * 4]
        verdict = "DISAGREES" if finding.faults else "cannot tell" if finding.coarse else "agrees"
        digits = math.log10(abs(mean.value) / mean.error) + 2 if mean.value and mean.error else 6
        bias = finding.smallest_bias
        return [
            *(finding.name, verdict, amount(mean.trials)),
            f"{mean.value:#.{min(15, max(2, int(digits) + 1))}g}",
            f"{mean.error:.2g}",
            NOTHING if bias is None else f"{bias:.2g}",
        ]

    headers = ["function", "verdict", units, "mean", "std error", "detectable bias"]
    expected = "" if result._expected is None else f"The expected mean is {result._expected:.9g}. "
    note = (
        f"{expected}The detectable bias is the smallest error in the mean that would be caught "
        f"nine times in ten. Right functions fail this check at most {FALSE_ALARM:.1%} of the "
        f"time. Seed {result.seed}."
    )
    remarks = [f"- {x.name}: {text}." for x in findings for text in x.faults + x.notes]
    table = Table(headers, [line(finding) for finding in findings], 2)
    return Section("Do they agree?", [table, *remarks, note])
