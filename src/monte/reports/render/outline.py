"""Which sections a comparison gets, and in what order on a page, in Markdown and in a terminal."""

from dataclasses import replace
from typing import NamedTuple

from monte.display import markdown
from monte.display.document import NOTHING, Section, Table
from monte.reports.analyse import speedups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate
from monte.reports.model import Report
from monte.reports.render import (
    answer,
    any_rows,
    evidence,
    gate_text,
    machines,
    one_report,
    side_by_side,
    startup,
)
from monte.reports.render.answer import IN_FULL
from monte.reports.render.wording import change, row_names

MARKDOWN_LIMIT = 65_536  # characters in a GitHub comment
DETAILED = 3  # reports whose further measurements a page shows


class ForTerminal(NamedTuple):
    details: list[Section]
    warnings: list[str]
    answer: Section


def for_terminal(
    comparison: Comparison, gate: Gate | None = None, goals: bool = False
) -> ForTerminal:
    """The last lines are the ones seen, so what matters most comes last."""
    alone = len(comparison.reports) == 1
    results = _results(comparison, None)
    sections = [
        machines.section(comparison, _in_full(comparison), every_fact=False),
        *_further(comparison.reports[:1] if alone else [], goals),
        *_not_compared(comparison),
        *(results[::-1] if comparison.one_workload else results),
        *(gate_text.sections(comparison, gate, None) if gate else []),
        Section("What was measured", [*answer.background(comparison)]),
    ]
    said = answer.sentences(comparison, gate)
    said = said[1:] + said[:1] if gate else said
    return ForTerminal(sections, warnings(comparison), Section("The answer", [*said]))


def for_page(
    comparison: Comparison, gate: Gate | None, most: int | None = None
) -> dict[str, list[Section]]:
    """The parts that follow the answer, by title."""
    reports = comparison.reports
    further = _further(reports, goals=False) if len(reports) <= DETAILED else []
    if len(reports) > DETAILED and comparison.one_workload:
        text = f"Start-up and other further measurements are shown for up to {DETAILED} reports."
        further = [
            Section("Left out of this page", [text + " --csv has every row of all of them."])
        ]
    parts = {
        "The gate": gate_text.sections(comparison, gate, most) if gate else [],
        "Speed": _results(comparison, most) + _not_compared(comparison),
        "Were the answers right?": evidence.sections(reports, _in_full(comparison)),
        "Further measurements": further,
        "Machines and set-up": [
            machines.section(comparison, _in_full(comparison), every_fact=True)
        ],
    }
    return {title: sections for title, sections in parts.items() if sections}


def as_markdown(comparison: Comparison, gate: Gate | None) -> str:
    """Short enough for a comment: rows with the smallest changes make way, and are counted."""
    head = [Section("The answer", [*answer.sentences(comparison, gate)])]
    head.append(Section("What was measured", [*answer.background(comparison)]))
    head += [Section("Warnings", [*notes]) for notes in [warnings(comparison)] if notes]
    most = len(comparison.matches) * len(comparison.reports)
    while True:
        parts = for_page(comparison, gate, most)
        if len(comparison.reports) > 1:
            parts.pop("Further measurements", None)
        text = markdown.render(head + [x for sections in parts.values() for x in sections])
        if _length(text) < MARKDOWN_LIMIT or most <= 1:
            return _cut(text)
        most = (
            min(most, len(comparison.matches))
            * min(9, 10 * MARKDOWN_LIMIT // _length(text) + 1)
            // 10
        )


def warnings(comparison: Comparison) -> list[str]:
    notes, extra = comparison.warnings, len(comparison.warnings) - IN_FULL
    return notes if extra <= 0 else [*notes[:IN_FULL], f"And {extra} more, which --json lists."]


def _length(text: str) -> int:
    return len(text.encode())  # never less than its characters, however they are counted


def _cut(text: str) -> str:
    if _length(text) < MARKDOWN_LIMIT:
        return text
    kept = text.encode()[: MARKDOWN_LIMIT - 200].decode(errors="ignore").rpartition("\n")[0]
    lost = text.count("\n") - kept.count("\n")
    return f"{kept}\n\n{lost:,} more lines do not fit a comment. --csv and --html have all.\n"


def _in_full(comparison: Comparison) -> bool:
    return len(comparison.reports) <= IN_FULL


def _results(comparison: Comparison, most: int | None) -> list[Section]:
    if not _in_full(comparison):
        return [_one_line_each(comparison), *side_by_side.ranking(comparison)]
    if not comparison.one_workload:
        return any_rows.sections(comparison, most)
    if len(comparison.reports) == 1:
        return one_report.speeds(comparison.reports[0])
    found = side_by_side.by_contender(comparison) + side_by_side.groups(comparison)
    return (
        found + side_by_side.ranking(comparison) if found else any_rows.sections(comparison, most)
    )


def _further(reports: list[Report], goals: bool) -> list[Section]:
    return [
        replace(section, title=f"{section.title}: {report.label}") if len(reports) > 1 else section
        for report in reports
        for section in startup.sections(report) + one_report.details(report, goals)
    ]


def _one_line_each(comparison: Comparison) -> Section:
    reports, lines = comparison.reports, []
    for index, (report, ratio) in enumerate(zip(reports, comparison.time_ratios, strict=True)):
        rows = report.by_backend(report.main_group)
        lines.append(
            [
                report.label,
                "reference" if not index else change(ratio) if ratio else NOTHING,
                str(len(comparison.headline_pairs(index))),
                speedups.tiers(rows)[0][0] if rows else NOTHING,
            ]
        )
    width = 4 if comparison.one_workload else 3
    headers = ["report", f"against {reports[0].label}", "benchmarks", "fastest"][:width]
    note = f"For every row, use --csv, or compare at most {IN_FULL} reports."
    return Section("Reports", [Table(headers, [line[:width] for line in lines]), note])


def _not_compared(comparison: Comparison) -> list[Section]:
    names, reasons = row_names(comparison), comparison.unmatched
    lines = [
        f"{why}, such as {names[rows[0].name]}."
        if len(rows) > 1
        else f"{why}: {names[rows[0].name]}."
        for why, rows in reasons[:IN_FULL]
    ]
    more = [f"And {len(reasons) - IN_FULL} more, which --json lists."] * (len(reasons) > IN_FULL)
    return [Section("Not compared", [*lines, *more])] if lines else []
