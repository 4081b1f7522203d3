"""Sections as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from monte.display.document import Section, Table
from monte.display.text import printable

_RANGE = r"\[[\d.,kMG]+ to [\d.,kMG]+\]"  # one of our own, such as [1.2 to 3.4]
_FUNCTION = r"`[\w.<>]+`"  # it is in a code span already
_WORD = r"[^\s|]*[^\s|.,;:]"  # without any punctuation after it
_MARKUP = re.compile(r"[\\`*_\[\]~#$!@<>&]|://|www\.|GH-\d")
_LIST_MARKER = re.compile(r"^(\d*)([-+]|(?<=\d)[.)])")


def render(sections: list[Section]) -> str:
    parts = []
    for section in sections:
        parts.append(f"### {_text(section.title)}")
        for block in section.blocks:
            if isinstance(block, Table):
                parts.append(table(block))
            else:
                parts.append(_paragraph(block))
    return "\n\n".join(parts) + "\n"


def table(content: Table) -> str:
    columns = range(len(content.headers))
    rule = [":--" if column < content.text_columns else "--:" for column in columns]
    heading = _line(map(_text, content.headers))
    lines = [heading, _line(rule)]
    lines += [_line(map(_text, row)) for row in content.rows]
    return "\n".join(lines)


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _paragraph(text: str) -> str:
    """A paragraph may start with a user's label, which must not start a list."""
    return _LIST_MARKER.sub(r"\1\\\2", _text(text).lstrip())


def _text(text: str) -> str:
    pattern = f"{_RANGE}|{_WORD}"
    escaped = re.sub(pattern, _as_text, printable(text))
    return escaped.replace("|", "\\|")


def _as_text(found: re.Match[str]) -> str:
    """Markup goes in a code span, where GitHub neither links nor notifies."""
    word = found[0]
    if re.fullmatch(f"{_RANGE}|{_FUNCTION}", word) or not _MARKUP.search(word):
        return word
    backticks = re.findall("`+", word)
    if not backticks:
        return f"`{word}`"
    fence = max(backticks, key=len) + "`"
    return f"{fence} {word} {fence}"
