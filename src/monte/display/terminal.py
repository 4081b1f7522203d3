"""Sections as plain text, within 80 columns. A wide table is split, so no name is squeezed."""

import textwrap
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from monte.display.document import Section, Table
from monte.display.text import printable

WIDTH = 80
GAP = 2
NARROWEST, WIDEST_NAME = 24, 40  # for a column of text


def render(sections: list[Section]) -> str:
    lines: list[str] = []
    for section in sections:
        lines.append("")
        if section.title:
            lines += [*_wrapped(printable(section.title), WIDTH), ""]
        for index, block in enumerate(section.blocks):
            drawn = _table(block) if isinstance(block, Table) else _wrapped(printable(block), WIDTH)
            if index and _set_apart(section.blocks[index - 1], block):
                lines.append("")
            lines += drawn
    return "".join(line.rstrip() + "\n" for line in lines)


def render_warnings(notes: list[str]) -> str:
    return render([Section("", [f"Warning: {note}"]) for note in notes])


def _set_apart(*blocks: str | Table) -> bool:
    """One-line remarks and list items stay together."""
    return any(isinstance(x, Table) or (len(x) > WIDTH and x[:2] != "- ") for x in blocks)


def _wrapped(text: str, width: int) -> list[str]:
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    return [part for line in lines for part in chop_cells(line, width)] or [""]


def _table(table: Table) -> list[str]:
    cells = [list(map(printable, row)) for row in table.rows]
    table = Table(list(map(printable, table.headers)), cells, table.text_columns)
    widths = _narrowed(table)
    lines: list[str] = []
    for columns, part in table.split([x + GAP for x in widths], WIDTH + GAP):
        lines += ["", *_fitted(part, [widths[i] for i in columns])] if part.rows else []
    return lines[1:]


def _narrowed(table: Table) -> list[int]:
    """Where a table is too wide, long names get a line of their own, and text wraps."""
    widths = _widths(table)
    room = WIDTH - sum(x + GAP for x in widths[1:])
    if widths[0] > room >= NARROWEST or (room < widths[0] and widths[0] > WIDEST_NAME):
        widths[0] = min(WIDEST_NAME, max(room, cell_len(table.headers[0])))
    left = WIDTH - widths[0]
    if room < widths[0] and table.text_columns == len(widths) > 1:
        share = max(NARROWEST, left // (len(widths) - 1) - GAP)
        headings = map(cell_len, table.headers[1:])
        widths[1:] = [min(x, max(share, y)) for x, y in zip(widths[1:], headings, strict=True)]
    return widths[:1] + [min(x, left - GAP) for x in widths[1:]]


def _widths(table: Table) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(table.headers, *table.rows, strict=True)]


def _fitted(table: Table, widths: list[int]) -> list[str]:
    def line(cells: tuple[str, ...]) -> str:
        pads = (" " * (width - cell_len(x)) for x, width in zip(cells, widths, strict=True))
        return (" " * GAP).join(
            cell + pad if column < table.text_columns else pad + cell
            for column, (cell, pad) in enumerate(zip(cells, pads, strict=True))
        )

    def lines(row: list[str]) -> list[str]:
        above = chop_cells(row[0], WIDTH) if cell_len(row[0]) > widths[0] else []
        cells = zip(["" if above else row[0], *row[1:]], widths, strict=True)
        parts = ([x] if cell_len(x) <= width else _wrapped(x, width) for x, width in cells)
        return above + [line(each) for each in zip_longest(*parts, fillvalue="")]

    rule = "-" * (sum(widths) + GAP * (len(widths) - 1))
    return [*lines(table.headers), rule, *(x for row in table.rows for x in lines(row))]
