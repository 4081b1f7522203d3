"""One report of any project's tests, as from `monte bench --suite`."""

from monte.display.content import Answer, Section, Tone
from monte.display.numbers import seconds
from monte.display.text import counted
from monte.pages.parts import background, machines, notes, times
from monte.pages.parts.wording import label, time_cell
from monte.reports.analyse.comparison import Comparison
from monte.reports.model import Report

MOST_TABLES = 3  # on one screen


def answer(comparison: Comparison) -> Answer:
    report = comparison.baseline
    failures = notes.failures([report])
    tables = times.of_any_tests(report.rows)
    brief = tables
    if len(tables) > MOST_TABLES:
        brief = [Section("Benchmarks", [times.table_of(times.by_name(report.rows))])]
    chart = times.chart("Time of one call", times.by_name(report.rows))
    byline = times.byline(report, counted(len(report.rows), "benchmark"))
    return Answer(
        title=f"Benchmarks: {label(report)}" if report.path else "Benchmarks",
        tone=Tone.BAD if failures else Tone.PLAIN,
        sentences=failures + _what_it_holds(report),
        byline=byline,
        warnings=notes.warnings_about(comparison),
        brief=[*brief, Section("", [byline])] if report.rows else [],
        lead=[Section("", [], chart)],
        parts={
            "Every time": tables,
            "What was measured, and where": [
                background.what_was_measured([report]),
                machines.of_one(report),
            ],
        },
        key=notes.brackets([report]),
    )


def _what_it_holds(report: Report) -> list[str]:
    rows = list(times.by_name(report.rows).items())
    if not rows:
        return ["No benchmark was timed."]
    if len(rows) == 1:
        [(name, row)] = rows
        return [f"{name} takes {time_cell(row)} a call."]
    (quickest, least), *_, (slowest, most) = rows
    benchmarks = counted(len(rows), "benchmark")
    return [
        f"{benchmarks} take from {seconds(least.time.value)} to "
        f"{seconds(most.time.value)} a call.",
        f"The fastest is {quickest}, and the slowest is {slowest}.",
    ]
