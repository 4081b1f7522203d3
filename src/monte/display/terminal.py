"""Sections as text, within 80 columns. A terminal also gets bold type and colours."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import rich.table
from rich.box import Box
from rich.console import Console
from rich.text import Text

from monte.display.breaking import folded
from monte.display.content import Answer, Cell, Section, Table, Tone, tone_of
from monte.display.text import counted, spans

WIDTH = 80
SCREEN = 40  # lines
GAP = 2  # between columns
NARROWEST_NAME = 24
MOST_ROWS = 12  # of each table on one screen

_COLOURS = {Tone.GOOD: "green", Tone.BAD: "red", Tone.UNSURE: "yellow", Tone.PLAIN: ""}
_RULE_UNDER_HEADINGS = Box("    \n    \n -- \n" + "    \n" * 5, ascii=True)


class Outline(NamedTuple):
    """In the order shown. Warnings go to another stream than the rest."""

    before: list[Section]
    warnings: list[str]
    after: list[Section]

    def text(self) -> str:
        return render([*self.before, *warning_sections(self.warnings), *self.after])


def outline(answer: Answer, full: bool = False, full_option: str = "--full") -> Outline:
    """Unless it is wanted in full, tables and warnings give way until it fits."""
    if full:
        sections = [*answer.sections, Section("", [answer.key])]
        return _around_the_verdict(answer, sections, answer.warnings)
    if not answer.fits_a_screen:
        sections = [*answer.brief, Section("", [answer.key])]
        return _around_the_verdict(answer, sections, answer.warnings)
    most_rows = max(MOST_ROWS, answer.least_rows)
    for rows in range(most_rows, answer.least_rows - 1, -1):
        sections = [
            section.shortened(rows) for section in answer.brief if section and rows
        ]
        if answer.brief:
            note = f"{answer.key} {full_option} shows the rest."
            sections.append(Section("", [note.strip()]))
        warnings = _first_of(answer.warnings, rows // 2, full_option)
        shown = _around_the_verdict(answer, sections, warnings)
        if len(shown.text().splitlines()) <= SCREEN:
            break
    return shown


def _first_of(warnings: list[str], most: int, full_option: str) -> list[str]:
    if len(warnings) <= most + 1:
        return warnings
    left_out = counted(len(warnings) - most, "more warning")
    return [*warnings[:most], f"{full_option} shows {left_out}."]


def _around_the_verdict(
    answer: Answer, sections: list[Section], warnings: list[str]
) -> Outline:
    """The last lines are the ones seen, so the verdict usually comes last."""
    verdict = Section("The answer", answer.sentences)
    if answer.verdict_first:
        return Outline([replace(verdict, title=""), *sections], warnings, [])
    return Outline(sections, warnings, [verdict])


def warning_sections(warnings: list[str]) -> list[Section]:
    return [Section("", [f"Warning: {warning}"]) for warning in warnings]


def render(sections: Sequence[Section], styled: bool = False) -> str:
    output = io.StringIO()
    console = Console(
        file=output,
        width=WIDTH,
        height=SCREEN,
        force_terminal=styled,
        force_jupyter=False,
        legacy_windows=False,
    )
    for section in sections:
        for renderable in _laid_out(section):
            console.print(renderable)
    return "".join(line.rstrip() + "\n" for line in output.getvalue().splitlines())


def _laid_out(section: Section) -> Iterator[Text | rich.table.Table]:
    blocks = [block for block in section.blocks if block]
    if section.title and blocks:
        yield Text()
        yield _text(section.title, "bold")
    after_one_liner = False
    for block in blocks:
        is_one_liner = isinstance(block, str) and _text(block).cell_len <= WIDTH
        if not (is_one_liner and after_one_liner):  # those stay together
            yield Text()
        yield _table(block) if isinstance(block, Table) else _text(block)
        after_one_liner = is_one_liner


def _text(words: str, style: str = "") -> Text:
    """Rich reads no markup in a Text, so users' names stay as they are."""
    text = Text(style=style)
    for span in spans(words):
        text.append(span.unstyled, "bold" if span.style == "label" else "")
    return text


def _cell(cell: Cell) -> Text:
    return _text(str(cell), _COLOURS[tone_of(cell)])


def _table(table: Table) -> rich.table.Table:
    drawn = rich.table.Table(
        box=_RULE_UNDER_HEADINGS, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for column, heading in enumerate(table.headers):
        drawn.add_column(
            _text(heading),
            justify="left" if column < table.text_columns else "right",
            overflow="fold",
        )
    room = _room_for_names(table)
    for name, *cells in table.rows:
        drawn.add_row(_name(name, room), *map(_cell, cells))
    return drawn


def _room_for_names(table: Table) -> int:
    _, *others = zip(table.headers, *table.rows, strict=True)
    taken = sum(max(_cell(cell).cell_len for cell in column) + GAP for column in others)
    return max(NARROWEST_NAME, WIDTH - taken)


def _name(name: Cell, room: int) -> Text:
    """A test's name has no spaces, so Rich would break it in the middle of a word."""
    text = _cell(name)
    return text if text.cell_len <= room else Text(folded(text.plain, room))
