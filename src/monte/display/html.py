"""An answer as one page that needs no other file, or as a fragment for a notebook.

The templates escape all text. These are the few things that they cannot work out.
"""

import base64
import re
from collections.abc import Callable, Sequence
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

PHONE_WIDTH = 48  # characters of a table, in a wide font on a screen of 375 pixels
MOST_WRAPPED = 6  # characters by which a table's text may wrap to fit that
LONGEST_WORD = 26  # a longer one is given places to break

# The only places where a line of figures may break: before a bracket, after a comma.
_BREAK = re.compile(r" (?=[(\[])|(?<=,) ")
_WRAP = re.compile(r" |(?<=-)")  # where a browser wraps text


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
    """Whether it would overflow, or fit only with much of its text wrapped."""
    narrowest = _width(table, parts_of_text=_WRAP.split)
    unwrapped = _width(table, parts_of_text=lambda text: [text])
    return narrowest > PHONE_WIDTH or unwrapped > PHONE_WIDTH + MOST_WRAPPED


def _width(table: Table, parts_of_text: Callable[[str], list[str]]) -> int:
    """In characters, with one for each column's padding."""
    width = 0
    for column, heading in enumerate(table.headers):
        parts_of = parts_of_text if column < table.text_columns else _BREAK.split
        parts = [
            part for row in table.rows for part in parts_of(plain(str(row[column])))
        ]
        width += max(map(len, parts + plain(heading).split()), default=0) + 1
    return width


def _image(chart: Chart, size: str) -> str:
    """As an image, nothing in a chart can act on the page."""
    from monte.display.plots import Size, draw

    encoded = base64.b64encode(draw(chart, "svg", Size[size])).decode()
    return f"data:image/svg+xml;base64,{encoded}"
