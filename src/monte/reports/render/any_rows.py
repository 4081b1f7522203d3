"""Tables for any pytest-benchmark report: row by row, in its own groups, largest changes first."""

import math

from monte.display.document import NOTHING, Section, Table
from monte.display.numbers import number, span
from monte.display.text import counted
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.estimates import ratio_within
from monte.reports.analyse.matching import Match, quartile_spread
from monte.reports.model import Row
from monte.reports.render.wording import change_in, row_names, row_time_cell

LARGEST = 8  # changes, shown before the groups


def by_change(comparison: Comparison) -> list[Match]:
    return sorted(comparison.matches, key=lambda match: -match.largest_change)


def sections(comparison: Comparison, most: int | None) -> list[Section]:
    """With `most`, only so many rows are kept, and the rest are counted."""
    names, ranked = row_names(comparison), by_change(comparison)
    kept, left_out = ranked[:most], len(ranked[most:]) if most is not None else 0
    groups: dict[str, list[Match]] = {}
    for match in kept:
        groups.setdefault(match.row.group, []).append(match)

    found = []
    if len(comparison.reports) > 1 and len(groups) > 1 and len(kept) > LARGEST:
        found.append(Section("Largest changes", [_table(comparison, names, kept[:LARGEST])]))
    for group, matches in groups.items():
        if len(comparison.reports) == 1:
            matches = sorted(matches, key=lambda match: match.row.median) if group else matches
        blocks: list[str | Table] = [_table(comparison, names, matches)]
        if group and len(matches) > 1:
            blocks = _with_speedups(comparison, _table(comparison, names, matches), matches)
        title = f"Group: {group}" if group else "Benchmarks" + " in no group" * (len(groups) > 1)
        found.append(Section(title, blocks))
    if left_out:
        why = "smaller changes" if len(comparison.reports) > 1 else "no room here"
        text = f"{counted(left_out, 'more row')} left out, with {why}. --csv and --html have all."
        found.append(Section("Not shown", [text]))
    return found


def _table(comparison: Comparison, names: dict[str, str], matches: list[Match]) -> Table:
    def cell(match: Match, index: int) -> str:
        row = match.rows[index]
        return (index != match.base and change_in(match, index)) or (
            row_time_cell(row) if row else NOTHING
        )

    labels = [report.label for report in comparison.reports]
    lines = [[names[x.name], *(cell(x, i) for i in range(len(labels)))] for x in matches]
    return Table(["benchmark", *(labels if len(labels) > 1 else ["time"])], lines)


def _with_speedups(comparison: Comparison, table: Table, matches: list[Match]) -> list[str | Table]:
    """Each row's speed-up over the slowest of its group, in each report."""
    slowest = max(matches, key=lambda match: (all(match.rows), match.row.median))
    lines = [
        [
            line[0],
            *(_speedup(row, over) for row, over in zip(match.rows, slowest.rows, strict=True)),
        ]
        for line, match in zip(table.rows, matches, strict=True)
    ]
    if len(comparison.reports) == 1:
        lines = [[*line, gains[1]] for line, gains in zip(table.rows, lines, strict=True)]
        return [Table([*table.headers, "speed-up in the group"], lines)]
    lines = [line for line in lines if set(line[1:]) != {NOTHING}]
    return [table, "Speed-up within the group:", Table(table.headers, lines)] if lines else [table]


def _speedup(row: Row | None, over: Row | None) -> str:
    if not (row and over and row.median and over.median):
        return NOTHING
    if row is over:
        return "reference"
    gain = ratio_within(over.time, row.time)
    spread = gain.interval() if gain.freedom else quartile_spread(over, row) or (0, math.inf)
    return f"{number(gain.value)}x {span(*spread)}"
