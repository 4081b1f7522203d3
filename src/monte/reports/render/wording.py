"""Estimates and rows in words. No ratio is written without its uncertainty."""

import math
from collections import Counter

from monte.display.numbers import number, seconds, span, time_unit
from monte.display.text import counted, one
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.estimates import Estimate, of_time
from monte.reports.analyse.matching import (
    Match,
    code_between,
    has_quartiles,
    name_of_test,
    quartile_spread,
)
from monte.reports.model import Report, Row, Time

_CODE = {"same": "", "differs": ", code differs", "unknown": ", code may differ"}


def time_cell(time: Time) -> str:
    _, size = time_unit(time.value)
    low, high = of_time(time).interval()
    return f"{seconds(time.value)} {span(low / size, high / size)}"


def row_time_cell(row: Row) -> str:
    """With an interval, or else the quartiles of the rounds, where there are any."""
    if not row.median:
        return seconds(0)
    if of_time(row.time).freedom:
        return time_cell(row.time)
    size = time_unit(row.time.value)[1] * row.info.games
    known = has_quartiles(row)
    return f"{seconds(row.time.value)} " + (
        span(row.stats["q1"] / size, row.stats["q3"] / size) if known else span(0, math.inf)
    )


def times(ratio: Estimate) -> str:
    return f"{number(ratio.value)}x {span(*ratio.interval())}"


def as_fast(gain: Estimate, than: str) -> str:
    return f"{number(gain.value)} times as fast as {than} {span(*gain.interval())}"


def change(time_ratio: Estimate, spread: tuple[float, float] | None = None) -> str:
    """A ratio of times as so many times slower or faster."""
    low, high = spread if spread and not time_ratio.freedom else time_ratio.interval()
    if number(math.exp(abs(time_ratio.log))) == "1.00":
        return f"1.00x {span(low, high)}"
    if time_ratio.log > 0:
        return f"{number(time_ratio.value)}x slower {span(low, high)}"
    return f"{number(1 / time_ratio.value)}x faster {span(1 / high, 1 / low if low else math.inf)}"


def code_note(first: Row, other: Row) -> str:
    return _CODE[code_between(first, other)]


def change_in(match: Match, index: int) -> str:
    ratio, base, other = match.time_ratio(index), match.rows[match.base], match.rows[index]
    if not (ratio and base and other):
        return ""
    return change(ratio, quartile_spread(other, base)) + code_note(base, other)


def row_names(comparison: Comparison) -> dict[str, str]:
    """What to call each match. A test's file is named only where it tells two tests apart."""
    plain = {}
    for match in comparison.matches:
        report = next(r for r, row in zip(comparison.reports, match.rows, strict=True) if row)
        plain[match.name] = row_name(report, match.row)
    uses = Counter(plain.values())
    return {key: name if uses[name] == 1 else key for key, name in plain.items()}


def row_name(report: Report, row: Row) -> str:
    group, info = report.workload.groups.get(row.group), row.info
    if not (group and info.backend):
        return name_of_test(row)
    if group.kind == "scaling":
        return f"{info.title}, {counted(info.games, report.workload.unit)} a call"
    if info.rival:
        work = "" if on_main_work(report, row) else f", {info.workload}"
        return f"{info.title}{work}, against {rival_name(row)}"
    return f"{info.title}, {group.short}" if group.short else info.title


def rival_name(row: Row) -> str:
    rival = row.info.rival
    return "" if not rival else rival.note if rival.backend == row.backend else rival.title


def on_main_work(report: Report, row: Row) -> bool:
    return all(x.info.workload == row.info.workload for x in report.group(report.main_group))


def time_a_unit(report: Report) -> str:
    return f"time {one(report.workload.unit)}"
