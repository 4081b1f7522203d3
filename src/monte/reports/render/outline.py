"""Which sections a comparison gets, and in what order on a page, in Markdown and in a terminal."""

from dataclasses import replace

from monte.display import markdown
from monte.display.document import Section
from monte.display.terminal import Outline
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate
from monte.reports.render import answer, evidence, further, gate_text, machines, notes, tables
from monte.reports.render.answer import IN_FULL
from monte.reports.render.wording import row_names

MARKDOWN_LIMIT = 65_536  # characters in a GitHub comment
BRIEF = 10  # rows of the one table
DETAILED = 3  # reports whose further measurements a page shows

Parts = dict[str, list[Section]]  # by title


def for_terminal(
    comparison: Comparison, gate: Gate | None, full: bool, more: str = "--full", goals: bool = False
) -> Outline:
    """The answer and the one table behind it, unless it is asked for in full."""
    reports, results = comparison.reports, speeds(comparison)
    said = answer.sentences(comparison) + (gate_text.outcome(gate)[::-1] if gate else [])
    if len(reports) <= 2 and not (full or goals) and (brief := _one_table(comparison, gate)):
        lacking = [x for each in _not_compared(comparison) for x in each.blocks][:2]
        note = f"{answer.brackets(comparison)} {more} shows the rest."
        sections = [replace(brief[0], blocks=[brief[0].blocks[0], *lacking, note])]
    else:
        sections = [
            machines.section(comparison, every_fact=False),
            *(further.sections(reports[0], goals=goals) if len(reports) == 1 else []),
            *_not_compared(comparison),
            *(results[::-1] if comparison.one_workload else results),
            *(gate_text.sections(gate) if gate else []),
            _measured(comparison),
        ]
    return Outline(sections, warnings(comparison), [Section("The answer", said)])


def _one_table(comparison: Comparison, gate: Gate | None) -> list[Section]:
    if gate and gate.changes:
        return gate_text.sections(gate, BRIEF)
    if comparison.one_workload:
        first, alone = comparison.reports[0], len(comparison.reports) == 1
        best = tables.efforts(first) if alone else tables.by_contender(comparison)
        return best or tables.groups(comparison)[:1] * bool(comparison.ranked_groups)
    count, kept = len(comparison.matches), comparison.by_change[:BRIEF]
    which = "most changed" if comparison.reports[1:] else "slowest"
    title = f"The {BRIEF} {which} of {count:,} benchmarks" if count > BRIEF else "Benchmarks"
    table = tables.changes(comparison, kept, row_names(comparison))
    return [Section(title, [table])] * (len(comparison.reports) > 1 or count > 3 * BRIEF)


def _measured(comparison: Comparison) -> Section:
    blocks = [*answer.background(comparison), answer.brackets(comparison)]
    return Section("What was measured", blocks)


def first_screen(comparison: Comparison, gate: Gate | None) -> list[str]:
    return (gate_text.outcome(gate) if gate else []) + answer.sentences(comparison)


def for_page(comparison: Comparison, gate: Gate | None, most: int | None = None) -> Parts:
    """What follows the answer."""
    reports = comparison.reports
    text = f"These are shown for up to {DETAILED} reports. --csv has every row of all of them."
    left_out = [Section("Left out of this page", [text])] * comparison.one_workload
    more = [
        replace(section, title=section.title + f": {report.label}" * (len(reports) > 1))
        for report in (reports if len(reports) <= DETAILED else [])
        for section in further.sections(report)
    ]
    parts = {
        "The gate": gate_text.sections(gate, most) if gate else [],
        "Speed": speeds(comparison, most) + _not_compared(comparison),
        "Were the answers right?": evidence.sections(reports, len(reports) <= IN_FULL),
        "Further measurements": more if len(reports) <= DETAILED else left_out,
        "Machines and set-up": [machines.section(comparison, every_fact=True)],
    }
    return {title: sections for title, sections in parts.items() if sections}


def as_markdown(comparison: Comparison, gate: Gate | None) -> str:
    """Short enough for a comment: rows with the smallest changes make way, and are counted."""
    head = [Section("The answer", first_screen(comparison, gate)), _measured(comparison)]
    head += [Section("Warnings", notes) for notes in [warnings(comparison)] if notes]
    most = len(comparison.matches)
    while True:
        parts = for_page(comparison, gate, most)
        if len(comparison.reports) > 1:
            parts.pop("Further measurements", None)
        text = markdown.render(head + [x for sections in parts.values() for x in sections])
        size = len(text.encode())  # never less than its characters, however they are counted
        if size < MARKDOWN_LIMIT:
            return text
        if most <= 1:
            break
        most = max(1, int(most * min(0.9, MARKDOWN_LIMIT / size + 0.1)))
    kept = text.encode()[: MARKDOWN_LIMIT - 200].decode(errors="ignore").rpartition("\n")[0]
    lost = text.count("\n") - kept.count("\n")
    return f"{kept}\n\n{lost:,} more lines do not fit a comment. --csv and --html have all.\n"


def warnings(comparison: Comparison) -> list[str]:
    return _at_most(notes.warnings(comparison.warnings))


def speeds(comparison: Comparison, most: int | None = None) -> list[Section]:
    if len(comparison.reports) > IN_FULL:
        note = f"For every row, use --csv, or compare at most {IN_FULL} reports."
        lines = Section("Reports", [tables.one_line_each(comparison), note])
        return [lines, *tables.ranking(comparison)]
    groups = tables.groups(comparison, most)
    if len(comparison.reports) == 1:
        return groups[:1] + tables.efforts(comparison.reports[0]) + groups[1:]
    return tables.by_contender(comparison) + groups + tables.ranking(comparison)


def _not_compared(comparison: Comparison) -> list[Section]:
    names = row_names(comparison)
    lines = [
        f"{notes.worded(why)}{', such as' if why.names[1:] else ':'} {names[why.names[0]]}."
        for why in comparison.unmatched
    ]
    return [Section("Not compared", _at_most(lines))] if lines else []


def _at_most(lines: list[str]) -> list[str]:
    extra = len(lines) - IN_FULL
    return lines if extra <= 0 else [*lines[:IN_FULL], f"And {extra} more, which --json lists."]
