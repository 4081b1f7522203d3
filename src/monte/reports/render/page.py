"""A comparison as one HTML page that needs no network, script or other file."""

from importlib.resources import files

from monte.display import html
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate
from monte.reports.render import answer, charts, outline
from monte.schema import Workload

PAGE = """<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{style}</style></head>
<body><header class="{news}"><h1>{title}</h1>{answer}<p class="key">{brackets}</p></header>
<main><nav aria-label="Contents">{contents}</nav>
<section class="lead">{lead}<div><h3>What was measured</h3>{background}</div></section>
<aside>{warnings}</aside>{parts}</main></body>
</html>
"""


def render(comparison: Comparison, gate: Gate | None) -> str:
    titles = {report.workload.title for report in comparison.reports}
    failed = any(report.header.failures for report in comparison.reports)
    lead, parts = charts.lead(comparison), outline.for_page(comparison, gate)
    return PAGE.format(
        title=html.text(
            titles.pop() if len(titles) == 1 and not comparison.paired else Workload().title
        ),
        style=(files("monte.reports.render") / "page.css").read_text("utf-8"),
        news="bad" if failed or (gate and gate.status) else "good",
        answer=html.paragraphs(outline.first_screen(comparison, gate)),
        brackets=html.text(answer.brackets(comparison)),
        contents="".join(f'<a href="#part-{i}">{title}</a>' for i, title in enumerate(parts)),
        lead=html.figure(lead) if lead else "",
        background=html.paragraphs(answer.background(comparison)),
        warnings=html.paragraphs(outline.warnings(comparison)),
        parts="".join(
            f'<h2 id="part-{i}">{title}</h2>\n{html.render(sections, charts=True)}'
            for i, (title, sections) in enumerate(parts.items())
        ),
    )
