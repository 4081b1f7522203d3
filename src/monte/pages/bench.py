"""The answer of `monte bench` and `pytest benchmarks/`: what each tool buys."""

from operator import attrgetter

from monte.display.content import Answer, Block, Cell, Marked, Section, Table, Tone
from monte.display.text import capitalised, counted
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
from monte.reports.model import Report
from monte.stats.estimates import Estimate

ABOUT_EFFORTS = (
    "Unchanged is the Python loop, merely compiled. numpy, numba and cython port it. "
    "Tuned backends also change the algorithm."
)
ABOUT_SIMD = "In Numba and Cython, tuning takes hundreds of lines of hand-written SIMD."
ABOUT_LINES = '"Lines" are of code, without comments.'
ABOUT_TIMES = "A time is the 10th percentile of many rounds."
NO_LINES = "This report did not record lines of code."


def answer(comparison: Comparison) -> Answer:
    report = comparison.baseline
    if not comparison.one_workload:
        return any_suite.answer(comparison)

    failures = notes.failures([report])
    main = speed_and_cost(report)
    groups = of_each_group(report)
    added = times.of_any_tests([row for row in report.rows if report.is_added(row)])
    others = other_timings.sections(report)
    chart = times.chart_of_contenders(report)
    return Answer(
        title=report.workload.title,
        tone=Tone.BAD if failures else Tone.PLAIN,
        sentences=[*failures, *fastest.sentences(report), evidence.sentence(report)],
        byline=times.byline(report, _what_was_timed(report)),
        warnings=notes.warnings_about(comparison),
        brief=added + (main or groups[:1] or others[:1]),
        least_rows=len(speedups.main_rows(report)),
        lead=[*main, Section("", [background.kinds_of_work(report)], chart)],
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


def _what_was_timed(report: Report) -> str:
    ours = {row.contender for row in report.rows if not report.is_added(row)}
    backends = speedups.main_rows(report) or ours
    return f"A card game in {counted(len(backends), 'backend')}"


def speed_and_cost(report: Report) -> list[Section]:
    """Every backend on the main work: its time, its speed-up and its lines of code."""
    rows = speedups.main_rows(report)
    if not rows:
        return []
    workload = report.workload
    gains: dict[str, Estimate] = {}
    for group in [report.main_group, *report.groups("unchanged")]:
        gains |= speedups.fair_speedups(report, group)
    leaders = times.leaders_of(report)
    lines = []
    for name, row in rows.items():
        gain = "reference" if name == workload.reference and gains else ""
        if name in gains:
            gain = wording.times(gains[name])
        tone = Tone.GOOD if name in leaders else Tone.PLAIN
        size = row.info.lines_of_code
        cells: dict[str, Cell] = {
            workload.noun: row.info.title,
            wording.time_per_unit(report): wording.time_cell(row),
            f"speed-up over {workload.reference}": Marked(gain, tone),
            "lines": f"{size:,}" if size else "",
        }
        lines.append(cells)

    title = workload.groups[report.main_group].title
    table = Table.of_rows(lines)
    return [Section(title, [table, _about_the_code(report)])]


def _about_the_code(report: Report) -> str:
    """An older report may have timed other code, of which we know nothing."""
    has_lines = any(row.info.lines_of_code for row in report.rows)
    steps = {report.describe(name).step for name in speedups.main_rows(report)}
    said = []
    if "tuned" in steps:
        said += [ABOUT_EFFORTS, ABOUT_SIMD] if has_lines else [ABOUT_EFFORTS]
    said.append(ABOUT_LINES if has_lines else NO_LINES)
    return " ".join([*said, ABOUT_TIMES])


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
            blocks += [_how_to_read(listing), _control(report)]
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
    return " ".join(filter(None, said))


def _control(report: Report) -> str:
    over_itself = speedups.control(report)
    if not over_itself:
        return ""
    return (
        f"As a control, {report.workload.reference} was timed twice. Its speed-up "
        f"over itself should be 1, and was {wording.times(over_itself, digits=4)}."
    )
