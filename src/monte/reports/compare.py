"""Matching rows between reports, and how each report stands against the first."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from monte.reports import cautions, estimates
from monte.reports.estimates import Estimate
from monte.reports.model import Report, Row
from monte.text import counted, distinct


@dataclass(frozen=True)
class Match:
    """One piece of work, and its row in each report that has it."""

    name: str
    rows: list[Row | None]

    def ratio(self, index: int) -> float | None:
        """A report's median time over the first report's."""
        first, other = self.rows[0], self.rows[index]
        return other.median / first.median if first and other and first.median else None

    def spread(self, index: int) -> tuple[float, float] | None:
        """The ratio's range as the rounds go between their quartiles. It proves nothing."""
        first, other = self.rows[0], self.rows[index]
        if not (
            first and other and all(r.stats.get(q) for r in (first, other) for q in _QUARTILES)
        ):
            return None
        scale = first.side.games / other.side.games
        low, high = (other.stats[a] / first.stats[b] for a, b in (_QUARTILES, _QUARTILES[::-1]))
        return scale * low, scale * high


_QUARTILES = ("q1", "q3")


@dataclass(frozen=True)
class Overall:
    rows: int
    ratio: float  # the geometric mean of the rows' ratios
    least: float
    most: float
    estimate: Estimate | None  # only where both reports have several processes


@dataclass(frozen=True)
class Comparison:
    reports: list[Report]

    @cached_property
    def matches(self) -> list[Match]:
        found: dict[tuple[str, str], list[Row | None]] = {}
        for index, keyed in enumerate(_keyed(self.reports)):
            for key, row in keyed.items():
                found.setdefault(key, [None] * len(self.reports))[index] = row
        named = [
            _short_name(next(filter(None, rows))) if fingerprint else name
            for (name, fingerprint), rows in found.items()
        ]
        return list(map(Match, distinct(named), found.values()))

    @cached_property
    def differences(self) -> dict[str, list[str]]:
        names = dict.fromkeys(name for report in self.reports for name in report.facts)
        facts = {name: [r.facts.get(name, "unknown") for r in self.reports] for name in names}
        return {name: values for name, values in facts.items() if len(set(values)) > 1}

    @cached_property
    def overall(self) -> list[Overall | None]:
        return [self._overall(index) for index in range(len(self.reports))]

    @cached_property
    def warnings(self) -> list[str]:
        alone = len(self.reports) == 1
        notes = []
        for index, report in enumerate(self.reports):
            own = cautions.about(report)
            if not report.rows:
                own.append("It holds no timings.")
            elif not alone and not self.overall[index]:
                own.append(f"It has no row in common with {self.reports[0].label}.")
            notes += [f"{report.label}: {note}" for note in own]
        return notes

    @cached_property
    def unmatched(self) -> list[tuple[str, list[str]]]:
        """Why some rows have no ratio, and their names."""
        reasons = defaultdict(list)
        names = [{_short_name(row) for row in r.rows if row.fingerprint} for r in self.reports]
        for match in self.matches:
            some = next(filter(None, match.rows))
            for report, row, known in zip(self.reports, match.rows, names, strict=True):
                if row and row.median:
                    continue
                if row:
                    why = "has a median of zero for"
                elif some.backend in report.failed:
                    why = f"has no timings of {some.backend}, which failed verification, for"
                elif some.backend in report.skipped:
                    why = f"could not load {some.backend} for"
                elif _short_name(some) in known:
                    why = "measured other work (decks, rules or method) under the name of"
                else:
                    why = "did not run"
                reasons[f"{report.label} {why}"].append(match.name)
        return [(f"{why} {counted(len(rows), 'row')}", rows) for why, rows in reasons.items()]

    def _overall(self, index: int) -> Overall | None:
        common = [(match, ratio) for match in self.matches if (ratio := match.ratio(index))]
        if not common:
            return None
        ratios = [ratio for _, ratio in common]
        log = fmean(map(math.log, ratios))
        other, first = (_level([match.rows[i] for match, _ in common]) for i in (index, 0))
        estimate = None
        if index and other.freedom and first.freedom:
            between = estimates.ratio(other, first, estimates.DRIFT_BETWEEN)
            estimate = Estimate(log, between.error, between.freedom, between.drift)
        return Overall(len(ratios), math.exp(log), min(ratios), max(ratios), estimate)


def _level(rows: list[Row | None]) -> Estimate:
    """How much whole processes were faster or slower than their report's average."""
    offsets = estimates.process_offsets([row.times for row in rows if row and row.runs])
    return estimates.mean([fmean(logs) for logs in offsets.values()] or [0.0])


def _short_name(row: Row) -> str:
    return row.fullname.partition("::")[2] or row.fullname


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
            f"{row.backend}\0{row.fingerprint}"
            if row.fingerprint
            else "/".join(path[-depth[path[-1], test] :]) + test
            for row, (path, test) in zip(report.rows, names, strict=True)
        ]
        pairs = zip(distinct(keys), report.rows, strict=True)
        keyed.append({(key, row.fingerprint): row for key, row in pairs})
    return keyed


def _split(fullname: str) -> tuple[tuple[str, ...], str]:
    path, separator, test = fullname.replace("::()::", "::").partition("::")
    return (tuple(re.split(r"[\\/]", path)), separator + test) if test else ((fullname,), "")
