"""The answer of `monte race`: whether the functions agree, and which to keep."""

from dataclasses import replace
from operator import attrgetter

from monte.display.content import Answer, Section, Tone
from monte.pages.parts import (
    background,
    evidence,
    fastest,
    machines,
    notes,
    other_timings,
    startup,
    times,
)
from monte.pages.parts.times import Listing
from monte.pages.parts.wording import time_per_unit
from monte.racing.checking.verdicts import CheckVerdict
from monte.racing.outcome import Outcome
from monte.racing.pages import adoption, agreement, decisions
from monte.reports.analyse.comparison import Comparison
from monte.reports.model import Report


def answer(outcome: Outcome) -> Answer:
    # The check's table tells of any failures.
    report = outcome.report
    report = replace(report, header=replace(report.header, failures={}))
    checks = agreement.sections(outcome)
    decisive = decisions.sections(outcome)
    timings = _of_each_group(report)
    pictures = [Section("", [], check.picture) for check in outcome.checks]
    chart = None if decisive else times.chart_of_contenders(report)

    advice = adoption.sentences(outcome)
    findings = agreement.sentences(outcome)
    return Answer(
        title=f"Race: {outcome.workload.title}",
        tone=_tone(outcome, has_advice=bool(advice)),
        sentences=advice + findings + _speeds(outcome, has_advice=bool(advice)),
        warnings=notes.warnings_about(Comparison([report])) if report.rows else [],
        brief=checks + (decisive or timings),
        lead=[*pictures, *decisive, Section("", [], chart), *checks],
        parts={"Every time": timings} | _further(report) if report.rows else {},
        key=notes.brackets([report]) if report.rows else "",
        fits_a_screen=False,
    )


def of_a_report(comparison: Comparison) -> Answer:
    """A saved race, which no longer has the check's own numbers."""
    report = comparison.baseline
    failures = notes.failures([report])
    timings = _of_each_group(report)
    speeds = [*fastest.sentences(report), evidence.sentence(report)]
    return Answer(
        title=f"Race: {report.workload.title}",
        tone=Tone.BAD if failures else Tone.PLAIN,
        sentences=failures + (speeds if report.rows else ["Nothing was timed."]),
        warnings=notes.warnings_about(comparison),
        brief=timings[:1] or other_timings.sections(report)[:1],
        lead=[Section("", [], times.chart_of_contenders(report))],
        parts={
            "Every time": timings,
            evidence.TITLE: [evidence.of_one(report, attrgetter("games_before"))],
        }
        | _further(report),
        key=notes.brackets([report]),
    )


def _speeds(outcome: Outcome, has_advice: bool) -> list[str]:
    """What the advice, if there is any, has left unsaid about speed."""
    details = decisions.sentences(outcome)
    if outcome.points:
        return details
    if outcome.terms.estimators:
        return details if has_advice else decisions.most_efficient(outcome) + details
    if has_advice:
        return startup.advice(outcome.report)
    return fastest.sentences(outcome.report)


def _tone(outcome: Outcome, has_advice: bool) -> Tone:
    if not has_advice and not all(check.may_be_right for check in outcome.checks):
        return Tone.BAD
    if all(check.verdict is CheckVerdict.AGREES for check in outcome.checks):
        return Tone.GOOD
    return Tone.UNSURE


def _of_each_group(report: Report) -> list[Section]:
    sections: list[Section] = []
    for name, group in report.groups("throughput").items():
        listing = Listing(report, name)
        table = listing.table(
            Listing.time, Listing.speedup, Listing.rank, Listing.batch_size
        )
        how_to_read = (
            f"The {time_per_unit(report)} is the mean over many calls with fresh "
            f"seeds, at the n shown. {listing.about_ties}"
        )
        if table:
            sections.append(
                Section(group.title, [table, "" if sections else how_to_read])
            )
    return sections


def _further(report: Report) -> dict[str, list[Section]]:
    return {
        "Counting start-up": startup.which_to_pick(report),
        "Further measurements": other_timings.sections(report),
        "What was measured, and where": [
            background.what_was_measured([report]),
            machines.of_one(report),
        ],
    }
