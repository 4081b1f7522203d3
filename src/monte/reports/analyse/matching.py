"""Which rows of different reports are the same piece of work."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum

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
    # Where one of those is a ratio of total times, the typical call's.
    typical_ratios: dict[int, Estimate] = field(default_factory=dict)

    @property
    def row(self) -> Row:
        """The first that there is."""
        return next(row for row in self.rows if row)

    @property
    def base(self) -> int:
        """The first report with a time for it, which the others are compared with."""
        for index, row in enumerate(self.rows):
            if row and row.took_time:
                return index
        return 0

    def pair(self, index: int) -> Pair:
        """The rows behind one of its ratios."""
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
    ours, theirs = (row.info.revision for row in pair)
    if not ours or not theirs:
        return Code.SAME if pair.base.release == pair.other.release else Code.UNKNOWN
    if len(ours) != len(theirs):  # they are digests of different kinds
        return Code.UNKNOWN
    return Code.SAME if ours == theirs else Code.DIFFERS


def match_rows(reports: list[Report]) -> list[Match]:
    matches = [
        match
        for name, namesakes in _by_name(reports)
        for alike in _by_params(namesakes)
        for match in _matches_of(name, alike)
    ]
    matches = _joined_by(name_of_test, matches)
    matches = _joined_by(name_of_function, matches)
    names = distinct(match.name for match in matches)
    return [
        replace(match, name=name) for match, name in zip(matches, names, strict=True)
    ]


def _by_name(reports: list[Report]) -> list[tuple[str, Namesakes]]:
    """Our rows go by what was measured, and others by the end of their name."""
    depths = path_depths(reports)
    found: dict[tuple[str, str], tuple[str, Namesakes]] = {}
    for index, report in enumerate(reports):
        for row in report.rows:
            node = NodeId.of(row)
            name = node.shortened(depths[node.within_folder])
            key = name, ""
            if row.info.fingerprint:
                name = name_of_test(row)
                key = row.contender, row.info.fingerprint
            _, namesakes = found.setdefault(key, (name, [[] for _ in reports]))
            namesakes[index].append(row)
    return list(found.values())


def _by_params(namesakes: Namesakes) -> list[Namesakes]:
    """Rows that record no parameters go with the first that do."""
    recorded = [row.params for rows in namesakes for row in rows if row.params] or [""]
    return [
        [
            [row for row in rows if (row.params or recorded[0]) == params]
            for rows in namesakes
        ]
        for params in dict.fromkeys(recorded)
    ]


def _matches_of(name: str, alike: Namesakes) -> list[Match]:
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
    """Join the matches that lack some report, and whose loose names are the same."""
    candidates: dict[Match | str, list[Match]] = defaultdict(list)
    for match in matches:
        is_settled = all(match.rows) or match.row.info.fingerprint or match.is_ambiguous
        candidates[match if is_settled else loose_name(match.row)].append(match)
    return [match for alike in candidates.values() for match in _joined(alike)]


def _joined(alike: list[Match]) -> list[Match]:
    """As one match, unless their parameters differ or a report offers a choice."""
    params = {row.params for match in alike for row in match.rows if row and row.params}
    in_each_report = zip(*(match.rows for match in alike), strict=True)
    offered = [[row for row in rows if row] for rows in in_each_report]
    if len(alike) == 1 or len(params) > 1 or any(len(rows) > 1 for rows in offered):
        return alike
    return _matches_of(alike[0].name, offered)
