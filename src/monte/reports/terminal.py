"""Sections as plain text, within 80 columns."""

import io

from rich import box, table
from rich.console import Console
from rich.text import Text

from monte.reports.document import Section, Table
from monte.text import printable

WIDTH = 80
_RULE = box.Box("    \n    \n -  \n    \n    \n    \n    \n    \n", ascii=True)


def render(sections: list[Section]) -> str:
    parts: list[Text | table.Table] = []
    for section in sections:
        parts.append(Text())
        if section.title:
            parts += [Text(printable(section.title)), Text()]
        for index, block in enumerate(section.blocks):
            if index and Table in (type(block), type(section.blocks[index - 1])):
                parts.append(Text())
            parts.append(_table(block) if isinstance(block, Table) else Text(printable(block)))
    return _drawn(parts)


def render_warnings(notes: list[str]) -> str:
    return _drawn([Text(f"\nWarning: {printable(note)}") for note in notes])


def _table(content: Table) -> table.Table:
    drawn = table.Table(box=_RULE, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    widest = [
        max((len(row[index]) for row in content.rows), default=0)
        for index in range(len(content.headers))
    ]
    crowded = sum(max(x, len(h)) + 2 for x, h in zip(widest, content.headers, strict=True)) > WIDTH
    for index, header in enumerate(content.headers):
        figures = index >= content.text_columns
        drawn.add_column(
            Text(printable(header)),
            justify="right" if figures else "left",
            overflow="fold",
            # Where room is short, long labels and names fold, and figures stay whole.
            width=max(widest[index], min(len(header), 60 // len(widest) - 3))
            if figures and crowded
            else None,
        )
    for row in content.rows:
        drawn.add_row(*(Text(printable(cell)) for cell in row))
    return drawn


def _drawn(parts: list[Text] | list[Text | table.Table]) -> str:
    page = io.StringIO()
    console = Console(file=page, width=WIDTH, height=25, color_system=None, legacy_windows=False)
    for part in parts:
        console.print(part)
    return "".join(line.rstrip() + "\n" for line in page.getvalue().splitlines())
