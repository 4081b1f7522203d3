"""A comparison as one HTML page that needs no network, script or other file."""

import base64
import re

from jinja2 import Environment, PackageLoader, StrictUndefined

from monte.display.document import Chart, Table
from monte.display.text import printable
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate
from monte.reports.render import answer, charts, outline
from monte.schema import Workload

# Characters across, counting each column's padding: on paper, and on a phone.
DESK, PHONE = 104, 50
LONGEST_WORD = 22


def render(comparison: Comparison, gate: Gate | None) -> str:
    environment = Environment(
        loader=PackageLoader("monte.reports.render", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"image": _image, "fitted": _fitted, "micro": _micro}
    environment.filters["longest_word"] = lambda text: max(map(len, text.split()), default=0)
    environment.tests["too_wide_for_a_phone"] = lambda table: sum(_widths(table)) > PHONE
    titles = {report.workload.title for report in comparison.reports}
    return environment.get_template("page.html.jinja").render(
        title=titles.pop() if len(titles) == 1 else Workload().title,
        longest=LONGEST_WORD,
        bad_news=bool(gate and gate.status) or any(r.failed for r in comparison.reports),
        answer=answer.sentences(comparison, gate),
        background=answer.background(comparison),
        warnings=outline.warnings(comparison),
        lead=charts.lead(comparison),
        parts=outline.for_page(comparison, gate),
    )


def _image(chart: Chart) -> str:
    """As an image, nothing in a chart can act on the page."""
    return "data:image/svg+xml;base64," + base64.b64encode(chart.draw("svg", False)).decode()


def _micro(text: str) -> str:
    return re.sub(r"(?<=\d)( ?)us\b", "\\1µs", text)


def _fitted(table: Table) -> list[Table]:
    return [part for _, part in table.split(_widths(table), DESK) if part.rows]


def _widths(table: Table) -> list[int]:
    """What each column needs if text wraps between words, and a figure before its bracket."""

    def needs(index: int, column: tuple[str, ...]) -> int:
        words = [
            word
            for cell in column[: None if index < table.text_columns else 1]
            for word in cell.split()
        ]
        figures = [
            x for cell in column[1:] for x in cell.split(" (") if index >= table.text_columns
        ]
        return 2 + max(
            [min(len(word), LONGEST_WORD) for word in words] + [len(x) + 1 for x in figures] + [0]
        )

    return [
        needs(i, column) for i, column in enumerate(zip(table.headers, *table.rows, strict=True))
    ]
