"""Estimates and rows in words. No ratio is written without its uncertainty."""

import math
from collections import Counter

from monte.display.numbers import number, seconds, span, time_unit
from monte.display.text import counted, one
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match, code_between, name_of_test, quartile_spread
from monte.reports.model import Report, Row
from monte.stats.estimates import Estimate

_CODE = {"same": "", "differs": ", code differs", "unknown": ", code may differ"}


def time_cell(row: Row) -> str:
    """With an interval, or else the quartiles of the rounds, where there are any."""
    if not row.median:
        return seconds(0)
    time, size = row.time.estimate(), time_unit(row.time.value)[1]
    low, high = time.interval() if time.freedom else row.quartiles or (0, math.inf)
    return f"{seconds(time.value)} {span(low / size, high / size, rough=time.rough)}"


def _ends(ratio: Estimate, *rows: Row | None, among: int = 1) -> tuple[float, float]:
    """A ratio's interval or, for two rows that have none, its range between their quartiles."""
    return (rows and not ratio.freedom and quartile_spread(*rows)) or ratio.interval(0.05 / among)


def doubt(ratio: Estimate, *rows: Row | None) -> str:
    return span(*_ends(ratio, *rows), rough=ratio.rough)


def is_clear(ratio: Estimate, *rows: Row | None, among: int = 1) -> bool:
    """Whether it shows as other than 1, and no noise that we know of would explain that."""
    low, high = _ends(ratio, *rows, among=among)
    return abs(ratio.log) > 0.005 and not (low <= 1 <= high and math.isfinite(high))


def times(ratio: Estimate, digits: int = 3) -> str:
    return f"{number(ratio.value, digits)}x {span(*ratio.interval(), digits, ratio.rough)}"


def as_fast(gain: Estimate, than: str) -> str:
    return f"{number(gain.value)} times as fast as {than} {doubt(gain)}"


def change(ratio: Estimate, row: Row | None = None, base: Row | None = None) -> str:
    """A ratio of times as so many times slower or faster, where the direction is clear."""
    if not is_clear(ratio, row, base):
        return f"{number(ratio.value)}x the time {doubt(ratio, row, base)}"
    if ratio.log > 0:
        return f"{number(ratio.value)}x slower {doubt(ratio, row, base)}"
    return f"{number(1 / ratio.value)}x faster {doubt(ratio.inverse, base, row)}"


def code_note(first: Row, other: Row) -> str:
    return _CODE[code_between(first, other)]


def change_in(match: Match, index: int) -> str:
    ratio, base, other = match.ratios[index], match.rows[match.base], match.rows[index]
    if ratio and base and other and index != match.base:
        return change(ratio, other, base) + code_note(base, other)
    return ""


def row_names(comparison: Comparison) -> dict[str, str]:
    """What to call each match. A test's file is named only where it tells two tests apart."""
    plain = {}
    for match in comparison.matches:
        report = next(r for r, row in zip(comparison.reports, match.rows, strict=True) if row)
        plain[match.name] = _row_name(report, match.row)
    uses = Counter(plain.values())
    return {key: name if uses[name] == 1 else key for key, name in plain.items()}


def _row_name(report: Report, row: Row) -> str:
    group, info = report.workload.groups.get(row.group), row.info
    if not (group and info.backend):
        return name_of_test(row)
    if group.kind == "scaling":
        return f"{info.title}, {counted(info.games, report.workload.unit)} a call"
    if info.rival:
        return f"{with_its_work(report, row)}, against {rival_name(row)}"
    return f"{info.title}, {group.short}" if group.short else info.title


def rival_name(row: Row) -> str:
    rival = row.info.rival
    return "" if not rival else rival.note if rival.backend == row.backend else rival.title


def with_its_work(report: Report, row: Row) -> str:
    usual = {x.info.workload for x in report.group(report.main_group)} == {row.info.workload}
    return row.info.title + f", {row.info.workload}" * (not usual)


def time_a_unit(report: Report) -> str:
    return f"time {one(report.workload.unit)}"
