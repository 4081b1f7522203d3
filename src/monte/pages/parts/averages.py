"""Each report's average time against the fastest one's, as a table and as a chart."""

from dataclasses import replace

from monte.display.content import (
    Cell,
    Dot,
    DotChart,
    Marked,
    Quantity,
    Section,
    Table,
    Tone,
)
from monte.display.numbers import seconds
from monte.display.text import capitalised, counted
from monte.pages.parts.changes import MARKED
from monte.pages.parts.wording import factor, label, time_per_unit
from monte.reports.analyse.overall import Lead, average, middle
from monte.reports.analyse.ratios import ends
from monte.reports.analyse.standings import Standings
from monte.stats.significance import direction


def section(standings: Standings) -> Section:
    rows: list[list[Cell]] = [
        [dot.name, dot.text, Marked(dot.remark, dot.tone)] for dot in _dots(standings)
    ]
    headers = ["report", "time", f"against {label(standings.reports[0])}"]
    return Section(_title(standings), [Table(headers, rows, both_ends_matter=True)])


def chart(standings: Standings) -> DotChart:
    caption = f"Each against {label(standings.reports[0])}. Further right takes longer."
    fastest, *others = _dots(standings)
    dots = [fastest, *(replace(dot, text=f"{dot.text},") for dot in others)]
    return DotChart(
        _title(standings), caption, Quantity.FACTOR, dots, both_ends_matter=True
    )


def _title(standings: Standings) -> str:
    time = capitalised(time_per_unit(standings.comparison.baseline))
    over = counted(len(standings.matches), "benchmark")
    return f"{time}, as the geometric mean of {over}"


def _dots(standings: Standings) -> list[Dot]:
    best, *rivals = standings.order
    time = seconds(standings.time(best).value)
    fastest = Dot(label(standings.reports[0]), 1.0, None, time)
    return [fastest, *(_behind(standings, rival) for rival in rivals)]


def _behind(standings: Standings, rival: int) -> Dot:
    changes = standings.changes(standings.order[0], rival)
    if standings.leads[rival] is Lead.MIXED:
        median = middle(changes)
        ratio = median.ratio
        interval = ends(ratio, median.pair)
        words = f"mixed, median {factor(ratio, median.direction, median.pair)}"
        tone = Tone.UNSURE
    else:
        ratio = average(changes)
        interval = ends(ratio)
        verdict = direction(ratio, among=len(standings.leads))
        words = factor(ratio, verdict)
        tone = MARKED[verdict].tone
    return Dot(
        label(standings.comparison.reports[rival]),
        ratio.value,
        interval if interval.low else None,
        seconds(standings.time(rival).value),
        words,
        tone,
    )
