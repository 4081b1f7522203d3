"""The answer of `monte bench` and `pytest benchmarks/`: what each tool buys."""

from operator import attrgetter

from monte.display.content import Answer, Block, Cell, Marked, Section, Table, Tone
from monte.display.text import capitalised
from monte.pages import any_suite
from monte.pages.parts import (
    background,
    evidence,
    fastest,
    machines,
    notes,
    other_timings,
    startup,
    times,
    wording,
)
from monte.pages.parts.times import Listing
from monte.reports.analyse import speedups
from monte.reports.analyse.comparison import RANKED, Comparison
from monte.reports.analyse.ranking import Ranking
from monte.reports.model import Report

EFFORTS = {"unchanged": "code unchanged", "ported": "ported", "tuned": "tuned"}
ABOUT_EFFORTS = (
    "Unchanged is the Python loop as it stands. A port rewrites it in the tool's own "
    "terms. Tuned also has a better algorithm."
)


def answer(comparison: Comparison) -> Answer:
    report = comparison.baseline
    if not comparison.one_workload:
        return any_suite.answer(comparison)

    failures = notes.failures([report])
    efforts = by_effort(report)
    groups = of_each_group(report)
    added = times.of_any_tests([row for row in report.rows if report.is_added(row)])
    others = other_timings.sections(report)
    chart = times.chart_of_contenders(report)
    explained = [Section(each.title, [*each.blocks, ABOUT_EFFORTS]) for each in efforts]
    return Answer(
        title=report.workload.title,
        tone=Tone.BAD if failures else Tone.PLAIN,
        sentences=[*failures, *fastest.sentences(report), evidence.sentence(report)],
        warnings=notes.warnings_about(comparison),
        brief=added + (efforts or groups[:1] or others[:1]),
        lead=[*explained, Section("", [background.kinds_of_work(report)], chart)],
        parts={
            "Every time": groups + added,
            "Counting start-up": startup.which_to_pick(report),
            "Further measurements": others,
            evidence.TITLE: [evidence.of_one(report, attrgetter("games_after"))],
            "What was measured, and where": [
                background.what_was_measured([report]),
                Section("What is missing", background.optional_work(report)),
                machines.of_one(report),
            ],
        },
        key=notes.brackets([report]),
    )


def by_effort(report: Report) -> list[Section]:
    steps = speedups.by_effort(report)
    if len(steps) < 2:
        return []
    ranking = Ranking.of(report, report.main_group)
    winners = list(map(report.describe, ranking.leaders))
    tools = [report.describe(name).tool for name in speedups.main_rows(report)]
    lines = []
    for tool in dict.fromkeys(tools):
        cells: dict[str, Cell] = dict.fromkeys(map(EFFORTS.__getitem__, steps), "")
        for effort, gains in steps.items():
            if tool in gains:
                wins = any((each.tool, each.step) == (tool, effort) for each in winners)
                tone = Tone.GOOD if wins else Tone.PLAIN
                cells[EFFORTS[effort]] = Marked(wording.times(gains[tool]), tone)
        if any(cells.values()):
            lines.append({"tool": tool, **cells})
    workload = report.workload
    work = workload.groups[report.main_group].short
    title = f"Speed-up over {workload.reference} on {work}, by tool and effort"
    return [Section(title, [Table.of_rows(lines)])]


def of_each_group(report: Report) -> list[Section]:
    sections: list[Section] = []
    for name, group in report.groups(*RANKED).items():
        if not report.rows_in(name):
            continue
        listing = Listing(report, name)
        columns = [Listing.time, Listing.typical, Listing.speedup]
        title = group.title
        if group.kind == "throughput":
            columns.append(Listing.rank)
            title = capitalised(group.short)
        blocks: list[Block] = [listing.table(*columns), group.note]
        if not sections:
            blocks.append(_how_to_read(listing))
        sections.append(Section(title, blocks))
    return sections


def _how_to_read(listing: Listing) -> str:
    report = listing.report
    said = [
        f"We time many large batches. The {wording.time_per_unit(report)} is the 10th "
        "percentile of those times in each process, averaged over the processes. That "
        "leaves out moments when other programs slowed the machine. The typical time "
        "is the median, and is higher on a busy machine.",
        listing.about_ties,
    ]
    if over_itself := speedups.control(report):
        said.append(
            f"As a control, {report.workload.reference} was timed twice. Its speed-up "
            f"over itself should be 1, and was {wording.times(over_itself, digits=4)}."
        )
    return " ".join(filter(None, said))
