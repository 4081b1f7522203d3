"""A comparison as one HTML page that needs no network, script or other file."""

from monte.display import html
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate, Status
from monte.reports.render import answer, charts, outline
from monte.schema import Workload


def render(comparison: Comparison, gate: Gate | None) -> str:
    any_failure = any(report.header.failures for report in comparison.reports)
    not_passed = gate is not None and gate.status is not Status.PASSED
    page = html.Page(
        title=_title(comparison),
        bad_news=any_failure or not_passed,
        answer=outline.first_screen(comparison, gate),
        key=answer.brackets(comparison),
        chart=charts.lead(comparison),
        background=answer.background(comparison),
        warnings=outline.warnings(comparison),
        parts=outline.for_page(comparison, gate),
    )
    return html.render_page(page)


def _title(comparison: Comparison) -> str:
    titles = {report.workload.title for report in comparison.reports}
    if len(titles) == 1 and not comparison.paired:
        return titles.pop()
    return Workload().title
