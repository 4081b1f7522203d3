"""Estimates and rows in words. No ratio is written without its uncertainty."""

from collections import Counter

from monte.display.numbers import number, seconds, span, time_unit
from monte.display.text import counted
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Code, Match, code_in, name_of_test
from monte.reports.analyse.ratios import LEAST_CHANGE, Pair, ends, is_clear
from monte.reports.model import Report, Row
from monte.stats.estimates import Estimate, Interval

Names = dict[str, str]  # what to call each match, by its own name

CODE_NOTES = {
    Code.SAME: "",
    Code.DIFFERS: ", code differs",
    Code.UNKNOWN: ", code may differ",
}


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
    factor = number(gain.value)
    return f"{factor} times as fast as {than} {doubt(gain, pair)}"


def change(ratio: Estimate, pair: Pair | None = None) -> str:
    """A ratio of times as so many times slower or faster."""
    if abs(ratio.log) <= LEAST_CHANGE:
        return f"about equal {doubt(ratio, pair)}"
    direction = "slower"
    if ratio.log < 0:
        direction = "faster"
        ratio = ratio.inverse
        pair = pair and pair.swapped
    factor = number(ratio.value)
    words = f"{factor}x {direction} {doubt(ratio, pair)}"
    if is_clear(ratio, pair):
        return words
    return f"maybe {words}"


def change_in(match: Match, index: int) -> str:
    """For a table's cell. It is "" for the base, or where there is no ratio."""
    if index == match.base or index not in match.ratios:
        return ""
    pair = match.pair(index)
    words = change(match.ratios[index], pair)
    words += total_note(match, index)
    words += CODE_NOTES[code_in(pair)]
    return words


def total_note(match: Match, index: int) -> str:
    if index in match.typical_ratios:
        return " in total"
    return ""


def row_names(comparison: Comparison) -> Names:
    """A test's file is named only where it tells two tests apart."""
    short = {}
    for match in comparison.matches:
        report = comparison.reports[match.rows.index(match.row)]
        short[match.name] = _row_name(report, match.row)
    uses = Counter(short.values())
    names = {}
    for full, name in short.items():
        names[full] = name if uses[name] == 1 else full
    return names


def _row_name(report: Report, row: Row) -> str:
    group = report.workload.groups.get(row.group)
    title = row.info.title
    if not group or not row.contender:
        return name_of_test(row)
    if group.kind == "scaling":
        size = counted(row.info.games, report.workload.unit)
        return f"{title} ({size} a call)"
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


def verb(count: int, singular: str, plural: str) -> str:
    if count == 1:
        return singular
    return plural
