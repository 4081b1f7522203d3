"""Which rows of different reports are the same piece of work."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from monte.display.text import distinct
from monte.reports.analyse.ratios import Pair
from monte.reports.model import Report, Row
from monte.stats.estimates import Estimate


@dataclass(frozen=True, eq=False)
class Match:
    """One piece of work, and its row in each report that has it."""

    name: str
    rows: list[Row | None]
    loose: bool = False  # matched on less than its file and test name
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
    """Whether two rows timed the same code. Before 1.2, they named only the release."""
    base, other = pair
    if base.info.revision and other.info.revision:
        if base.info.revision == other.info.revision:
            return Code.SAME
        return Code.DIFFERS
    if base.release == other.release:
        return Code.SAME
    return Code.UNKNOWN


class _NodeId(NamedTuple):
    """pytest's name for a test, such as tests/test_a.py::test_b[1]."""

    path: tuple[str, ...]
    test: str

    @property
    def within_folder(self) -> "_NodeId":
        return _NodeId(self.path[-1:], self.test)

    def shortened(self, depth: int) -> str:
        path = "/".join(self.path[-depth:])
        if self.test:
            return f"{path}::{self.test}"
        return path


class _Key(NamedTuple):
    name: str
    fingerprint: str


def _node_id(row: Row) -> _NodeId:
    node_id = row.fullname.replace("::()::", "::")
    path, _, test = node_id.partition("::")
    if not test:
        return _NodeId((row.fullname,), "")
    return _NodeId(tuple(re.split(r"[\\/]", path)), test)


def name_of_test(row: Row) -> str:
    return _node_id(row).test or row.fullname


def _name_of_function(row: Row) -> str:
    """Without its file and class, and however its words are joined."""
    qualified, bracket, parameters = name_of_test(row).partition("[")
    function = qualified.rpartition("::")[2]
    return function.casefold().replace("_", "") + bracket + parameters


def match_rows(reports: list[Report]) -> list[Match]:
    matches = _exact_matches(reports)
    matches = _joined_by(name_of_test, matches)
    matches = _joined_by(_name_of_function, matches)
    names = distinct(match.name for match in matches)
    renamed = []
    for match, name in zip(matches, names, strict=True):
        renamed.append(replace(match, name=name))
    return renamed


def _exact_matches(reports: list[Report]) -> list[Match]:
    depths = _path_depths(reports)
    matches: dict[_Key, Match] = {}
    for index, report in enumerate(reports):
        names = distinct(_identity(row, depths) for row in report.rows)
        for name, row in zip(names, report.rows, strict=True):
            key = _Key(name, row.info.fingerprint)
            if key not in matches:
                shown = name
                if key.fingerprint:
                    shown = name_of_test(row)
                matches[key] = Match(shown, [None] * len(reports))
            matches[key].rows[index] = row
    return list(matches.values())


def _identity(row: Row, depths: dict[_NodeId, int]) -> str:
    """Our rows match on what was measured, and others on the end of their name."""
    if row.info.fingerprint:
        return f"{row.contender}\0{row.info.fingerprint}"
    node = _node_id(row)
    return node.shortened(depths[node.within_folder])


def _path_depths(reports: list[Report]) -> dict[_NodeId, int]:
    """How much of its path tells each test from its namesakes in the same report."""
    depths: dict[_NodeId, int] = defaultdict(lambda: 1)
    for report in reports:
        namesakes = defaultdict(set)
        for node in map(_node_id, report.rows):
            namesakes[node.within_folder].add(node)
        for name, nodes in namesakes.items():
            while len({node.shortened(depths[name]) for node in nodes}) < len(nodes):
                depths[name] += 1
    return depths


def _joined_by(
    loose_name: Callable[[Row], str],
    matches: list[Match],
) -> list[Match]:
    """Join the matches that lack some report, and whose loose names are the same."""
    candidates: dict[Match | str, list[Match]] = defaultdict(list)
    for match in matches:
        settled = all(match.rows) or match.row.info.fingerprint
        if settled:
            candidates[match].append(match)
        else:
            candidates[loose_name(match.row)].append(match)
    return [match for alike in candidates.values() for match in _joined(alike)]


def _joined(alike: list[Match]) -> list[Match]:
    """As one match, unless some report offers a choice of rows."""
    if len(alike) == 1:
        return alike
    rows = []
    for in_one_report in zip(*(match.rows for match in alike), strict=True):
        offered = [row for row in in_one_report if row]
        if len(offered) > 1:
            return alike
        rows.append(offered[0] if offered else None)
    return [Match(alike[0].name, rows, loose=True)]
