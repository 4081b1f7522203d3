"""The answer of `monte compare`: which is faster, or whether anything got slower."""

from dataclasses import replace

from monte.display.content import Answer, Section, Tone
from monte.display.text import plural
from monte.pages import bench
from monte.pages.parts import (
    averages,
    background,
    evidence,
    explanation,
    machines,
    notes,
    side_by_side,
    standing,
)
from monte.pages.parts import changes as change_lines
from monte.pages.parts import gate as gate_words
from monte.pages.parts.wording import label, labels
from monte.reports.analyse import changes, ranking, setups, speedups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.drift import drifts
from monte.reports.analyse.gate import Gate
from monte.reports.analyse.overall import Lead
from monte.reports.analyse.standings import Standings, standings_of
from monte.reports.findings import Obstacle
from monte.reports.model import Report

MOST_IN_FULL = 12  # with more reports than this, each gets only its average


def answer(comparison: Comparison, gate: Gate | None) -> Answer:
    if comparison.later:
        return _of_the_gate(gate) if gate else _which_is_faster(comparison)
    return of_one_report(bench.answer(comparison), gate)


def of_one_report(alone: Answer, gate: Gate | None) -> Answer:
    """A gate has nothing to judge, and says so in place of the usual verdict."""
    if gate:
        return replace(alone, tone=Tone.UNSURE, sentences=gate_words.sentences(gate))
    return alone


def _of_the_gate(gate: Gate) -> Answer:
    comparison = gate.comparison
    reports = comparison.reports
    baseline = label(comparison.baseline)
    later = labels(comparison.later.values())
    shared = [
        each for index in comparison.later for each in changes.shared(comparison, index)
    ]
    lines = change_lines.lines_of(comparison, shared, gate)
    title = f"Change in time from {baseline} to {later}"
    chart = change_lines.chart(title, lines, comparison.limit)
    said = gate_words.sentences(gate)
    if all(obstacle.topic is not Obstacle.OTHER_STATE for obstacle in gate.obstacles):
        said += map(explanation.of_drift, drifts(reports))
    return Answer(
        title=f"Is anything slower in {later} than in {baseline}?",
        tone=gate_words.TONES[gate.status],
        sentences=said + machines.what_differs(reports),
        warnings=notes.warnings_about(comparison),
        brief=[Section(title, [change_lines.table(lines)])],
        lead=[Section("", [background.kinds_of_work(comparison.baseline)], chart)],
        parts=_parts(comparison, gate),
        key=notes.brackets(reports),
    )


def _which_is_faster(comparison: Comparison) -> Answer:
    reports = comparison.reports
    key = [notes.brackets(reports)]
    standings = standings_of(comparison)
    if standings:
        key.append(notes.significance(reports))
        tone, said = _verdict(standings)
        brief, lead = _figures(standings)
    else:
        tone = Tone.UNSURE
        said = [f"No answer: no benchmark can be compared across {labels(reports)}."]
        differences = _differences(reports, setups.differences(reports))
        brief = [*side_by_side.every_time(comparison)[:2], differences]
        lead = [Section("", [], side_by_side.chart(comparison)), differences]

    failures = notes.failures(reports)
    return Answer(
        title=explanation.question(reports),
        tone=Tone.BAD if failures else tone,
        sentences=failures + said,
        warnings=notes.warnings_about(comparison),
        brief=[*brief, Section("", background.not_compared_in_brief(comparison))],
        lead=lead,
        parts=_parts(comparison, gate=None),
        key=" ".join(filter(None, key)),
    )


def _verdict(standings: Standings) -> tuple[Tone, list[str]]:
    """Which is faster and by how much, where it loses, and the likely cause."""
    headline, details = standing.sentences(standings)
    why = [explanation.likely_cause(standings), explanation.about_the_code(standings)]
    drifted = drifts(standings.comparison.reports)

    # A headline covers every report, so a drift leads only if one machine made all.
    if [drift.reports for drift in drifted] == [len(standings.reports)]:
        [drift] = drifted
        paragraphs = [
            [explanation.of_drift(drift)],
            [explanation.evidence_of_drift(drift), explanation.DRIFT_REMEDY],
            [headline, details],
            why,
        ]
    else:
        paragraphs = [
            [headline],
            [details],
            [*why, *map(explanation.of_drift, drifted)],
        ]
    said = [" ".join(filter(None, each)) for each in paragraphs if any(each)]

    has_a_winner = set(standings.leads.values()) == {Lead.SIGNIFICANT}
    is_in_doubt = drifted or explanation.mixes_machine_and_code(standings)
    return Tone.PLAIN if has_a_winner and not is_in_doubt else Tone.UNSURE, said


