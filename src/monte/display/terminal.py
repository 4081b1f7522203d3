"""Sections as plain text, within 80 columns."""

import textwrap
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from monte.display.document import GAP, Section, Table
from monte.display.text import printable

WIDTH = 80


class Outline(NamedTuple):
    """The last lines are the ones seen, so what matters most comes last."""

    details: list[Section]
    warnings: list[str]
    answer: list[Section]

    def text(self) -> str:
        return render([*self.details, *warned(self.warnings), *self.answer])


def warned(notes: list[str]) -> list[Section]:
    return [Section("", [f"Warning: {note}"]) for note in notes]


def render(sections: list[Section]) -> str:
    lines: list[str] = []
    for section in sections:
        lines += ["", *_wrapped(section.title)] if section.title else []
        was_short = False  # one-line remarks stay together
        for block in section.blocks:
            if isinstance(block, Table):
                parts = [_table(*part) for part in block.laid_out(WIDTH)]
            else:
                parts = [_wrapped(block)]
            for part in parts:
                lines += [""] * (not was_short or len(part) > 1) + part
                was_short = len(part) == 1
    return "".join(line.rstrip() + "\n" for line in lines)


def _wrapped(text: str, width: int = WIDTH) -> list[str]:
    lines = textwrap.wrap(printable(text), width, break_long_words=False, break_on_hyphens=False)
    return [part for line in lines for part in chop_cells(line, width)] or [""]


def _table(table: Table, widths: list[int]) -> list[str]:
    def line(cells: tuple[str, ...]) -> str:
        found = []
        for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            pad = " " * (width - cell_len(cell))
            found.append(cell + pad if column < table.text_columns else pad + cell)
        return (" " * GAP).join(found)

    def lines(row: list[str]) -> list[str]:
        """A name that is too long gets a line of its own."""
        above = chop_cells(row[0], WIDTH) if cell_len(row[0]) > widths[0] else []
        cells = zip(["" if above else row[0], *row[1:]], widths, strict=True)
        parts = ([x] if cell_len(x) <= width else _wrapped(x, width) for x, width in cells)
        return above + [line(each) for each in zip_longest(*parts, fillvalue="")]

    rule = "-" * (sum(widths) + GAP * (len(widths) - 1))
    return [*lines(table.headers), rule, *(x for row in table.rows for x in lines(row))]
