"""Sections as GitHub-flavoured Markdown."""

import re

from monte.display.document import Section, Table
from monte.display.text import printable

_MARKUP = re.compile(r"^(?!\[\S+ to )(.*[\\`*_\[\]~#$!@<>&]|.*://|.*www\.|.*GH-\d)")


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
    """A word with any markup in it goes in a code span, where GitHub neither links nor notifies."""

    def quoted(found: re.Match[str]) -> str:
        word, fence = found[0], "`" * (1 + max(map(len, re.findall("`+", found[0])), default=0))
        pad = " " * (len(fence) > 1)
        return f"{fence}{pad}{word}{pad}{fence}" if _MARKUP.search(word) else word

    words = re.sub(r"\[[\d.,kMG]+ to [\d.,kMG]+\]|[^\s|]*[^\s|.,;:]", quoted, printable(text))
    return words.replace("|", "\\|")
