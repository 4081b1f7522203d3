"""Sections as HTML, for a page or a notebook."""

import base64
import re
from collections.abc import Sequence
from html import escape

from monte.display.document import GAP, Chart, Section, Table
from monte.display.text import micro, printable

PAPER, PHONE = 110, 54  # characters across
_BREAK = re.compile(r" (?=[(\[])|(?<=,) ")  # the only places where a line of figures may break


def text(words: str) -> str:
    return escape(micro(printable(words)))


def paragraphs(texts: Sequence[str]) -> str:
    return "".join(f"<p>{text(each)}</p>\n" for each in texts)


def figure(chart: Chart) -> str:
    """As an image, nothing in a chart can act on the page."""
    from monte.display.plots import draw

    source = "data:image/svg+xml;base64," + base64.b64encode(draw(chart, "svg")).decode()
    return f'<figure><img alt="{text(chart.description)}" src="{source}"></figure>'


def render(sections: Sequence[Section], charts: bool = False) -> str:
    parts = []
    for section in sections:
        head = f"<h3>{text(section.title)}</h3>" * bool(section.title)
        if charts and section.chart:
            head = f'<div class="titled">{head}{figure(section.chart)}</div>'
        blocks = (_table(x) if isinstance(x, Table) else paragraphs([x]) for x in section.blocks)
        # These classes keep a notebook's MathJax away from names with dollar signs in them.
        parts.append(f'<section class="tex2jax_ignore mathjax_ignore">{head}{"".join(blocks)}')
    return "".join(f"{part}</section>\n" for part in parts)


def _table(whole: Table) -> str:
    def line(tag: str, table: Table, cells: list[str]) -> str:
        drawn = []
        for column, (heading, cell) in enumerate(zip(table.headers, cells, strict=True)):
            side = ' style="text-align:left"' * (column < table.text_columns)
            inner = text(cell)
            if tag == "td" and not side:
                inner = f"<span>{_BREAK.sub('</span> <span>', inner)}</span>"
            drawn.append(f'<{tag}{side} data-heading="{text(heading)}">{inner}</{tag}>')
        return f"<tr>{''.join(drawn)}</tr>\n"

    found = []
    for table, widths in whole.laid_out(PAPER):
        wide = ' class="wide"' * (sum(widths) + GAP * len(widths) > PHONE)
        head, body = line("th", table, table.headers), (line("td", table, x) for x in table.rows)
        found.append(f"<table{wide}><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>\n")
    return "".join(found)
