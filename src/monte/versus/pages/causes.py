"""Where the time went, in the benchmarks that `monte versus` found slower."""

import math

from monte.display.content import Block, Section, Table
from monte.display.numbers import number, seconds
from monte.display.text import as_code
from monte.pages.parts.wording import row_names
from monte.reports.analyse.comparison import Comparison
from monte.schema import Caller, Cause, Slowdown

MOST = 0.5  # of the growth
MOST_TABLES = 10


def sentence(slowdown: Slowdown) -> str:
    caller = slowdown.caller
    if caller is None:
        return _where(slowdown)
    source = f"{as_code(caller.function)} ({_place(caller)})"
    if slowdown.causes and slowdown.causes[0].share > MOST:
        return f"{_where(slowdown)} The extra calls come from {source}."
    return f"Most of it is in several functions, whose extra calls come from {source}."


def _where(slowdown: Slowdown) -> str:
    if slowdown.elsewhere > MOST:
        return (
            "The profile names no culprit: most of it is inside compiled code, a "
            "library or another process, or comes from other data."
        )
    if not slowdown.causes:
        return "The profile does not show where."
    first = slowdown.causes[0]
    if first.share <= MOST:
        return "The profile names no one culprit: it is spread over several functions."
    culprit = f"{as_code(first.function)} ({_place(first)})"
    return f"Most of it is in {culprit}, which {_how(first)}."


def sections(comparison: Comparison) -> list[Section]:
    profiled = {
        match: slowdown
        for match in comparison.matches
        if (slowdown := comparison.slowdown_in(match))
    }
    slowest_first = sorted(profiled, key=lambda match: -match.ratios[1].log)
    names = row_names(comparison)
    found = []
    for match in slowest_first[:MOST_TABLES]:
        slowdown = profiled[match]
        table = Table.of_rows(list(map(_line, slowdown.causes)), text_columns=2)
        blocks: list[Block] = [sentence(slowdown), table]
        found.append(Section(f"Why {names[match.name]} is slower", blocks))
    return found


def _how(cause: Cause) -> str:
    calls_before, calls_after = cause.calls
    seconds_before, seconds_after = cause.seconds
    if not calls_before or not seconds_before:
        return "was not called before"
    as_long = f"takes {_times(seconds_after / seconds_before)} as long"
    if math.isclose(calls_before, calls_after, rel_tol=0.01):
        return f"is called as often and {as_long}"
    return (
        f"is called {_times(calls_after / calls_before)} as often and {as_long} in all"
    )


def _times(factor: float) -> str:
    digits = 3 if 0.9 < factor < 1.5 else 2
    return f"{number(factor, digits).removesuffix('.0')} times"


def _place(cause: Cause | Caller) -> str:
    return f"{cause.file}:{cause.line}"


def _line(cause: Cause) -> dict[str, str]:
    calls = [f"{round(count, 2):,.10g}" for count in cause.calls]
    times = [seconds(time) if time else "0" for time in cause.seconds]
    return {
        "function": cause.function,
        "where": _place(cause),
        "share of the growth": f"{cause.share:.0%}",
        "calls": " to ".join(calls),
        "profiled time": " to ".join(times),
    }
