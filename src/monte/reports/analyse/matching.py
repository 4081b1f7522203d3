"""Which rows of different reports are the same piece of work."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from monte.display.text import distinct
from monte.reports.model import Report, Row
from monte.stats.estimates import Estimate

Code = Literal["same", "differs", "unknown"]


def code_between(first: Row, other: Row) -> Code:
    """Whether two rows timed the same code. Before 1.2, reports named only the release."""
    if first.info.revision and other.info.revision:
        return "same" if first.info.revision == other.info.revision else "differs"
    return "same" if first.release == other.release else "unknown"


@dataclass(frozen=True)
class Match:
    """One piece of work, and its row in each report that has it."""

    name: str
    rows: list[Row | None]
    loose: bool = False  # matched on less than its file and test name
    ratios: list[Estimate | None] = field(default_factory=list)  # each time over its base's

    @property
    def row(self) -> Row:
        return next(filter(None, self.rows))

    @property
    def base(self) -> int:
        """The first report with a time for it, which the others are compared with."""
        return next((i for i, row in enumerate(self.rows) if row and row.median), 0)


def quartile_spread(top: Row | None, bottom: Row | None) -> tuple[float, float] | None:
    """A ratio's range as the rounds go between their quartiles. It proves nothing."""
    if top and bottom and (ours := top.quartiles) and (theirs := bottom.quartiles):
        return ours[0] / theirs[1], ours[1] / theirs[0]
    return None


def name_of_test(row: Row) -> str:
    return _split(row.fullname)[1].removeprefix("::") or row.fullname


def match_rows(reports: list[Report]) -> list[Match]:
    found: dict[tuple[str, str], list[Row | None]] = {}
    for index, keyed in enumerate(_keyed(reports)):
        for key, row in keyed.items():
            found.setdefault(key, [None] * len(reports))[index] = row
    matches = [
        Match(name_of_test(next(filter(None, rows))) if fingerprint else name, rows)
        for (name, fingerprint), rows in found.items()
    ]
    for loosened in (name_of_test, _function_name):
        matches = _joined(matches, loosened)
    names = distinct([match.name for match in matches])
    return [replace(match, name=name) for match, name in zip(matches, names, strict=True)]


def _function_name(row: Row) -> str:
    """Without its file and class, and however its words are joined."""
    path, bracket, parameters = name_of_test(row).partition("[")
    return path.rpartition("::")[2].casefold().replace("_", "") + bracket + parameters


def _joined(matches: list[Match], key: Callable[[Row], str]) -> list[Match]:
    """Join matches that lack some report, where no report offers a choice of rows."""
    buckets: dict[object, list[Match]] = defaultdict(list)
    for index, match in enumerate(matches):
        settled = all(match.rows) or match.row.info.fingerprint
        buckets[index if settled else key(match.row)].append(match)
    found = []
    for bucket in buckets.values():
        offers = [list(filter(None, rows)) for rows in zip(*(x.rows for x in bucket), strict=True)]
        if len(bucket) > 1 and all(len(rows) < 2 for rows in offers):
            found.append(Match(bucket[0].name, [next(iter(x), None) for x in offers], loose=True))
        else:
            found += bucket
    return found


def _keyed(reports: list[Report]) -> list[dict[tuple[str, str], Row]]:
    """Our rows match on what was measured, and others on the end of their name.

    A name keeps as much of its file's path as tells it from others in the same report.
    """
    split = [[_split(row.fullname) for row in report.rows] for report in reports]
    depth: dict[tuple[str, str], int] = defaultdict(lambda: 1)
    for names in split:
        namesakes = defaultdict(set)
        for path, test in names:
            namesakes[path[-1], test].add(path)
        for name, paths in namesakes.items():
            while len({path[-depth[name] :] for path in paths}) < len(paths):
                depth[name] += 1

    keyed = []
    for report, names in zip(reports, split, strict=True):
        keys = [
            f"{row.backend}\0{row.info.fingerprint}"
            if row.info.fingerprint
            else "/".join(path[-depth[path[-1], test] :]) + test
            for row, (path, test) in zip(report.rows, names, strict=True)
        ]
        pairs = zip(distinct(keys), report.rows, strict=True)
        keyed.append({(key, row.info.fingerprint): row for key, row in pairs})
    return keyed


def _split(fullname: str) -> tuple[tuple[str, ...], str]:
    path, separator, test = fullname.replace("::()::", "::").partition("::")
    return (tuple(re.split(r"[\\/]", path)), separator + test) if test else ((fullname,), "")
