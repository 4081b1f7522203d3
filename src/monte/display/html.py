"""Sections as HTML: for a notebook, or as one page that needs no other file."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files

from monte.display.breaking import pieces
from monte.display.document import NOTHING, Chart, Section, Table
from monte.display.layout import GAP, FittedTable, fit
from monte.display.text import micro, printable

PAPER_WIDTH = 110  # characters
PHONE_WIDTH = 54
LONGEST_WORD = 26  # a longer one is given places to break

# The only places where a line of figures may break: before a bracket, after a comma.
_BREAK = re.compile(r" (?=[(\[])|(?<=,) ")

_PAGE = """<!doctype html>
<html lang="en">
<head><meta charset="utf-8">\
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{style}</style></head>
<body><header class="{news}"><h1>{heading}</h1>{answer}<p class="key">{key}</p></header>
<main><nav aria-label="Contents">{contents}</nav>
<section class="lead">{chart}<div><h3>What was measured</h3>{background}</div></section>
<aside>{warnings}</aside>{parts}</main></body>
</html>
"""


@dataclass(frozen=True)
class Page:
    title: str
    bad_news: bool
    answer: Sequence[str]
    key: str  # how to read the figures
    chart: Chart | None
    background: Sequence[str]
    warnings: Sequence[str]
    parts: Mapping[str, Sequence[Section]]  # by title


def render_page(page: Page) -> str:
    contents = ""
    parts = ""
    for index, (title, sections) in enumerate(page.parts.items()):
        contents += f'<a href="#part-{index}">{title}</a>'
        parts += f'<h2 id="part-{index}">{title}</h2>\n'
        parts += render(sections, charts=True)
    return _PAGE.format(
        title=_text(page.title),
        heading=_breakable(page.title),
        style=(files("monte.display") / "page.css").read_text("utf-8"),
        news="bad" if page.bad_news else "good",
        answer=_paragraphs(page.answer),
        key=_text(page.key),
        contents=contents,
        chart=_figure(page.chart) if page.chart else "",
        background=_paragraphs(page.background),
        warnings=_paragraphs(page.warnings),
        parts=parts,
    )


def render(sections: Sequence[Section], charts: bool = False) -> str:
    return "".join(_section(section, charts) for section in sections)


def _section(section: Section, charts: bool) -> str:
    content = ""
    if section.title:
        content = f"<h3>{_breakable(section.title)}</h3>"
    if charts and section.chart:
        content = f'<div class="titled">{content}{_figure(section.chart)}</div>'
    for block in section.blocks:
        if isinstance(block, Table):
            content += "".join(map(_table, fit(block, PAPER_WIDTH)))
        else:
            content += _paragraphs([block])
    # These classes keep a notebook's MathJax away from names that hold dollar signs.
    return f'<section class="tex2jax_ignore mathjax_ignore">{content}</section>\n'


def _text(words: str) -> str:
    return escape(micro(printable(words)))


def _breakable(text: str) -> str:
    words = []
    for word in printable(text).split(" "):
        parts = [word]
        if len(word) > LONGEST_WORD:
            parts = pieces(word, LONGEST_WORD)
        words.append("<wbr>".join(map(escape, parts)))
    return micro(" ".join(words))


def _paragraphs(texts: Sequence[str]) -> str:
    return "".join(f"<p>{_breakable(text)}</p>\n" for text in texts)


def _figure(chart: Chart) -> str:
    """As an image, nothing in a chart can act on the page."""
    from monte.display.plots import draw

    encoded = base64.b64encode(draw(chart, "svg")).decode()
    source = f"data:image/svg+xml;base64,{encoded}"
    return f'<figure><img alt="{_text(chart.description)}" src="{source}"></figure>'


def _table(fitted: FittedTable) -> str:
    table = fitted.table
    gaps = GAP * len(fitted.widths)
    width = sum(fitted.widths) + gaps
    attributes = ' class="wide"' if width > PHONE_WIDTH else ""
    head = _row("th", table, table.headers)
    body = "".join(_row("td", table, cells) for cells in table.rows)
    return f"<table{attributes}><thead>{head}</thead><tbody>{body}</tbody></table>\n"


def _row(tag: str, table: Table, cells: list[str]) -> str:
    row = ""
    for column, cell in enumerate(cells):
        attributes = f'data-heading="{_text(table.headers[column])}"'
        if cell in (NOTHING, ""):
            attributes += ' class="nothing"'
        content = _breakable(cell)
        if column < table.text_columns:
            attributes = f'style="text-align:left" {attributes}'
        elif tag == "td":
            unbreakable = _BREAK.split(content)
            content = " ".join(f"<span>{part}</span>" for part in unbreakable)
        row += f"<{tag} {attributes}>{content}</{tag}>"
    return f"<tr>{row}</tr>\n"