def _figures(standings: Standings) -> tuple[list[Section], list[Section]]:
    """What a terminal shows, and what a page opens with."""
    comparison = standings.comparison
    differing = setups.differences(comparison.reports)
    kinds_of_work = [background.kinds_of_work(comparison.baseline)]
    if len(comparison.reports) == 2:
        in_the_answer = explanation.fact_to_blame(standings)
        others = [fact for fact in differing if fact != in_the_answer]
        differences = _differences(comparison.reports, others)
        chart = Section("", kinds_of_work, side_by_side.chart(comparison))
        return [side_by_side.main_times(standings), differences], [chart, differences]

    differences = _differences(standings.reports, differing)
    chart = Section("", kinds_of_work, averages.chart(standings))
    if len(comparison.reports) > machines.MOST_COLUMNS:
        return [averages.section(standings)], [chart, differences]
    times = side_by_side.main_times(standings)
    return [times, differences], [chart, times, differences]


def _differences(reports: list[Report], facts: list[str]) -> Section:
    return Section("", [machines.table_of(reports, facts)])


def _parts(comparison: Comparison, gate: Gate | None) -> dict[str, list[Section]]:
    reports = comparison.reports
    return {
        "Every change, with its times": _of_each_report(comparison, gate),
        "Does the order change?": _order(comparison),
        "What is missing": [
            Section("What is missing", background.not_compared(comparison))
        ],
        evidence.TITLE: evidence.of_several(reports),
        "What was measured, and where": [
            background.what_was_measured(reports),
            machines.of_several(reports),
        ],
    }


def _of_each_report(comparison: Comparison, gate: Gate | None) -> list[Section]:
    if len(comparison.reports) > MOST_IN_FULL:
        return _only_the_averages(comparison)
    if not gate:
        return side_by_side.every_time(comparison)
    baseline = label(comparison.baseline)
    sections = []
    for index, report in comparison.later.items():
        every = changes.every_change(comparison, index)
        lines = change_lines.lines_of(comparison, every, gate)
        title = f"Time in {label(report)}, against the baseline, {baseline}"
        sections.append(Section(title, [change_lines.table(lines, with_times=True)]))
    return sections


def _only_the_averages(comparison: Comparison) -> list[Section]:
    note = f"For every change, use --csv, or compare at most {MOST_IN_FULL} reports."
    standings = standings_of(comparison)
    table = [averages.section(standings)] if standings else []
    return [*table, Section("", [note])]


def _order(comparison: Comparison) -> list[Section]:
    """Whether the contenders keep their order from one report to the next."""
    reports = comparison.reports
    rankings = ranking.of_the_same_work(reports, comparison.baseline.main_group)
    contests = [each for each in rankings.values() if len(each.rows) > 1]
    if len(contests) < 2 or not all(map(speedups.can_be_ranked, reports)):
        return []
    said = [_swap(comparison, swap) for swap in ranking.swaps(reports)]
    nouns = plural(comparison.baseline.workload.noun)
    said = said or [f"No two {nouns} change places significantly."]
    return [Section("Does the order change?", said)]


def _swap(comparison: Comparison, swap: ranking.Swap) -> str:
    reports = comparison.reports
    ahead = labels(reports[index] for index in swap.ahead)
    behind = labels(reports[index] for index in swap.behind)
    sentence = (
        f"{swap.first} is faster than {swap.second} in {ahead}, but slower in {behind}."
    )
    work = reports[swap.ahead[0]].workload.groups[swap.group].short
    return f"For {work}, {sentence}" if work else sentence
