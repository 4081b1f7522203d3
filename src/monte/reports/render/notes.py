"""Findings in words, each with its remedy."""

from collections import defaultdict
from collections.abc import Sequence

from monte.display.text import counted, few
from monte.reports.analyse.cautions import BUSY
from monte.reports.model import Finding, Report, Topic
from monte.schema import Conditions

WORDS: dict[Topic, str] = {
    "stray": "Skipped {detail}.",
    "failed": "{noun} {names} failed: {detail}. It has no timings.",
    "skipped": "Skipped {names}: {detail}.",
    "disordered": "Inconsistent statistics in {rows}: min <= q1 <= median <= q3 <= max does not "
    "hold, so the file was edited or damaged. Run the benchmarks again.",
    "no rounds": "The rounds of {rows} were removed, so only their median times are left, which "
    "are higher than undisturbed ones. Use the report as it was saved.",
    "mixed": "The pooled runs differ in {names}. Pool only runs of one set-up.",
    "format 1": "Saved in format 1, which took each benchmark's rounds in stretches, not all "
    "through the run. Such times repeat less well; for firmer ones, run monte bench again.",
    "traced": "Coverage, a profiler or a debugger was attached, which slows Python code most. Run "
    "without it (for pytest-cov, --no-cov).",
    "debug build": "This is a debug build of Python, which is much slower. Use a release build.",
    "busy": "The machine was busy before timing, with {share} of its CPU time in use. Close other "
    "programs, and run again.",
    "disturbed": "The machine was seldom undisturbed, so times may be off by {share}. Close other "
    "programs, or raise --runs.",
    "noisy control": "The same code, timed twice, differed by {share}, so smaller differences mean "
    "nothing. Use a quieter machine or more processes (--runs 10).",
    "short calls": "Timed calls of {names} were so short that most of their time may be the cost "
    "of calling. Raise its chunk_games.",
    "empty": "It holds no timings.",
    "apart": "It has no row in common with {names}.",
    "loose": "Matched loosely, by test name alone, as the file or class differs: {names}.",
    "zero": "{who} had a time of zero for {rows}",
    "no timings": "{who} kept no timings of {detail}, which failed, for {rows}",
    "not loaded": "{who} could not load {detail} for {rows}",
    "other work": "{who} measured other work under the name of {rows}",
    "not run": "{who} did not run {rows}",
    "alone": "the gate needs two reports: the reference, then the one to judge",
    "other CPU": "the CPUs differ: {names}; run both on one machine, one after the other",
    "other set-up": "the machines differ ({names}); run both on one machine and set-up",
    "unknown CPU": "the CPU is not recorded in {who}, so the machines may differ; run both with a "
    "newer pytest-benchmark",
    "nothing shared": "nothing is in common between {names} and {who}; run the same benchmarks in "
    "both",
    "single run": "a single run, as in {who}, cannot show the noise between processes; {more}",
    "vanished": "{names} vanished from {who}, or did other work there; run the same benchmarks in "
    "both, or choose rows with -k",
    "took no time": "{names} took a time of zero, so has no ratio; give it more work, or leave it "
    "out with -k",
    "blind": "{names} cannot be judged in {who}, for want of rounds from two processes on each "
    "side; {more}",
    "suspect": "it cannot be ruled out that {names} got {times} as slow in {who}; {more}",
    "all inconclusive": "every throughput row of {who} is inconclusive; {more}",
}
FAILED = {"wrong": "failed verification", "raised": "raised an error"}
FAILED |= {"crashed": "crashed", "hung": "hung"}


def worded(*alike: Finding) -> str:
    """One sentence for findings that differ only in their reports and amounts."""
    first, reports = alike[0], [report for each in alike for report in each.reports]
    amounts = [*dict.fromkeys(each.amount for each in alike)]
    return WORDS[first.topic].format(
        who=few([report.label for report in reports], 8),
        noun=reports[0].workload.noun if reports else "",
        names=few([*first.names]),
        detail=first.detail,
        rows=few([counted(round(x) or len(first.names), "row") for x in amounts]),
        share=few([f"{x:.0%}" for x in amounts]),
        times=f"{first.amount:.3g} times",
        more=more_processes(reports) if reports else "",
    )


def warnings(findings: Sequence[Finding]) -> list[str]:
    """Each is given once, after the labels of all the saved reports that it concerns."""
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.topic, finding.names, finding.detail].append(finding)
    notes = []
    for alike in groups.values():
        labels = [report.label for each in alike for report in each.reports if report.path]
        notes.append(f"{few(labels, 8)}: " * bool(labels) + worded(*alike))
    return notes


def before_timing(state: Conditions) -> list[str]:
    return [worded(Finding("busy", amount=state.busy))] if state.busy and state.busy > BUSY else []


def more_processes(reports: Sequence[Report]) -> str:
    """How the owner of these reports gets intervals, or narrower ones."""
    if all(report.ours for report in reports):
        command = "versus" if reports[0].header.pairing else reports[0].workload.command
        if all(report.processes < 2 for report in reports):
            return f"use monte {command}, which times in several"
        return f"run monte {command} again with more --runs, or on a quieter machine"
    if all(report.processes > 1 for report in reports):
        return "add more runs to each folder, or use a quieter machine"
    return "save five or more runs of each in a folder, and compare the folders with --pool"
