"""An answer as one page that needs no other file, or as a fragment for a notebook.

The templates escape all text. These are the few things that they cannot work out.
"""

import base64
import re
from collections.abc import Sequence
from functools import cache

import jinja2

from monte.display.breaking import pieces
from monte.display.content import (
    NOTHING,
    Answer,
    Chart,
    DotChart,
    Section,
    Table,
    excerpt,
    tone_of,
)
from monte.display.scales import Scale, lines_of
from monte.display.text import micro, plain, spans

PHONE_WIDTH = 62  # characters of a table
LONGEST_WORD = 26  # a longer one is given places to break

# The only places where a line of figures may break: before a bracket, after a comma.
_BREAK = re.compile(r" (?=[(\[])|(?<=,) ")


def page(answer: Answer) -> str:
    return _templates().get_template("page.html").render(answer=answer)


def fragment(sections: Sequence[Section]) -> str:
    return _templates().get_template("notebook.html").render(sections=sections)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("monte.display"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        breakable=_breakable,
        unbreakable=_BREAK.split,
        micro=micro,
        plain=plain,
        spans=spans,
        tone=tone_of,
        image=_image,
    )
    templates.tests.update(
        table=lambda block: isinstance(block, Table),
        dot_chart=lambda chart: isinstance(chart, DotChart),
        blank=lambda cell: str(cell) in (NOTHING, ""),
        too_wide_for_a_phone=_is_too_wide_for_a_phone,
    )
    templates.globals.update(excerpt=excerpt, scale_of=Scale.of, lines_of=lines_of)
    return templates


def _breakable(text: str) -> list[str]:
    """Cut wherever a long word may break."""
    found = [""]
    for word in re.split("( )", text):
        first, *rest = (
            pieces(word, LONGEST_WORD) if len(word) > LONGEST_WORD else [word]
        )
        found[-1] += first
        found += rest
    return found


def _is_too_wide_for_a_phone(table: Table) -> bool:
    widths = []
    for column, heading in enumerate(table.headers):
        cells = [str(row[column]) for row in table.rows]
        if column >= table.text_columns:
            cells = [part for cell in cells for part in _BREAK.split(cell)]
        widths.append(max(map(len, cells + heading.split()), default=0) + 3)
    return sum(widths) > PHONE_WIDTH


def _image(chart: Chart, size: str) -> str:
    """As an image, nothing in a chart can act on the page."""
    from monte.display.plots import Size, draw

    encoded = base64.b64encode(draw(chart, "svg", Size[size])).decode()
    return f"data:image/svg+xml;base64,{encoded}"
