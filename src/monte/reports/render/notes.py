"""Findings in words, each with its remedy."""

from collections import defaultdict
from collections.abc import Sequence

from monte.display.text import counted, few
from monte.reports.analyse.cautions import BUSY
from monte.reports.findings import Caution, Finding, NoRatio, Obstacle, Topic
from monte.reports.model import Report
from monte.schema import Conditions
from monte.system.errors import FailureKind

WORDS: dict[Topic, str] = {
    Caution.STRAY_FILE: "Skipped {detail}.",
    Caution.FAILED: "{noun} {names} failed: {detail}. It has no timings.",
    Caution.SKIPPED: "Skipped {names}: {detail}.",
    Caution.UNTIMED: "{names} could not be timed: {detail}.",
    Caution.DISORDERED: (
        "Inconsistent statistics in {rows}: min <= q1 <= median <= q3 <= max does not "
        "hold, so the file was edited or damaged. Run the benchmarks again."
    ),
    Caution.NO_ROUNDS: (
        "The single timings (stats.data) of {rows} were removed from the file. Their "
        "medians are used instead, which are higher. Use the report as it was saved."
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
        "Timed calls of {names} were so short that most of their time may be the cost "
        "of calling. Raise its chunk_games."
    ),
    Caution.EMPTY: "It holds no timings. Run its benchmarks again.",
    Caution.NOTHING_SHARED: (
        "It has no benchmark in common with {names}. Run the same ones in both."
    ),
    Caution.LOOSE_MATCH: (
        "These are in another file or class in some report, so they were matched "
        "loosely, by test name alone: {names}. Check that they do the same work."
    ),
    NoRatio.ZERO_TIME: "{who} had a time of zero for {rows}",
    NoRatio.FAILED: "{who} kept no timings of {detail}, which failed, for {rows}",
    NoRatio.NOT_LOADED: "{who} could not load {detail} for {rows}",
    NoRatio.SKIPPED: "{who} skipped {rows}",
    NoRatio.OTHER_WORK: "{who} measured other work under the name of {rows}",
    NoRatio.NOT_RUN: "{who} did not run {rows}",
    Obstacle.ONE_REPORT: (
        "--fail-slower needs two reports: the baseline, then the one to judge"
    ),
    Obstacle.OTHER_CPU: (
        "the CPUs differ: {names}; run both on one machine, one after the other"
    ),
    Obstacle.OTHER_SET_UP: (
        "the machines differ ({names}); run both on one machine and set-up"
    ),
    Obstacle.UNKNOWN_CPU: (
        "the CPU is not recorded in {who}, so the machines may differ; run both with a "
        "newer pytest-benchmark"
    ),
    Obstacle.NOTHING_SHARED: (
        "nothing is in common between {names} and {who}; run the same benchmarks in "
        "both"
    ),
    Obstacle.SINGLE_RUN: (
        "a single run, as in {who}, cannot show the noise between processes; {remedy}"
    ),
    Obstacle.OTHER_STATE: (
        "the machine itself was {share} slower for {who}, by a loop that never "
        "changes; make both reports again when it is quiet, or use monte versus"
    ),
    Obstacle.NOTHING_TIMED: "no benchmark was timed in {who}",
    Obstacle.NOT_TIMED: ("{names} could not be timed in {who}: {detail}"),
    Obstacle.ZERO_TIME: (
        "{names} took a time of zero, so has no ratio; give it more work, or leave it "
        "out with -k"
    ),
    Obstacle.UNDECIDED: (
        "{names} may be on either side of the limit in {who}; {remedy}"
    ),
    Obstacle.SUITE_CHANGED: (
        "the sides ran different suites ({names}); choose one with --suite-from after, "
        "or accept both with --suite-from each"
    ),
    Obstacle.NOT_LENT: (
        "each side kept its own {names}, which may be the project's code or the "
        "suite's; if the sides still do the same work, use --suite-from each"
    ),
}

FAILED: dict[FailureKind, str] = {
    "wrong": "failed verification",
    "raised": "raised an error",
    "crashed": "crashed",
    "hung": "hung",
}


def worded(*alike: Finding) -> str:
    """One sentence for findings that differ only in their reports and amounts."""
    first = alike[0]
    reports = [report for finding in alike for report in finding.reports]
    amounts = dict.fromkeys(finding.amount for finding in alike)
    row_counts = [round(amount) or len(first.names) for amount in amounts]
    return WORDS[first.topic].format(
        who=few([report.label for report in reports], 8),
        noun=reports[0].workload.noun if reports else "",
        names=few(first.names),
        detail=first.detail,
        rows=few(counted(count, "benchmark") for count in row_counts),
        share=few(f"{amount:.0%}" for amount in amounts),
        remedy=more_runs(reports) if reports else "",
    )


def warnings(findings: Sequence[Finding]) -> list[str]:
    """Each is given once, after the labels of the saved reports that it concerns."""
    grouped = defaultdict(list)
    for finding in findings:
        key = finding.topic, finding.names, finding.detail
        grouped[key].append(finding)
    said = []
    for alike in grouped.values():
        reports = [report for finding in alike for report in finding.reports]
        labels = [report.label for report in reports if report.path]
        prefix = ""
        if labels:
            prefix = f"{few(labels, 8)}: "
        said.append(prefix + worded(*alike))
    return said


def before_timing(conditions: Conditions) -> list[str]:
    if conditions.busy and conditions.busy > BUSY:
        return [worded(Finding(Caution.BUSY, amount=conditions.busy))]
    return []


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
        return f"use monte {command}, which times in several processes"
    return f"run monte {command} again with more --runs, or on a quieter machine"
