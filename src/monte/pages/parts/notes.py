"""Findings in words, each with its remedy."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from monte.display.text import counted, few, verb
from monte.pages.parts.wording import Names, label, labels
from monte.reports.analyse.cautions import about_comparison
from monte.reports.analyse.comparison import Comparison
from monte.reports.findings import Caution, Finding, NoRatio, Obstacle, Topic
from monte.reports.model import Report
from monte.system.errors import FailureKind

MOST_WARNINGS = 12

CAUTIONS: dict[Topic, str] = {
    Caution.STRAY_FILE: "Skipped {detail}.",
    Caution.FAILED: "{noun} {names} failed: {detail}. It has no timings.",
    Caution.SKIPPED: "Skipped {names}: {detail}.",
    Caution.UNTIMED: "{names} could not be timed: {detail}.",
    Caution.DISORDERED: (
        "Inconsistent statistics in {rows}: min <= q1 <= median <= q3 <= max does not "
        "hold, so the file was edited or damaged. Run the benchmarks again."
    ),
    Caution.NO_ROUNDS: (
        "The times of the rounds (stats.data) of {rows} were removed from the file. "
        "Their medians are used instead, which are higher. Use the report as it was "
        "saved."
    ),
    Caution.MIXED_RUNS: (
        "The pooled runs differ in {names}. Pool only runs of one set-up."
    ),
    Caution.FORMAT_1: (
        "This report is in format 1, from a release whose times were more easily "
        "disturbed by other programs. For more reliable ones, run monte bench again."
    ),
    Caution.TRACED: (
        "Coverage, a profiler or a debugger was attached, which slows Python code "
        "most. Run without it (for pytest-cov, --no-cov)."
    ),
    Caution.DEBUG_BUILD: (
        "This is a debug build of Python, which is much slower. Use a release build."
    ),
    Caution.BUSY: (
        "The machine was busy before timing, with {share} of its CPU time in use. "
        "Close other programs, and run again."
    ),
    Caution.DISTURBED: (
        "Other work kept slowing the machine, so times may be off by {share}. Close "
        "other programs, or raise --runs."
    ),
    Caution.NOISY_CONTROL: (
        "The same code, timed twice, differed by {share}, so smaller differences mean "
        "nothing. Use a quieter machine or more processes (--runs 10)."
    ),
    Caution.SHORT_CALLS: (
        "Timed calls of {names} were so short that most of their time may be call "
        "overhead. Raise its chunk_games."
    ),
    Caution.EMPTY: "It holds no timings. Run its benchmarks again.",
    Caution.NOTHING_SHARED: "None of its benchmarks can be compared with {names}.",
    Caution.LOOSE_MATCH: (
        "{first} was matched with {last}, by the tests' names alone. Check that they "
        "do the same work."
    ),
    Caution.REPEATED_NAME: (
        "Several benchmarks of one report share a name, which is ambiguous, so they "
        "have no ratio: {names}. Give each its own."
    ),
}

_LEAVE_OUT = "or leave it out with -k"
# Each with its cause, and then its remedy.
OBSTACLES: dict[Topic, tuple[str, str]] = {
    NoRatio.ZERO_TIME: (
        "{names} took a time of zero in {who}",
        f"give it more work, {_LEAVE_OUT}",
    ),
    NoRatio.FAILED: (
        "{names} could not be timed in {who}: it failed",
        f"fix it, {_LEAVE_OUT}",
    ),
    NoRatio.SKIPPED: (
        "{names} could not be timed in {who}: it was skipped",
        "run it on both sides, or on neither",
    ),
    NoRatio.UNTIMED: (
        "{names} could not be timed in {who}: {detail}",
        f"fix it, {_LEAVE_OUT}",
    ),
    NoRatio.AMBIGUOUS: (
        "{names} cannot be matched in {who}, as the name is repeated",
        "give each benchmark its own name",
    ),
    NoRatio.OTHER_PARAMS: (
        "{who} ran {names} with other params",
        f"run it with the same in both, {_LEAVE_OUT}",
    ),
    NoRatio.OTHER_CLOCK: (
        "{who} timed {names} by {detail}",
        f"use the same timer in both, {_LEAVE_OUT}",
    ),
    NoRatio.OTHER_WORK: (
        "{who} measured other work under the name of {names}",
        f"make both reports with one release, {_LEAVE_OUT}",
    ),
    NoRatio.NOT_RUN: ("{who} did not run {names}", f"run it in both, {_LEAVE_OUT}"),
    Obstacle.ONE_REPORT: (
        "--fail-slower needs two reports",
        "give the baseline, then the one to judge",
    ),
    Obstacle.OTHER_CPU: (
        "the CPUs differ: {names}",
        "run both on one machine, one after the other",
    ),
    Obstacle.OTHER_SET_UP: (
        "the set-ups differ ({names})",
        "run both on one machine and set-up",
    ),
    Obstacle.UNKNOWN_CPU: (
        "the CPU is not recorded in {who}, so the machines may differ",
        "run both with a newer pytest-benchmark",
    ),
    Obstacle.NOTHING_SHARED: (
        "nothing is in common between {names} and {who}",
        "run the same benchmarks in both",
    ),
    Obstacle.SINGLE_RUN: (
        "a single run, as in {who}, cannot show the noise between processes",
        "{more_runs}",
    ),
    Obstacle.OTHER_STATE: (
        "the machine itself was {share} slower for {who}, by the calibration loop",
        "make both reports again when it is quiet, or use monte versus",
    ),
    Obstacle.NOTHING_TIMED: (
        "no benchmark was timed in {who}",
        "check which tests ran there",
    ),
    Obstacle.UNDECIDED: (
        "{names} may be on either side of the limit in {who}",
        "{more_runs}",
    ),
    Obstacle.SUITE_CHANGED: (
        "the sides ran different suites ({names})",
        "choose one with --suite-from after, or accept both with --suite-from each",
    ),
    Obstacle.NOT_LENT: (
        "each side kept its own {names}, which may be code under test",
        "if the sides still do the same work, use --suite-from each",
    ),
}

FAILED: dict[FailureKind, str] = {
    "wrong": "failed verification",
    "raised": "raised an error",
    "crashed": "crashed",
    "hung": "hung",
}


def cause(obstacle: Finding, plain_names: Names) -> str:
    names = [plain_names.get(name, name) for name in obstacle.names]
    renamed = replace(obstacle, names=tuple(dict.fromkeys(names)))
    return _filled(OBSTACLES[obstacle.topic][0], [renamed])


def remedy(obstacle: Finding) -> str:
    return _filled(OBSTACLES[obstacle.topic][1], [obstacle])


def _filled(words: str, alike: list[Finding]) -> str:
    """One sentence for findings that differ only in their reports and amounts."""
    first = alike[0]
    reports = [report for finding in alike for report in finding.reports]
    amounts = dict.fromkeys(finding.amount for finding in alike)
    names = first.names or ("",)
    return words.format(
        who=labels(reports),
        noun=reports[0].workload.noun if reports else "",
        names=few(names),
        first=names[0],
        last=names[-1],
        detail=first.detail,
        rows=few(counted(round(amount), "benchmark") for amount in amounts),
        share=few(f"{amount:.0%}" for amount in amounts),
        more_runs=more_runs(reports) if reports else "",
    )


def warnings(findings: Sequence[Finding]) -> list[str]:
    """Each is given once, after the labels of the saved reports that it concerns."""
    grouped = defaultdict(list)
    for finding in findings:
        grouped[finding.topic, finding.names, finding.detail].append(finding)
    said = []
    for (topic, _, _), alike in grouped.items():
        saved = [
            report for finding in alike for report in finding.reports if report.path
        ]
        prefix = f"{labels(saved)}: " if saved else ""
        said.append(prefix + _filled(CAUTIONS[topic], alike))
    return said


def warnings_about(comparison: Comparison) -> list[str]:
    said = warnings(about_comparison(comparison))
    if len(said) > MOST_WARNINGS:
        said[MOST_WARNINGS:] = [f"--json lists all {len(said):,} warnings."]
    return said


def failures(reports: Sequence[Report]) -> list[str]:
    """One sentence, if any contender failed."""
    causes = [
        f"{name} {FAILED[failure.kind]}"
        + (f" in {label(report)}" if reports[1:] else "")
        for report in reports
        for name, failure in report.header.failures.items()
    ]
    if not causes:
        return []
    they_have = verb(len(causes), "it has", "they have")
    return [f"Failed: {few(causes, 8)}, so {they_have} no timings."]


def brackets(reports: Sequence[Report]) -> str:
    """How to read the figures' uncertainty."""
    said = []
    if counts := sorted({report.processes for report in reports} - {1}):
        processes = few(map(str, counts))
        said.append(
            f"Round brackets hold 95% confidence intervals, from {processes} processes."
        )
    if single := [report for report in reports if report.processes < 2]:
        if not all(report.ours for report in single):
            said.append("Times of single runs are medians.")
        said.append(
            "Square brackets show only the noise within one process, so the real "
            f"uncertainty is larger. For confidence intervals, {more_runs(single)}."
        )
    return " ".join(said)


def significance(reports: Sequence[Report]) -> str:
    """Why some ratios have no verdict, though their intervals leave out 1."""
    if sum(report.processes > 1 for report in reports) < 2:
        return ""
    return "n.s. means not significant, after correcting for the number of benchmarks."


def more_runs(reports: Sequence[Report]) -> str:
    """How the owner of these reports gets intervals, or narrower ones."""
    if not all(report.ours for report in reports):
        if all(report.processes > 1 for report in reports):
            return "add more runs to each folder, or use a quieter machine"
        return (
            "save five or more runs of each in a folder, and compare the folders with "
            "--pool"
        )
    if reports[0].header.pairing:
        return (
            f"give --runs above {reports[0].processes}, or a pedantic test more rounds"
        )
    command = reports[0].workload.command
    if all(report.processes < 2 for report in reports):
        return f"run monte {command} with several --runs, as by default"
    return f"run monte {command} again with more --runs, or on a quieter machine"
