"""Sections as GitHub-flavoured Markdown."""

import html
import re

from monte.display.document import Section, Table
from monte.display.text import printable


def render(sections: list[Section]) -> str:
    parts = []
    for section in sections:
        parts.append(f"### {_text(section.title)}")
        parts += [_table(x) if isinstance(x, Table) else _paragraph(x) for x in section.blocks]
    return "\n\n".join(parts) + "\n"


def _table(table: Table) -> str:
    rule = [":--" if i < table.text_columns else "--:" for i in range(len(table.headers))]
    lines = [map(_text, table.headers), rule, *(map(_text, row) for row in table.rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _paragraph(text: str) -> str:
    """A paragraph may start with a label, which must not start a list."""
    return re.sub(r"^(\d*)([-+]|(?<=\d)[.)])", r"\1\\\2", _text(text).lstrip())


def _text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]|~#$!@]|:(?=//)|(?<=www)\.", r"\\\g<0>", printable(text))
    return html.escape(escaped, quote=False)
