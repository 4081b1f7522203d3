"""Which sections a comparison gets, and in what order, in a terminal and on a page."""

from dataclasses import replace

from monte.display.document import Block, Section
from monte.display.terminal import Outline
from monte.reports.analyse import cautions, grouping
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate
from monte.reports.analyse.unmatched import unmatched
from monte.reports.render import (
    answer,
    causes,
    evidence,
    further,
    gate_text,
    group_tables,
    machines,
    notes,
    startup,
    summary_tables,
)
from monte.reports.render.against_baseline import IN_FULL
from monte.reports.render.wording import row_names

SCREEN = 40  # lines
MOST_ROWS = 10  # of the one table that is shown by default
FEWEST_ROWS = 3
DETAILED = 3  # reports whose further measurements a page shows
EVIDENCE = "Were the answers right?"
FURTHER = "Further measurements"

Parts = dict[str, list[Section]]  # by title


def for_terminal(
    comparison: Comparison,
    gate: Gate | None = None,
    full: bool = False,
    full_option: str = "--full",
) -> Outline:
    """The answer and the one table behind it, unless it is asked for in full."""
    frame = _answer_and_warnings(comparison, gate)
    if comparison.paired and not all(report.rows for report in comparison.reports):
        return frame
    if full or len(comparison.reports) > 2:
        return _with_details(frame, _in_full(comparison, gate))
    for rows in range(MOST_ROWS, FEWEST_ROWS - 1, -1):
        details = _in_brief(comparison, gate, rows, full_option)
        if not details:
            details = _in_full(comparison, gate)
        outline = _with_details(frame, details)
        lines = outline.text().splitlines()
        if len(lines) <= SCREEN:
            break
    return outline


def _answer_and_warnings(comparison: Comparison, gate: Gate | None) -> Outline:
    if comparison.paired:  # a maintainer's log starts with the verdict
        verdict = Section("", first_screen(comparison, gate))
        return Outline([verdict], warnings(comparison), answer=[])
    said = first_screen(comparison, gate)
    return Outline([], warnings(comparison), [Section("The answer", said)])


def _with_details(frame: Outline, details: list[Section]) -> Outline:
    return frame._replace(details=frame.details + details)


def _in_brief(
    comparison: Comparison,
    gate: Gate | None,
    rows: int,
    full_option: str,
) -> list[Section]:
    sections = _most_telling_table(comparison, gate, rows)
    if not sections:
        return []
    table = sections[0].blocks[0]
    lacking = _why_not_compared(comparison)[:2]
    note = f"{answer.brackets(comparison)} {full_option} shows the rest."
    added = group_tables.of_added_tests(comparison) if comparison.one_workload else []
    return [*added, replace(sections[0], blocks=[table, *lacking, note])]


def _most_telling_table(
    comparison: Comparison,
    gate: Gate | None,
    rows: int,
) -> list[Section]:
    if gate and gate.rows:
        return gate_text.sections(gate, rows)
    if comparison.one_workload:
        if comparison.later:
            summary = summary_tables.by_contender(comparison)
        else:
            summary = summary_tables.by_effort(comparison.baseline)
        return summary or group_tables.of_our_groups(comparison)

    count = len(comparison.matches)
    if not comparison.later and count <= 3 * rows:
        return []
    title = "Benchmarks"
    if count > rows:
        which = "most changed" if comparison.later else "slowest"
        title = f"The {rows} {which} of {count:,} benchmarks"
    shown = grouping.by_change(comparison)[:rows]
    table = group_tables.changes(comparison, shown, row_names(comparison))
    return [Section(title, [table])]


def _in_full(comparison: Comparison, gate: Gate | None) -> list[Section]:
    sections = [machines.section(comparison.reports, every_fact=False)]
    if not comparison.later:
        sections += further.sections(comparison.baseline)
        sections += startup.which_to_pick(comparison.baseline)
    sections += _not_compared(comparison)
    results = speeds(comparison)
    if comparison.one_workload:
        results.reverse()  # so that the main group is the one left on the screen
    sections += results
    if gate:
        sections += gate_text.sections(gate)
    sections += causes.sections(comparison)
    return [*sections, what_was_measured(comparison)]


def what_was_measured(comparison: Comparison) -> Section:
    blocks = [*answer.background(comparison), answer.brackets(comparison)]
    return Section("What was measured", blocks)


def first_screen(comparison: Comparison, gate: Gate | None) -> list[str]:
    outcome = gate_text.outcome(gate) if gate else []
    return outcome + answer.sentences(comparison)


def for_page(
    comparison: Comparison,
    gate: Gate | None,
    most_rows: int | None = None,
) -> Parts:
    """What follows the answer."""
    reports = comparison.reports
    verdicts = []
    if gate:
        verdicts = gate_text.sections(gate, most_rows)
    advice = []
    if not comparison.later:
        advice = startup.which_to_pick(comparison.baseline)
    parts = {
        "Is anything slower?": verdicts,
        "Where the time went": causes.sections(comparison),
        "Counting start-up": advice,
        "Speed": speeds(comparison, most_rows) + _not_compared(comparison),
        EVIDENCE: evidence.sections(reports, len(reports) <= IN_FULL),
        FURTHER: _further_measurements(comparison),
        "Machines and set-up": [machines.section(reports, every_fact=True)],
    }
    return {title: sections for title, sections in parts.items() if sections}


def _further_measurements(comparison: Comparison) -> list[Section]:
    if not comparison.later:
        return further.sections(comparison.baseline)
    if len(comparison.reports) <= DETAILED:
        return [
            replace(section, title=f"{section.title}: {report.label}")
            for report in comparison.reports
            for section in startup.which_to_pick(report) + further.sections(report)
        ]
    if not comparison.one_workload:
        return []
    note = (
        f"These are shown for up to {DETAILED} reports. --csv has every row of all of "
        "them."
    )
    return [Section("Left out of this page", [note])]


def warnings(comparison: Comparison) -> list[str]:
    return _cut_short(notes.warnings(cautions.about_comparison(comparison)))


def speeds(comparison: Comparison, most_rows: int | None = None) -> list[Section]:
    if len(comparison.reports) > IN_FULL:
        note = f"For every row, use --csv, or compare at most {IN_FULL} reports."
        blocks: list[Block] = [summary_tables.one_line_each(comparison), note]
        return [Section("Reports", blocks), *summary_tables.ranking(comparison)]
    groups = group_tables.sections(comparison, most_rows)
    if not comparison.later:
        efforts = summary_tables.by_effort(comparison.baseline)
        return groups[:1] + efforts + groups[1:]
    by_contender = summary_tables.by_contender(comparison)
    return by_contender + groups + summary_tables.ranking(comparison)


def _not_compared(comparison: Comparison) -> list[Section]:
    reasons = _why_not_compared(comparison)
    if reasons:
        return [Section("Not compared", reasons)]
    return []


def _why_not_compared(comparison: Comparison) -> list[str]:
    names = row_names(comparison)
    reasons = []
    for finding in unmatched(comparison):
        link = ":"
        if len(finding.names) > 1:
            link = ", such as"
        row_name = names[finding.names[0]]
        reasons.append(f"{notes.worded(finding)}{link} {row_name}.")
    return _cut_short(reasons)


def _cut_short(lines: list[str]) -> list[str]:
    if len(lines) <= IN_FULL:
        return lines
    left_out = len(lines) - IN_FULL
    return [*lines[:IN_FULL], f"And {left_out} more, which --json lists."]
