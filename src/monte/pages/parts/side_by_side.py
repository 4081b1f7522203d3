"""Reports' times side by side, with their ratios, as tables and charts.

Machines differ by factors, as in "5.5x faster". The percentages in changes.py are for
two versions of some code.
"""

from collections import defaultdict
from collections.abc import Iterable

from monte.display.content import Cell, Dot, DotChart, Marked, Quantity, Section, Table
from monte.display.numbers import seconds
from monte.display.text import capitalised
from monte.pages.parts import changes as change_lines
from monte.pages.parts.wording import Names, factor, label, row_names, time_per_unit
from monte.reports.analyse.changes import Change, every_change
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match
from monte.reports.analyse.ratios import ends
from monte.reports.analyse.standings import Standings

ROOM_FOR_LABELS = 24  # characters, in the headings of two columns of times


def main_times(standings: Standings) -> Section:
    """The one table that a terminal has room for: of the main work, if there is one."""
    comparison = standings.comparison
    baseline = comparison.baseline
    title = capitalised(time_per_unit(baseline))
    noun = "benchmark"
    matches = standings.main
    names = row_names(comparison)

    group = baseline.workload.groups.get(baseline.main_group)
    main_work = [match for match in matches if match.row.group == baseline.main_group]
    if group and main_work:
        title += f" on {group.short}" if group.short else ""
        noun = baseline.workload.noun
        matches = main_work
        names = {match.name: match.row.info.title for match in matches}

    if len(comparison.reports) > 2:
        return Section(title, [_column_for_each(standings, matches, names, noun)])
    changes = [Change(1, match) for match in matches]
    table = _two_columns(comparison, changes, names, noun)
    return Section(f"{title}, {_from_and_to(comparison, 0, 1)}", [table])


def every_time(comparison: Comparison) -> list[Section]:
    """A table for each later report, and each earlier one that it is set against."""
    by_reports = defaultdict(list)
    for change in _every_change(comparison):
        by_reports[change.index, change.match.base].append(change)
    names = row_names(comparison)
    return [
        Section(
            f"Times, {_from_and_to(comparison, base, index)}",
            [_two_columns(comparison, changes, names, "benchmark")],
        )
        for (index, base), changes in by_reports.items()
    ]


def chart(comparison: Comparison) -> DotChart | None:
    """Of the main benchmarks. The others are its minor dots."""
    changes = _worst_first(_every_change(comparison))
    if not changes:
        return None
    title = capitalised(time_per_unit(comparison.baseline))
    if len(comparison.reports) == 2:
        title += f", {_from_and_to(comparison, 0, 1)}"
    names = change_lines.names_of(comparison, changes)
    main = change_lines.main_among(comparison, changes)
    dots = {change: _dot(names[change], change) for change in changes}
    return DotChart(
        title,
        "Left of the solid line takes less time, and right of it more.",
        Quantity.FACTOR,
        dots=[dot for change, dot in dots.items() if change in main],
        both_ends_matter=_has_a_gain(main),
        minor_dots=[dot for change, dot in dots.items() if change not in main],
    )


def _two_columns(
    comparison: Comparison, changes: list[Change], names: Names, noun: str
) -> Table:
    """The changes are all between the same two reports."""
    earlier = comparison.reports[changes[0].match.base]
    later = comparison.reports[changes[0].index]
    # If none of the code is the same, the answer says so once.
    marks_code = not all(map(change_lines.about_the_code, changes))
    rows: list[list[Cell]] = []
    for change in _worst_first(changes):
        name = names[change.match.name]
        if marks_code and (note := change_lines.about_the_code(change)):
            name += f", {note}"
        rows.append([name, *_times(change), _ratio(change)])
    headers = [noun, label(earlier), label(later), "ratio"]
    if len(earlier.label + later.label) > ROOM_FOR_LABELS:  # the title has them
        headers = [noun, "from", "to", "ratio"]
    return Table(headers, rows, both_ends_matter=_has_a_gain(changes))


def _column_for_each(
    standings: Standings, matches: list[Match], names: Names, noun: str
) -> Table:
    """The fastest report comes first, and so does the widest spread of times."""

    def spread(match: Match) -> float:
        logs = [ratio.log for ratio in match.ratios.values()]
        return max(logs) - min(logs)

    rows = []
    for match in sorted(matches, key=spread, reverse=True):
        in_order = [match.rows[index] for index in standings.order]
        times = [seconds(row.time.value) for row in in_order if row]
        rows.append([names[match.name], *times])
    return Table([noun, *map(label, standings.reports)], rows)


def _dot(name: str, change: Change) -> Dot:
    earlier, later = _times(change)
    ratio = _ratio(change)
    interval = ends(change.ratio, change.pair)
    return Dot(
        name,
        change.ratio.value,
        interval if interval.low else None,
        f"{earlier} to {later},",
        ratio.text,
        ratio.tone,
    )


def _every_change(comparison: Comparison) -> list[Change]:
    return [
        change
        for index in comparison.later
        for change in every_change(comparison, index)
    ]


def _worst_first(changes: list[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: -change.ratio.log)


def _has_a_gain(changes: Iterable[Change]) -> bool:
    return any(change.ratio.log < 0 for change in changes)


def _from_and_to(comparison: Comparison, base: int, index: int) -> str:
    reports = comparison.reports
    return f"from {label(reports[base])} to {label(reports[index])}"


def _times(change: Change) -> list[str]:
    return [seconds(row.time.value) for row in change.pair]


def _ratio(change: Change) -> Marked:
    words = factor(change.ratio, change.direction, change.pair)
    return Marked(words, change_lines.MARKED[change.direction].tone)
