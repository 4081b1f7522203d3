"""A comparison as one HTML page that needs no network, script or other file."""

import base64
from dataclasses import dataclass, field, replace

from jinja2 import Environment, PackageLoader, StrictUndefined

from monte.reports import breakeven, charts, side_by_side, summary
from monte.reports.compare import Comparison
from monte.reports.document import Section, Table, amount
from monte.reports.gate import Gate
from monte.reports.gate_text import gate_section
from monte.reports.model import Report, backend_order
from monte.reports.speedups import WORKLOADS, speedups
from monte.text import printable

CHARTED = len(charts.PALETTE)  # reports; more would share colours


@dataclass(frozen=True)
class Card:
    section: Section
    chart: str = ""  # base64 SVG; as an image, nothing in it can act on the page


@dataclass(frozen=True)
class Part:
    title: str
    cards: list[Card] = field(default_factory=list)


def render(comparison: Comparison, gate: Gate | None) -> str:
    reports = comparison.reports
    first, alone = reports[0], len(reports) == 1
    results = summary.throughput(first) if alone else side_by_side.results(comparison)
    if alone and not first.ours:
        results = [side_by_side.every_row(comparison)]
    details = [
        (report, section) for report in reports[:CHARTED] for section in summary.details(report)
    ]

    def detail_cards(topic: str) -> list[Card]:
        return [_detail(r, s, alone) for r, s in details if s.topic == topic]

    closing = [side_by_side.machines(comparison, shared=None), _verification(reports[:CHARTED])]
    parts = [
        Part("Gate", [Card(gate_section(reports, gate))] if gate else []),
        Part("Speed", [_result(reports, section) for section in results]),
        Part(
            "Between reports", [] if alone else [*map(Card, side_by_side.conclusions(comparison))]
        ),
        Part("Scaling", detail_cards("scaling")),
        Part("Start-up and break-even", detail_cards("startup")),
        Part("More measurements", detail_cards("")),
        Part("What stands behind the figures", [Card(s) for s in closing if s.blocks]),
    ]
    environment = Environment(
        loader=PackageLoader("monte.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html.jinja").render(
        ours=any(report.ours for report in reports),
        findings=_findings(comparison),
        warnings=side_by_side.first_few(comparison.warnings),
        parts=[part for part in parts if part.cards],
    )


def _findings(comparison: Comparison) -> list[str]:
    reports, first = comparison.reports, comparison.reports[0]
    found = summary.headline(first)
    for report, overall in list(zip(reports, comparison.overall, strict=True))[1:3]:
        if overall:
            found.append(
                f"Over {overall.rows} benchmarks, {report.label} takes "
                f"{side_by_side.overall_ratio(overall)} the time of {first.label}; single "
                f"benchmarks range from {overall.least:.2f}x to {overall.most:.2f}x."
            )
    if ranking := side_by_side.ranking(reports):
        found.append(" ".join(ranking[:3]))
    return found or [f"{first.label} holds {len(first.rows)} benchmarks."]


def _result(reports: list[Report], section: Section) -> Card:
    columns = side_by_side.same_work(reports, section.topic)
    if section.topic in WORKLOADS and len(reports) <= CHARTED and any(map(speedups, columns)):
        return Card(section, _encoded(charts.speedup_bars([r.label for r in reports], columns)))
    return Card(section)


def _detail(report: Report, section: Section, alone: bool) -> Card:
    section = section if alone else replace(section, title=f"{section.title}: {report.label}")
    if section.topic == "scaling" and all(row.median for row in report.group("scaling")):
        return Card(section, _encoded(charts.scaling_curves(report)))
    if section.topic == "startup" and breakeven.costs(report):
        return Card(section, _encoded(charts.breakeven_curves(report)))
    return Card(section)


def _verification(reports: list[Report]) -> Section:
    def result(report: Report, backend: str) -> str:
        if backend in report.failed:
            return "FAILED"
        games = sum(row.games_tested for row in report.rows if row.backend == backend)
        if games:
            return f"passed, {amount(games)} games"
        return "skipped" if backend in report.skipped else "-"

    reports = [report for report in reports if report.ours]
    names = {x for r in reports for x in (*(row.backend for row in r.rows), *r.failed, *r.skipped)}
    lines = [[x, *(result(r, x) for r in reports)] for x in sorted(names, key=backend_order)]
    note = (
        "Outcomes by turn were tested against the exact odds before timing, and so were the timed "
        "games counted here. A backend that fails keeps no timing."
    )
    table = Table(["backend", *(report.label for report in reports)], lines)
    return Section("Verification", [table, note] if lines else [])


def _encoded(svg: bytes) -> str:
    return base64.b64encode(svg).decode()
