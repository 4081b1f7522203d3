"""Times and ratios: one layout for every group of rows, ours or another project's."""

from collections import defaultdict
from dataclasses import dataclass, replace

from monte.display.document import NOTHING, Block, Section, Table
from monte.display.numbers import seconds
from monte.display.text import counted
from monte.reports.analyse import grouping, speedups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match
from monte.reports.analyse.ratios import Pair
from monte.reports.model import Report, Row
from monte.reports.render.wording import (
    Names,
    change_in,
    row_names,
    time_cell,
    time_per_unit,
    times,
)
from monte.schema import Group, Workload

LARGEST = 8  # changes, shown before the groups

Cells = dict[str, list[str]]  # for each row's name, a cell for each report


@dataclass(frozen=True)
class _Listing:
    """The rows of one group, with the words for them."""

    matches: list[Match]
    names: Names
    noun: str
    references: list[Row | None]  # what its speed-ups are over, in each report
    over: str


def sections(comparison: Comparison, most_rows: int | None = None) -> list[Section]:
    """With `most_rows`, only so many are kept, and the rest are counted."""
    ours = of_our_groups(comparison)
    if ours or (comparison.one_workload and not comparison.later):
        return ours + of_added_tests(comparison)
    return _of_any_groups(comparison, most_rows)


def of_added_tests(comparison: Comparison) -> list[Section]:
    """Those that someone put in our suite, as if they were a suite of their own."""
    reports = [
        replace(
            report,
            rows=[row for row in report.rows if report.is_added(row)],
            header=replace(report.header, workload=Workload()),
        )
        for report in comparison.reports
    ]
    return _of_any_groups(replace(comparison, reports=reports), most_rows=None)


def of_our_groups(comparison: Comparison) -> list[Section]:
    workload = comparison.baseline.workload
    described: dict[str, Group] = {}
    for report in reversed(comparison.reports):
        described |= report.workload.groups

    found: list[Section] = []
    for group, matches in grouping.ranked_groups(comparison).items():
        listing = _Listing(
            matches,
            names={match.name: match.row.info.title for match in matches},
            noun=workload.noun,
            references=grouping.named_references(comparison, group),
            over=f"over {workload.reference}",
        )
        blocks = _blocks(comparison, listing, with_times=not comparison.paired)
        if not comparison.later and not found:
            blocks.append(_how_to_read(comparison.baseline))
        if described[group].note:
            blocks.append(described[group].note)
        found.append(Section(described[group].title, blocks))
    return found


def _of_any_groups(comparison: Comparison, most_rows: int | None) -> list[Section]:
    names = row_names(comparison)
    kept = grouping.by_change(comparison)[:most_rows]
    groups = defaultdict(list)
    for match in kept:
        groups[match.row.group].append(match)

    found = []
    is_long = len(groups) > 1 and len(kept) > LARGEST
    if comparison.later and is_long:
        largest = changes(comparison, kept[:LARGEST], names)
        found.append(Section("Largest changes", [largest]))
    for group, matches in groups.items():
        if group and not comparison.later:
            matches.sort(key=lambda match: match.row.time.log)
        references = grouping.slowest_as_references(matches)
        listing = _Listing(
            matches,
            names,
            noun="benchmark",
            references=references,
            over="over the slowest",
        )
        blocks = _blocks(comparison, listing, with_times=False)
        heading = _title(group, len(groups))
        found.append(Section(heading, blocks))
    if left_out := len(comparison.matches) - len(kept):
        why = "smaller changes" if comparison.later else "no room here"
        note = f"{counted(left_out, 'more benchmark')} left out, with {why}."
        found.append(Section("Not shown", [f"{note} --full and --csv have all."]))
    return found


def _title(group: str, groups: int) -> str:
    if group:
        return f"Group: {group}"
    if groups > 1:
        return "Benchmarks in no group"
    return "Benchmarks"


