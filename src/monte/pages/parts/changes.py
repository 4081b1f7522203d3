"""Changes in percent, as a table and as a chart. Likely slow-downs come first."""

from typing import NamedTuple

from monte.display.content import Cell, Dot, DotChart, Marked, Quantity, Table, Tone
from monte.display.numbers import percent_change, seconds
from monte.pages.parts.wording import label, percent, row_names
from monte.reports.analyse.changes import Change
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate, Verdict
from monte.reports.analyse.matching import Code
from monte.reports.analyse.ratios import Pair, ends
from monte.stats.estimates import Estimate
from monte.stats.significance import Direction

_BY_THE_GATE = {
    None: Marked("not judged", Tone.PLAIN),
    Verdict.SLOWER: Marked("slower", Tone.BAD),
    Verdict.INCONCLUSIVE: Marked("inconclusive", Tone.UNSURE),
    Verdict.UNCHANGED: Marked("within the limit", Tone.PLAIN),
    Verdict.FASTER: Marked("faster", Tone.GOOD),
}
MARKED = {
    Direction.SLOWER: Marked("slower", Tone.BAD),
    Direction.FASTER: Marked("faster", Tone.GOOD),
    Direction.UNCLEAR: Marked("", Tone.PLAIN),
}
_ABOUT_THE_CODE = {
    Code.SAME: "",
    Code.DIFFERS: "code differs",
    Code.UNKNOWN: "code may differ",
}
_WORST_FIRST = (Tone.BAD, Tone.UNSURE, Tone.PLAIN, Tone.GOOD)


class Line(NamedTuple):
    """One benchmark's change."""

    name: str
    ratio: Estimate
    verdict: Marked
    note: str
    pair: Pair
    is_minor: bool  # it is no main benchmark, and no cause for concern

    @property
    def remark(self) -> str:
        return ", ".join(filter(None, [self.verdict.text, self.note]))


def about_the_code(change: Change) -> str:
    return _ABOUT_THE_CODE[change.code]


def names_of(comparison: Comparison, changes: list[Change]) -> dict[Change, str]:
    """Each benchmark's name, with its reports' wherever those vary."""
    benchmarks = row_names(comparison)
    reports = comparison.reports
    has_several_reports = len({change.index for change in changes}) > 1
    names = {}
    for change in changes:
        name = benchmarks[change.match.name]
        if has_several_reports:
            name += f" in {label(reports[change.index])}"
        if change.match.base:
            name += f", against {label(reports[change.match.base])}"
        names[change] = name
    return names


def main_among(comparison: Comparison, changes: list[Change]) -> set[Change]:
    is_main = comparison.baseline.is_throughput
    return {change for change in changes if is_main(change.match.row)} or set(changes)


def lines_of(
    comparison: Comparison, changes: list[Change], gate: Gate | None = None
) -> list[Line]:
    main = main_among(comparison, changes)
    lines = []
    for change, name in names_of(comparison, changes).items():
        verdict = MARKED[change.direction]
        if gate:
            verdict = _BY_THE_GATE[gate.verdicts.get(change)]
        note = about_the_code(change)
        if change.index in change.match.typical_ratios:
            note = "in total"
        is_slower = change.direction is Direction.SLOWER
        is_a_concern = is_slower and verdict.tone in (Tone.BAD, Tone.UNSURE)
        is_minor = change not in main and not is_a_concern
        lines.append(Line(name, change.ratio, verdict, note, change.pair, is_minor))
    return _worst_first(lines)


def _worst_first(lines: list[Line]) -> list[Line]:
    def badness(line: Line) -> tuple[bool, int, float]:
        tone = line.verdict.tone
        # A wild estimate says little, so the undecided go by their interval's low end.
        size = line.ratio.interval().low if tone is Tone.UNSURE else line.ratio.value
        return line.is_minor, _WORST_FIRST.index(tone), -size

    return sorted(lines, key=badness)


def table(lines: list[Line], with_times: bool = False) -> Table:
    rows = []
    for line in lines:
        cells: dict[str, Cell] = {"benchmark": line.name}
        if with_times:
            cells["baseline"] = seconds(line.pair.base.time.value)
            cells["time"] = seconds(line.pair.other.time.value)
        tone = line.verdict.tone
        cells["change in time"] = Marked(percent(line.ratio, line.pair), tone)
        cells["verdict"] = Marked(line.remark, tone)
        rows.append(cells)
    return Table.of_rows(rows, both_ends_matter=_ends_on_a_gain(lines))


def chart(title: str, lines: list[Line], limit: float | None = None) -> DotChart | None:
    if not lines:
        return None
    caption = "Left of the solid line is faster, and right of it slower."
    if limit:
        decimals = 0 if round(100 * limit, 6).is_integer() else 1
        caption += f" The dashed line is the limit, {percent_change(limit, decimals)}."
    main = [line for line in lines if not line.is_minor]
    return DotChart(
        title,
        caption,
        Quantity.CHANGE,
        dots=list(map(_dot, main)),
        limit=limit,
        both_ends_matter=_ends_on_a_gain(main),
        minor_dots=[_dot(line) for line in lines if line.is_minor],
    )


def _ends_on_a_gain(lines: list[Line]) -> bool:
    return bool(lines) and lines[-1].verdict.tone is Tone.GOOD


def _dot(line: Line) -> Dot:
    interval = ends(line.ratio, line.pair)
    return Dot(
        line.name,
        line.ratio.value,
        interval if interval.low else None,
        percent(line.ratio, line.pair),
        line.remark,
        line.verdict.tone,
    )
