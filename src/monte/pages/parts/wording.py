"""Estimates and rows in words. No ratio is written without its uncertainty."""

import math
from collections import Counter
from collections.abc import Iterable

from monte.display.numbers import change_with_span, number, seconds, span, time_unit
from monte.display.text import as_label, counted, few
from monte.reports.analyse.changes import Change
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.node_ids import name_of_test
from monte.reports.analyse.ratios import Pair, ends
from monte.reports.model import Report, Row
from monte.stats.estimates import Estimate, Interval
from monte.stats.significance import Direction

Names = dict[str, str]  # what to call each match, by its own name


def label(report: Report) -> str:
    return as_label(report.label)


def labels(reports: Iterable[Report], most: int = 4) -> str:
    return few(map(label, reports), most)


def time_cell(row: Row) -> str:
    """With an interval, or else the quartiles of the rounds, where there are any."""
    if not row.took_time:
        return seconds(0)
    time = row.time.estimate()
    return time_with_doubt(time, None if time.has_interval else row.quartiles)


def time_with_doubt(time: Estimate, instead: Interval | None = None) -> str:
    low, high = instead or time.interval()
    unit = time_unit(time.value).size
    spread = span(low / unit, high / unit, mere_range=time.from_one_process)
    return f"{seconds(time.value)} {spread}"


def doubt(ratio: Estimate, pair: Pair | None = None, digits: int = 3) -> str:
    low, high = ends(ratio, pair)
    return span(low, high, digits, mere_range=ratio.from_one_process)


def times(ratio: Estimate, pair: Pair | None = None, digits: int = 3) -> str:
    figure = number(ratio.value, digits)
    return f"{figure}x {doubt(ratio, pair, digits)}"


def as_fast(gain: Estimate, than: str, pair: Pair | None = None) -> str:
    return f"{number(gain.value)} times as fast as {than} {doubt(gain, pair)}"


def factor(ratio: Estimate, verdict: Direction, pair: Pair | None = None) -> str:
    """A ratio of times as a factor of 1 or more: 5.53x faster (5.41-5.66).

    With no verdict it is only a measurement, and reads "as fast" or "as long". If it
    was tested, it is also marked as not significant.
    """
    words = "as long"
    if ratio.log < 0:
        words = "as fast"
        ratio = ratio.inverse
        pair = pair and Pair(pair.other, pair.base)
    if verdict is not Direction.UNCLEAR:
        words = verdict.value
    said = f"{number(ratio.value)}x {words} {doubt(ratio, pair)}"
    if verdict is Direction.UNCLEAR and not ratio.from_one_process:
        return f"{said} n.s."
    return said


def percent(ratio: Estimate, pair: Pair | None = None) -> str:
    """A change in time between two versions of some code: -1% (-7% to +10%)."""
    low, high = ends(ratio, pair)
    return change_with_span(ratio.value, low, high, ratio.from_one_process)


def in_a_sentence(change: Change) -> str:
    """The same. Past a factor of two, which percent hides, that factor follows."""
    words = percent(change.ratio, change.pair)
    if change.index in change.match.typical_ratios:
        words += " in total"
    multiple = math.exp(abs(change.ratio.log))
    if round(multiple, 1) < 2:
        return words
    as_what = "long" if change.ratio.log > 0 else "fast"
    return f"{words}, or {number(multiple)} times as {as_what}"


def row_names(comparison: Comparison) -> Names:
    """A test's file is named only where it tells two tests apart."""
    short = {}
    for match in comparison.matches:
        report = comparison.reports[match.rows.index(match.row)]
        short[match.name] = _row_name(report, match.row)
    uses = Counter(short.values())
    return {full: name if uses[name] == 1 else full for full, name in short.items()}


def _row_name(report: Report, row: Row) -> str:
    group = report.workload.groups.get(row.group)
    title = row.info.title
    if not group or not row.contender:
        return name_of_test(row)
    if group.kind == "scaling":
        size = counted(row.info.games, report.workload.unit)
        return f"{title} (batch of {size})"
    if group.kind == "single":
        return f"{title} (one call of play())"
    if row.info.rival:
        return f"{with_its_work(report, row)}, against {rival_name(row)}"
    if group.short:
        return f"{title} ({group.short})"
    return title


def rival_name(row: Row) -> str:
    rival = row.info.rival
    assert rival
    if rival.backend == row.contender:
        return rival.note
    return rival.title


def with_its_work(report: Report, row: Row) -> str:
    """A row's title, and its work unless that is the main one."""
    main_work = {main.info.workload for main in report.rows_in(report.main_group)}
    if main_work == {row.info.workload}:
        return row.info.title
    return f"{row.info.title}, {row.info.workload}"


def time_per_unit(report: Report) -> str:
    return f"time per {report.workload.unit}"