def changes(
    comparison: Comparison,
    matches: list[Match],
    names: Names,
    noun: str = "benchmark",
) -> Table:
    """Each row's time in the first report that has it, and its change in the others."""
    cells = {}
    for match in matches:
        cells[match.name] = [
            change_in(match, index) or _time(row)
            for index, row in enumerate(match.rows)
        ]
    return _side_by_side(comparison, noun, names, cells)


def _blocks(comparison: Comparison, listing: _Listing, with_times: bool) -> list[Block]:
    baseline = comparison.baseline
    if not comparison.later:
        return [_of_one_report(baseline, listing)]

    matches = listing.matches
    of_changes = changes(comparison, matches, listing.names, listing.noun)
    blocks: list[Block] = [of_changes]
    if with_times:
        each_time = {}
        for match in matches:
            each_time[match.name] = [_time(row) for row in match.rows]
        blocks.append(f"The {time_per_unit(baseline)} in each:")
        blocks.append(_side_by_side(comparison, listing.noun, listing.names, each_time))

    gains = {}
    for match in matches:
        gains[match.name] = list(map(_speedup, match.rows, listing.references))
    is_main = baseline.main_group in ("", matches[0].row.group)
    has_gains = any(any(cells) for cells in gains.values())
    if is_main and has_gains:
        blocks.append(f"Speed-up {listing.over}, within each report:")
        blocks.append(_side_by_side(comparison, listing.noun, listing.names, gains))
    return blocks


def _of_one_report(report: Report, listing: _Listing) -> Table:
    ranks = _ranks(report, listing.matches[0].row.group)
    lines = []
    for match in listing.matches:
        row = match.row
        heading = "time per call" if report.is_added(row) else time_per_unit(report)
        cells = {
            listing.noun: listing.names[match.name],
            heading: time_cell(row),
            "typical": seconds(row.median)
            if row.rounds and not row.by_the_mean
            else "",
            f"speed-up {listing.over}": _speedup(row, listing.references[0]),
            "rank": ranks.get(row.contender, ""),
            "at n": f"{row.info.games:,}" if row.by_the_mean else "",
        }
        lines.append(cells)
    return Table.of_rows(lines)


def _ranks(report: Report, group: str) -> dict[str, str]:
    if report.processes < 2 or not speedups.can_be_ranked(report):
        return {}
    if group not in report.groups("throughput"):
        return {}
    ranks: dict[str, str] = {}
    for tier in speedups.tiers(report.by_contender(group)):
        place = len(ranks) + 1
        rank = str(place)
        if len(tier) > 1:
            rank = f"={place}"
        ranks |= dict.fromkeys(tier, rank)
    return ranks


def _side_by_side(
    comparison: Comparison,
    noun: str,
    names: Names,
    cells: Cells,
) -> Table:
    headers = [noun] + [report.label for report in comparison.reports]
    lines = []
    for name, line in cells.items():
        if any(line):
            filled = [cell or NOTHING for cell in line]
            lines.append([names[name], *filled])
    return Table(headers, lines)


def _time(row: Row | None) -> str:
    if row is None:
        return ""
    return seconds(row.time.value if row.took_time else 0)


def _speedup(row: Row | None, reference: Row | None) -> str:
    if not (row and row.took_time and reference and reference.took_time):
        return ""
    if row is reference:
        return "reference"
    return times(speedups.speedup(row, reference), Pair(row, reference))


def _how_to_read(report: Report) -> str:
    text = (
        f"We time many large batches. The {time_per_unit(report)} is the 2nd "
        "percentile of those times, which leaves out moments when other programs "
        "slowed the machine. The typical time is their median, and is higher on a busy "
        "machine."
    )
    if any(row.by_the_mean for row in report.rows):
        text = (
            f"The {time_per_unit(report)} is the mean over many calls with fresh "
            "seeds, at an n where each function is about at its quickest."
        )
    ranks = _ranks(report, report.main_group).values()
    if len(set(ranks)) < len(ranks):
        text += " Ranks marked = are too close to tell apart."
    if over_itself := speedups.control(report):
        text += (
            f" As a control, {report.workload.reference} was timed twice. Its speed-up "
            f"over itself should be 1, and was {times(over_itself, digits=4)}."
        )
    return text
