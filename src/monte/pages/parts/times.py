"""The times within one report: a table for each group, and a sorted chart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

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
from monte.display.text import capitalised, distinct
from monte.pages.parts.wording import time_cell, time_per_unit, times
from monte.reports.analyse import speedups
from monte.reports.analyse.node_ids import name_of_test
from monte.reports.analyse.ranking import Ranking
from monte.reports.analyse.ratios import Pair
from monte.reports.model import NOT_RECORDED, Report, Row
from monte.stats.estimates import Estimate


@dataclass(frozen=True)
class Listing:
    """One of a workload's groups. Its methods are the columns that a table may have."""

    report: Report
    group: str

    def table(self, *columns: Callable[["Listing", Row], dict[str, Cell]]) -> Table:
        lines = []
        for row in self.report.rows_in(self.group):
            cells: dict[str, Cell] = {self.report.workload.noun: row.info.title}
            for column in columns:
                cells |= column(self, row)
            lines.append(cells)
        return Table.of_rows(lines)

    def time(self, row: Row) -> dict[str, Cell]:
        return {time_per_unit(self.report): time_cell(row)}

    def typical(self, row: Row) -> dict[str, Cell]:
        return {"typical": seconds(row.median)}

    def speedup(self, row: Row) -> dict[str, Cell]:
        heading = f"speed-up over {self.report.workload.reference}"
        if row.contender in self._gains:
            return {heading: times(self._gains[row.contender])}
        is_reference = row is speedups.reference_of(self.report, self.group)
        return {heading: "reference" if is_reference and self._gains else ""}

    def rank(self, row: Row) -> dict[str, Cell]:
        place = 1
        for tier in self._tiers:
            if row.contender in tier:
                rank = f"={place}" if len(tier) > 1 else str(place)
                return {"rank": Marked(rank, Tone.GOOD) if place == 1 else rank}
            place += len(tier)
        return {}

    def batch_size(self, row: Row) -> dict[str, Cell]:
        return {"at n": f"{row.info.games:,}"}

    @property
    def about_ties(self) -> str:
        if all(len(tier) == 1 for tier in self._tiers):
            return ""
        if Ranking.of(self.report, self.group).lacks_runs:
            return "There are too few runs to rank those marked =."
        return "Ranks marked = are tied: they do not differ significantly."

    @cached_property
    def _gains(self) -> dict[str, Estimate]:
        return speedups.fair_speedups(self.report, self.group)

    @cached_property
    def _tiers(self) -> list[list[str]]:
        if self.report.processes < 2 or not speedups.can_be_ranked(self.report):
            return []
        return Ranking.of(self.report, self.group).tiers


def byline(report: Report, what: str) -> str:
    """What was timed, on which machine, and when, as far as the report records it."""
    machine = "an unknown CPU" if report.cpu == NOT_RECORDED else report.cpu
    said = f"{what}, timed on {machine}"
    python = report.facts.get("Python", NOT_RECORDED)
    if python != NOT_RECORDED:
        said += f" with {python}"
    if report.date:
        said += f", on {report.date}"
    return f"{said}."


def of_any_tests(rows: list[Row]) -> list[Section]:
    """Tests that no workload describes, under their own groups' names."""
    groups = defaultdict(list)
    for name, row in by_name(rows).items():
        groups[row.group].append((name, row))
    untitled = "Benchmarks in no group" if len(groups) > 1 else "Benchmarks"
    return [
        Section(f"Group: {group}" if group else untitled, [_of_one_group(dict(named))])
        for group, named in groups.items()
    ]


def by_name(rows: list[Row]) -> dict[str, Row]:
    """The quickest first. A file is named only where it tells two tests apart."""
    uses = Counter(map(name_of_test, rows))
    quickest_first = sorted(rows, key=lambda row: row.time.log)
    names = [
        name_of_test(row) if uses[name_of_test(row)] == 1 else row.fullname
        for row in quickest_first
    ]
    return dict(zip(distinct(names), quickest_first, strict=True))


def _of_one_group(named: dict[str, Row]) -> Table:
    rows = list(named.values())
    is_contest = rows[0].group and rows[0].took_time and speedups.are_alternatives(rows)
    return table_of(named, slowest=rows[-1] if is_contest else None)


def table_of(named: dict[str, Row], slowest: Row | None = None) -> Table:
    lines = []
    for name, row in named.items():
        cells = {"benchmark": name, "time per call": time_cell(row)}
        if slowest:
            gain = times(speedups.speedup(row, slowest), Pair(row, slowest))
            cells["speed-up over the slowest"] = "reference" if row is slowest else gain
        lines.append(cells)
    return Table.of_rows(lines, both_ends_matter=True)


def chart(
    title: str, rows: Mapping[str, Row], winners: Collection[Row] = ()
) -> DotChart | None:
    """The quickest first."""
    dots = [
        Dot(
            name,
            row.time.value,
            _spread(row),
            time_cell(row),
            "fastest" if row in winners else "",
            Tone.GOOD if row in winners else Tone.PLAIN,
        )
        for name, row in rows.items()
        if row.took_time
    ]
    if not dots:
        return None
    dots.sort(key=lambda dot: dot.value)
    caption = "Further left is faster. The scale is logarithmic."
    return DotChart(title, caption, Quantity.SECONDS, dots, both_ends_matter=True)


def _spread(row: Row) -> tuple[float, float] | None:
    time = row.time.estimate()
    return time.interval() if time.has_interval else row.quartiles


def leaders_of(report: Report) -> list[str]:
    """The fastest on the main work, if there is a contest."""
    if speedups.can_be_ranked(report) and len(report.rows_in(report.main_group)) > 1:
        return Ranking.of(report, report.main_group).leaders
    return []


def chart_of_contenders(report: Report) -> DotChart | None:
    """On the main work, or failing that, whatever the report holds."""
    rows = speedups.main_rows(report)
    if not rows:
        return chart("Time of each benchmark", by_name(report.rows))
    winners = [rows[name] for name in leaders_of(report)]
    title = capitalised(time_per_unit(report))
    if work := report.workload.groups[report.main_group].short:
        title += f" on {work}"
    return chart(title, {row.info.title: row for row in rows.values()}, winners)
