"""Which rows of different reports are the same piece of work.

Our own rows carry a fingerprint, which identifies their work. Others go by name.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from operator import attrgetter

from monte.display.text import distinct
from monte.reports.analyse.node_ids import (
    NodeId,
    name_of_function,
    name_of_test,
    path_depths,
)
from monte.reports.analyse.ratios import Pair
from monte.reports.model import Report, Row
from monte.stats.estimates import Estimate

Namesakes = list[list[Row]]  # the rows of one name, in each report


@dataclass(frozen=True, eq=False)
class Match:
    """One piece of work, and its row in each report that has it."""

    name: str
    rows: list[Row | None]
    is_ambiguous: bool = False  # a report has several of its name, so it stands alone
    # By the index of the report: its time over the base's.
    ratios: dict[int, Estimate] = field(default_factory=dict)
    # The typical call's ratio, wherever `ratios` holds one of total times instead.
    typical_ratios: dict[int, Estimate] = field(default_factory=dict)
    among: int = 1  # the changes that are judged together with its own

    @property
    def row(self) -> Row:
        """Its row in the first report that has one."""
        return next(row for row in self.rows if row)

    @property
    def base(self) -> int:
        """The index of the first report with a time for it. Ratios are over that."""
        for index, row in enumerate(self.rows):
            if row and row.took_time:
                return index
        return 0

    def pair(self, index: int) -> Pair:
        """The two rows behind `ratios[index]`."""
        base = self.rows[self.base]
        other = self.rows[index]
        assert base
        assert other
        return Pair(base, other)


class Code(StrEnum):
    SAME = "same"
    DIFFERS = "differs"
    UNKNOWN = "unknown"


def code_in(pair: Pair) -> Code:
    """Whether two rows timed the same code. The oldest reports name only a release."""
    base, other = pair
    base_digest = base.info.revision
    other_digest = other.info.revision
    if not base_digest or not other_digest:
        return Code.SAME if base.release == other.release else Code.UNKNOWN
    if len(base_digest) != len(other_digest):  # unlike kinds of digest
        return Code.UNKNOWN
    return Code.SAME if base_digest == other_digest else Code.DIFFERS


def match_rows(reports: list[Report]) -> list[Match]:
    """Match rows by name, parameters and clock, then the rest by ever looser names."""
    matches = [
        match
        for name, namesakes in _by_name(reports)
        for same_params in _split_by(attrgetter("params"), namesakes)
        for alike in _split_by(attrgetter("clock"), same_params)
        for match in _matches_of(name, alike)
    ]
    matches = _joined_by(name_of_test, matches)
    matches = _joined_by(name_of_function, matches)
    names = distinct(match.name for match in matches)
    return [
        replace(match, name=name) for match, name in zip(matches, names, strict=True)
    ]


def _by_name(reports: list[Report]) -> list[tuple[str, Namesakes]]:
    """The rows in groups of namesakes, each with the name to show for it.

    Our rows are grouped by contender and fingerprint, others by the end of their name.
    """
    depths = path_depths(reports)  # how many parts of a path it takes to be unique
    found: dict[tuple[str, str], tuple[str, Namesakes]] = {}
    for index, report in enumerate(reports):
        for row in report.rows:
            if row.info.fingerprint:
                name = name_of_test(row)
                key = row.contender, row.info.fingerprint
            else:
                node = NodeId.of(row)
                name = node.shortened(depth=depths[node.within_folder])
                key = name, ""
            if key not in found:
                found[key] = name, [[] for _ in reports]
            _, namesakes = found[key]
            namesakes[index].append(row)
    return list(found.values())


def _split_by(fact: Callable[[Row], str], namesakes: Namesakes) -> list[Namesakes]:
    """The namesakes, in one group for each value of a fact.

    Rows that do not record it join the first group.
    """
    recorded = [fact(row) for rows in namesakes for row in rows if fact(row)]
    if not recorded:
        return [namesakes]

    def rows_with(value: str, rows: list[Row]) -> list[Row]:
        return [row for row in rows if (fact(row) or recorded[0]) == value]

    return [
        [rows_with(value, rows) for rows in namesakes]
        for value in dict.fromkeys(recorded)
    ]


def _matches_of(name: str, alike: Namesakes) -> list[Match]:
    """One match for all the rows, or one for each row if any report has several."""
    if all(len(rows) <= 1 for rows in alike):
        return [Match(name, [rows[0] if rows else None for rows in alike])]
    matches = []
    for index, rows in enumerate(alike):
        for row in rows:
            alone: list[Row | None] = [None] * len(alike)
            alone[index] = row
            matches.append(Match(name, alone, is_ambiguous=True))
    return matches


def _joined_by(loose_name: Callable[[Row], str], matches: list[Match]) -> list[Match]:
    """Join the matches that lack some report, and whose loose names are the same.

    A match that goes by fingerprint, or is ambiguous, is never joined.
    """
    candidates: dict[Match | str, list[Match]] = defaultdict(list)
    for match in matches:
        is_settled = all(match.rows) or match.row.info.fingerprint or match.is_ambiguous
        # As its own key, a settled match stays alone and keeps its place in the order.
        key = match if is_settled else loose_name(match.row)
        candidates[key].append(match)
    return [match for alike in candidates.values() for match in _joined(alike)]


def _joined(alike: list[Match]) -> list[Match]:
    """The matches merged, unless params or clocks differ, or two share a report."""
    if len(alike) == 1:
        return alike
    in_each_report = zip(*(match.rows for match in alike), strict=True)
    namesakes = [[row for row in rows if row] for rows in in_each_report]
    params = {row.params for rows in namesakes for row in rows if row.params}
    clocks = {row.clock for rows in namesakes for row in rows if row.clock}
    is_ambiguous = any(len(rows) > 1 for rows in namesakes)
    if len(params) > 1 or len(clocks) > 1 or is_ambiguous:
        return alike
    return _matches_of(alike[0].name, namesakes)
