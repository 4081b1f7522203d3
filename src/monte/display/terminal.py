"""Sections as plain text, within 80 columns."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from monte.display.document import Section, Table
from monte.display.layout import GAP, FittedTable, fit
from monte.display.text import printable

WIDTH = 80


class Outline(NamedTuple):
    """The last lines are the ones seen, so what matters most comes last."""

    details: list[Section]
    warnings: list[str]
    answer: list[Section]

    def text(self) -> str:
        warnings = warning_sections(self.warnings)
        return render([*self.details, *warnings, *self.answer])


def warning_sections(warnings: list[str]) -> list[Section]:
    return [Section("", [f"Warning: {warning}"]) for warning in warnings]


def render(sections: list[Section]) -> str:
    lines = [line for section in sections for line in _section(section)]
    return "".join(line.rstrip() + "\n" for line in lines)


def _section(section: Section) -> list[str]:
    lines = []
    if section.title:
        lines += ["", *_wrapped(section.title)]
    after_one_liner = False
    for paragraph in _paragraphs(section):
        is_one_liner = len(paragraph) == 1
        if not (is_one_liner and after_one_liner):  # those stay together
            lines.append("")
        lines += paragraph
        after_one_liner = is_one_liner
    return lines


def _paragraphs(section: Section) -> Iterator[list[str]]:
    for block in section.blocks:
        if isinstance(block, Table):
            yield from map(_table, fit(block, WIDTH))
        else:
            yield _wrapped(block)


def _wrapped(text: str, width: int = WIDTH) -> list[str]:
    lines = textwrap.wrap(
        printable(text),
        width,
        break_long_words=False,
        break_on_hyphens=False,
    )
    parts = []
    for line in lines:
        parts += chop_cells(line, width)
    return parts or [""]


def _table(fitted: FittedTable) -> list[str]:
    gaps = len(fitted.widths) - 1
    width = sum(fitted.widths) + GAP * gaps
    lines = _row(fitted, fitted.table.headers)
    lines.append("-" * width)
    for row in fitted.table.rows:
        lines += _row(fitted, row)
    return lines


def _row(fitted: FittedTable, row: list[str]) -> list[str]:
    name, *figures = row
    lines = []
    if cell_len(name) > fitted.widths[0]:  # it gets a line of its own
        lines = chop_cells(name, WIDTH)
        name = ""
    wrapped_cells = []
    for cell, width in zip([name, *figures], fitted.widths, strict=True):
        if cell_len(cell) <= width:
            wrapped_cells.append([cell])
        else:
            wrapped_cells.append(_wrapped(cell, width))
    for cells in zip_longest(*wrapped_cells, fillvalue=""):
        lines.append(_line(fitted, cells))
    return lines


def _line(fitted: FittedTable, cells: Sequence[str]) -> str:
    aligned = []
    for column, cell in enumerate(cells):
        padding = " " * (fitted.widths[column] - cell_len(cell))
        if column < fitted.table.text_columns:
            aligned.append(cell + padding)
        else:
            aligned.append(padding + cell)
    return (" " * GAP).join(aligned)
