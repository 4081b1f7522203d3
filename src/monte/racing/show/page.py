"""A race as one HTML page that needs no other file."""

from dataclasses import replace

from monte.display import html
from monte.display.document import Chart, Section
from monte.racing.checks import CheckVerdict
from monte.racing.outcome import Outcome
from monte.racing.show import check_tables, decisions, text
from monte.reports.render import answer, charts, outline


def render(outcome: Outcome) -> str:
    outcome = outcome.shareable()
    decisive = decisions.sections(outcome)
    pictures = _pictures(outcome)
    parts = {
        "The check": check_tables.sections(outcome) + pictures[1:],
        "Which to keep": decisive,
    }
    lead_charts: list[Chart | None] = [section.chart for section in pictures + decisive]
    key = ""
    background = [outcome.workload.about]
    warnings = []
    if outcome.report.rows:
        timings = text.timings(outcome)
        of_the_report = outline.for_page(timings, gate=None)
        del of_the_report[outline.EVIDENCE]
        parts |= of_the_report
        key = answer.brackets(timings)
        background = answer.background(timings)
        warnings = outline.warnings(timings)
        lead_charts.append(charts.lead(timings))

    lead = next((chart for chart in lead_charts if chart), None)
    parts["Which to keep"] = [
        replace(section, chart=None) if section.chart is lead else section
        for section in decisive
    ]
    page = html.Page(
        title=outcome.workload.title,
        bad_news=any(
            check.verdict is not CheckVerdict.AGREES for check in outcome.checks
        ),
        answer=text.sentences(outcome),
        key=key,
        chart=lead,
        background=background,
        warnings=warnings,
        parts={title: sections for title, sections in parts.items() if sections},
    )
    return html.render_page(page)


def charts_for_a_notebook(outcome: Outcome) -> list[Section]:
    sections = _pictures(outcome) + decisions.sections(outcome)
    return [Section("", [], section.chart) for section in sections]


def _pictures(outcome: Outcome) -> list[Section]:
    return [
        Section(f"How {check.name} differs", [], check.picture)
        for check in outcome.checks
        if check.picture
    ]
