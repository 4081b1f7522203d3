"""Sections as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from monte.display.content import Answer, Section, Table
from monte.display.text import Span, spans

COMMENT_LIMIT = 65_536  # characters

_RANGE = r"\[[-+\d.,kMG%]+ to [-+\d.,kMG%]+\]"  # one of our own, such as [1.2 to 3.4]
_WORD = r"[^\s|]*[^\s|.,;:]"  # without any punctuation after it
_MARKUP = re.compile(r"[\\`*_\[\]~#$!@<>&]|://|www\.|GH-\d")
_LIST_MARKER = re.compile(r"^(\d*)([-+]|(?<=\d)[.)])")


def comment(answer: Answer) -> str:
    """It fits a GitHub comment: long tables lose rows, which are counted."""
    sections = [
        Section("The answer", [*answer.sentences, answer.key]),
        Section("Warnings", answer.warnings),
        *answer.sections,
    ]
    most_rows = COMMENT_LIMIT // 40  # no row is shorter
    while most_rows:
        text = render([section.shortened(most_rows) for section in sections])
        if len(text.encode()) < COMMENT_LIMIT:  # bytes, however GitHub counts
            return text
        most_rows = most_rows * 3 // 4
    return _cut_off(text)


def _cut_off(text: str) -> str:
    room = COMMENT_LIMIT - 200
    fitting = text.encode()[:room].decode(errors="ignore")
    whole_lines = fitting.rpartition("\n")[0]
    lost = text.count("\n") - whole_lines.count("\n")
    note = f"{lost:,} more lines do not fit a comment. --csv and --html have all."
    return f"{whole_lines}\n\n{note}\n"


def render(sections: Iterable[Section]) -> str:
    parts = []
    for section in sections:
        blocks = [block for block in section.blocks if block]
        if section.title and blocks:
            parts.append(f"### {_text(section.title)}")
        for block in blocks:
            parts.append(
                table(block) if isinstance(block, Table) else _paragraph(block)
            )
    return "\n\n".join(parts) + "\n"


def table(content: Table) -> str:
    columns = range(len(content.headers))
    rule = [":--" if column < content.text_columns else "--:" for column in columns]
    lines = [_line(map(_text, content.headers)), _line(rule)]
    lines += [_line(_text(str(cell)) for cell in row) for row in content.rows]
    return "\n".join(lines)


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _paragraph(text: str) -> str:
    """A paragraph may start with a user's name for a test, which must start no list."""
    return _LIST_MARKER.sub(r"\1\\\2", _text(text).lstrip())


def _text(text: str) -> str:
    return "".join(map(_styled, spans(text))).replace("|", "\\|")


def _styled(span: Span) -> str:
    if span.style == "code":
        return _code_span(span.text)
    escaped = re.sub(f"{_RANGE}|{_WORD}", _as_text, span.text)
    return f"**{escaped}**" if span.style == "label" else escaped


def _as_text(found: re.Match[str]) -> str:
    """Markup goes in a code span, where GitHub neither links nor notifies."""
    word = found[0]
    if re.fullmatch(_RANGE, word) or not _MARKUP.search(word):
        return word
    return _code_span(word)


def _code_span(word: str) -> str:
    backticks = re.findall("`+", word)
    if not backticks:
        return f"`{word}`"
    fence = max(backticks, key=len) + "`"
    return f"{fence} {word} {fence}"
