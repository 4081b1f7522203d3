"""What `monte.agree` and `monte.race` return, and how it reads."""

import math
import os
import sys
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from monte.display import html, terminal
from monte.display.document import Section, Table
from monte.display.numbers import amount, number
from monte.display.text import listed, plural
from monte.racing import judging
from monte.racing.judging import Finding, Verdict
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.speedups import speedups_in
from monte.reports.model import Report
from monte.reports.read.parse import parse
from monte.reports.render import answer, data, outline
from monte.reports.render.notes import FAILED
from monte.reports.write import encode
from monte.schema import Document, Failure, Header, Workload
from monte.stats import estimates, samples
from monte.stats.counts import FALSE_ALARM
from monte.system import files
from monte.timing.session import Session

AGREES = {"agrees": True, "cannot tell": None, "disagrees": False, "failed": False}

# Where a pickle of a Result from 1.1 looks for its parts. It imports this module first.
sys.modules |= {
    "monte.checking.functions": judging,
    "monte.checking.sample_tests": samples,
    "monte.checking.sampling": cast(Any, SimpleNamespace(Sample=SimpleNamespace)),
    "monte.reports.analyse.estimates": estimates,
}


@dataclass(frozen=True, repr=False)
class Result:
    """Use `verdicts`, `agrees`, `times`, `speedups`, `seed` and `save`, or print it."""

    seed: int
    _workload: Workload
    _expected: float | None
    _findings: list[Finding]
    _remarks: list[str]
    _label: str
    _timings: Document | None = None  # the report, if anything was timed
    _seconds: float = 10  # the check's budget

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {finding.name: finding.verdict for finding in self._findings}

    @property
    def agrees(self) -> dict[str, bool | None]:
        """None where the check cannot tell."""
        return {name: AGREES[verdict] for name, verdict in self.verdicts.items()}

    @property
    def times(self) -> dict[str, float]:
        """Undisturbed seconds a trial, for the functions that were timed."""
        return {x.backend: x.time.value for x in self._report.of_kind("throughput")}

    @property
    def speedups(self) -> dict[str, float]:
        """Over the reference, for the others."""
        return {name: x.value for name, x in speedups_in(self._report, "throughput").items()}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a report for `monte compare`. Only another report is ever replaced."""
        files.check_report(Path(path))
        files.write_whole(Path(path), encode(self._saved))

    def __repr__(self) -> str:
        return outline_of(self).text().strip("\n")

    def _repr_html_(self) -> str:
        parts = outline_of(self, full=True)
        return html.render([*parts.answer, *terminal.warned(parts.warnings), *parts.details])

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({x.name: state[x.name] for x in fields(self) if x.name in state})

    @property
    def _header(self) -> Header:
        wrong = (finding for finding in self._findings if finding.faults)
        failures = {x.name: Failure(x.failure or "wrong", x.faults[0]) for x in wrong}
        return Header(label=self._label, workload=self._workload, failures=failures)

    @property
    def _saved(self) -> Report:
        return parse(self._timings or Session(self._header, self.seed).document())

    @cached_property
    def _report(self) -> Report:
        return parse(self._timings or {"benchmarks": []})


def as_data(result: Result) -> dict[str, Any]:
    rows, gains = result._report.by_backend("throughput"), speedups_in(result._report, "throughput")
    functions = [
        {
            "name": x.name,
            "verdict": x.verdict,
            "agrees": AGREES[x.verdict],
            "failure": x.failure,
            "faults": x.faults,
            "notes": x.notes,
            "trials": x.trials,
            "mean": x.mean and x.mean.value,
            "std_error": x.mean and x.mean.error,
            "smallest_bias": x.smallest_bias,
            "time": data.estimate(rows[x.name].time.estimate()) if x.name in rows else None,
            "speedup": data.estimate(gains.get(x.name)),
            "cores": rows[x.name].info.cores if x.name in rows else None,
        }
        for x in result._findings
    ]
    facts = {"seed": result.seed, "expected": result._expected, "notes": result._remarks}
    return facts | {"functions": functions}


def outline_of(result: Result, full: bool = False) -> terminal.Outline:
    report = result._report
    details, said, warnings = [_agreement(result)], _verdicts(result), []
    if report.rows:
        comparison = Comparison([replace(report, header=replace(report.header, failures={}))])
        more = outline.for_terminal(comparison, None, full)
        details, warnings = details + more.details, more.warnings
        said = answer.of_contenders(report) + said
    return terminal.Outline(details, warnings, [Section("The answer", said)])


def _verdicts(result: Result) -> list[str]:
    findings, said = result._findings, []
    if wrong := [x.name for x in findings if x.verdict == "disagrees"]:
        so = ", and so not timed" * bool(result.times)
        said.append(f"Not in agreement{so}: {listed(wrong)}.")
    if failed := [x for x in findings if x.verdict == "failed"]:
        words = FAILED | {"wrong": "broke the contract"}
        causes = [f"{x.name} {words[x.failure or 'wrong']}" for x in failed]
        said.append(f"Failed: {listed(causes)}.")
    if unsure := [x for x in findings if x.verdict == "cannot tell"]:
        more = number(result._seconds * max(x.shortfall for x in unsure), 1)
        why = "no other function or expected mean is left to compare with"
        why = f"about {more} seconds would do" if any(x.shortfall for x in unsure) else why
        said.append(f"Cannot tell for {listed([x.name for x in unsure])}: {why}.")
    return said + result._remarks or [f"All agree with {result._workload.checked_against}."]


def _agreement(result: Result) -> Section:
    def digits(mean: samples.Mean) -> int:
        sure = math.log10(abs(mean.value) / mean.error) if mean.value and mean.error else 4
        return min(15, max(2, int(sure + 3)))

    findings, means = result._findings, [finding.mean for finding in result._findings]
    columns = {
        "function": [x.name for x in findings],
        "verdict": [x.verdict.upper() if x.faults else x.verdict for x in findings],
        plural(result._workload.unit): [amount(x.trials) if x.trials else "" for x in findings],
        "mean": [f"{x.value:#.{digits(x)}g}" if x else "" for x in means],
        "std error": [f"{x.error:.2g}" if x else "" for x in means],
        "detectable bias": [f"{x.smallest_bias:.2g}" if x.smallest_bias else "" for x in findings],
    }
    expected = "" if result._expected is None else f"The expected mean is {result._expected:.9g}. "
    note = (
        f"{expected}The detectable bias would be caught nine times in ten. Right functions fail "
        f"at most {FALSE_ALARM:.1%} of the time. Seed {result.seed}."
    )
    remarks = [f"- {x.name}: {text}." for x in findings for text in x.faults + x.notes]
    return Section("Do they agree?", [Table.of(columns, 2), *remarks, note])
