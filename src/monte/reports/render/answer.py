"""The answer, in sentences for someone who has read no manual."""

from monte.display.numbers import seconds
from monte.display.text import counted, few, listed, plural
from monte.reports.analyse import overall
from monte.reports.analyse.comparison import Comparison
from monte.reports.model import Report
from monte.reports.render import against_baseline, fastest, machines, paired
from monte.reports.render.notes import FAILED, more_runs
from monte.reports.render.wording import row_names, verb


def sentences(comparison: Comparison) -> list[str]:
    """Bad news comes first."""
    said = _failures(comparison)
    if comparison.paired:
        said += paired.what_changed(comparison)
        if len(overall.shared(comparison, 1)) > 1:  # or it would say the same again
            said += against_baseline.on_average(comparison)
        said += paired.what_was_compared(comparison)
    elif comparison.later:
        said += against_baseline.on_average(comparison)
        said += against_baseline.largest_changes(comparison)
        said += against_baseline.other_code(comparison)
        said += machines.what_differs(comparison.reports)
    elif comparison.one_workload:
        said += fastest.sentences(comparison.baseline)
        said.append(_verified(comparison.baseline))
    else:
        said.append(_of_another_project(comparison))
    return said


def background(comparison: Comparison) -> list[str]:
    """What was measured, and when."""
    abouts = dict.fromkeys(report.workload.about for report in comparison.reports)
    said = [about for about in abouts if about][:3]
    if not said:
        said.append("The times are from pytest-benchmark, for one call of each test.")
    if not comparison.later and comparison.baseline.path:
        said.append(f"Report: {comparison.baseline.label}.")
    dates = sorted({report.date for report in comparison.reports if report.date})
    if len(dates) > 1:
        said.append(f"Measured from {dates[0]} to {dates[-1]}.")
    elif dates:
        said.append(f"Measured on {dates[0]}.")
    return said


def brackets(comparison: Comparison) -> str:
    """How to read the figures' uncertainty."""
    said = []
    each_has = {report.processes for report in comparison.reports}
    if counts := sorted(each_has - {1}):
        processes = few(map(str, counts))
        said.append(
            f"Round brackets hold 95% confidence intervals, from {processes} processes."
        )
    if single := [report for report in comparison.reports if report.processes < 2]:
        if not all(report.ours for report in single):
            said.append("Times of single runs are medians.")
        said.append(
            "Square brackets show only the noise within one process, so the real "
            f"uncertainty is larger. For confidence intervals, {more_runs(single)}."
        )
    return " ".join(said)


def _failures(comparison: Comparison) -> list[str]:
    said = []
    for report in comparison.reports:
        failures = report.header.failures
        if not failures:
            continue
        causes = []
        for name, how in failures.items():
            causes.append(f"{name} {FAILED[how.kind]}")
        what = listed(causes)
        where = ""
        if comparison.later:
            where = f" in {report.label}"
        they_have = verb(len(failures), "it has", "they have")
        said.append(f"FAILED: {what}{where}, so {they_have} no timings.")
    return said


def _verified(report: Report) -> str:
    rows = [row for row in report.rows if not report.is_added(row)]
    passed = {row.contender: row.info.verification.passed for row in rows}
    if unsure := [name for name in passed if not passed[name]]:
        return f"The check could not tell whether these are right: {listed(unsure)}."
    workload = report.workload
    nouns = plural(workload.noun)
    return f"All the {nouns} that were timed agree with {workload.checked_against}."


def _of_another_project(comparison: Comparison) -> str:
    report = comparison.baseline
    benchmarks = counted(len(report.rows), "benchmark")
    holds = f"{report.label} holds {benchmarks}."
    if len(comparison.matches) < 2:
        return holds
    names = row_names(comparison)
    by_time = sorted(comparison.matches, key=lambda match: match.row.time.log)
    described = []
    for match in by_time:
        time = seconds(match.row.time.value)
        described.append(f"{names[match.name]}, at {time}")
    quickest, *_, slowest = described
    return f"{holds} The quickest is {quickest}; the slowest is {slowest}."
