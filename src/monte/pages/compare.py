"""The answer of `monte compare`: which is faster, or whether anything got slower."""

from dataclasses import replace

from monte.display.content import Answer, Section, Tone
from monte.display.text import few, plural
from monte.pages import bench, race, versus
from monte.pages.parts import background, evidence, machines, notes, standing
from monte.pages.parts import changes as change_lines
from monte.pages.parts import gate as gate_words
from monte.pages.parts.wording import label, labels
from monte.reports.analyse import changes, ranking, setups, speedups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate

MOST_IN_FULL = 12  # with more reports than this, each gets only its average


def answer(comparison: Comparison, gate: Gate | None) -> Answer:
    """Saved reports read as they did from the command that made them."""
    if comparison.paired:
        return versus.answer(comparison, gate)
    if comparison.later:
        return _of_the_gate(gate) if gate else _which_is_faster(comparison)
    is_race = comparison.baseline.workload.command == "race"
    alone = race.of_a_report(comparison) if is_race else bench.answer(comparison)
    if gate:
        return replace(alone, tone=Tone.UNSURE, sentences=gate_words.sentences(gate))
    return alone


def _of_the_gate(gate: Gate) -> Answer:
    comparison = gate.comparison
    shared = [
        each for index in comparison.later for each in changes.shared(comparison, index)
    ]
    lines = change_lines.lines_of(comparison, shared, gate)
    title = f"Change in time from the baseline, {label(comparison.baseline)}"
    chart = change_lines.chart(title, lines, comparison.limit)
    said = gate_words.sentences(gate)
    if setups.causes(comparison.reports):
        said += machines.what_differs(comparison.reports)
    return Answer(
        title="Is anything slower?",
        tone=gate_words.TONES[gate.status],
        sentences=said,
        warnings=notes.warnings_about(comparison),
        brief=[Section(title, [change_lines.table(lines)])],
        lead=[Section("", [background.kinds_of_work(comparison.baseline)], chart)],
        parts=_parts(comparison, _of_each_report(comparison, gate)),
        key=notes.brackets(comparison.reports),
    )


def _which_is_faster(comparison: Comparison) -> Answer:
    reports = comparison.reports
    baseline = label(comparison.baseline)
    every = [
        each
        for index in comparison.later
        for each in changes.every_change(comparison, index)
    ]
    lines = change_lines.lines_of(comparison, every)
    title = f"Change in time from the baseline, {baseline}"
    if any(change.match.base for change in every):
        title = "Change in time, from the first report that has each benchmark"
    brief = [Section(title, [change_lines.table(lines)])]
    if len(reports) == 2:
        tone, said = standing.of_two(comparison)
        title = f"Change in time from {baseline} to {label(reports[1])}"
        chart = change_lines.chart(title, lines)
        brief = _by_contender(comparison) or [replace(brief[0], title=title)]
    else:
        tone, said = standing.of_several(comparison)
        averages = standing.by_report(comparison)
        of_averages = f"Average change in time from the baseline, {baseline}"
        chart = change_lines.chart(of_averages, averages) or change_lines.chart(
            title, lines
        )
        if averages:
            brief = [Section(of_averages, [change_lines.table(averages, "report")])]

    lacking = background.not_compared(comparison, most_names=2)[:2]
    failures = notes.failures(reports)
    has_other_cpus = "CPU" in setups.causes(reports)
    return Answer(
        title="Which machine is faster?" if has_other_cpus else "Which is faster?",
        tone=Tone.BAD if failures else tone,
        sentences=failures + said + machines.what_differs(reports),
        warnings=notes.warnings_about(comparison),
        brief=[*brief, Section("", lacking)],
        lead=[Section("", [background.kinds_of_work(comparison.baseline)], chart)],
        parts=_parts(comparison, _of_each_report(comparison, gate=None)),
        key=notes.brackets(reports),
    )


def _parts(
    comparison: Comparison, each_report: list[Section]
) -> dict[str, list[Section]]:
    reports = comparison.reports
    return {
        "Every change, with its times": _by_contender(comparison) + each_report,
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
    baseline = label(comparison.baseline)
    if len(comparison.reports) > MOST_IN_FULL:
        averages = change_lines.table(standing.by_report(comparison), "report")
        note = (
            f"For every change, use --csv, or compare at most {MOST_IN_FULL} reports."
        )
        return [Section(f"Average change in time from {baseline}", [averages, note])]
    sections = []
    for index, report in comparison.later.items():
        lines = change_lines.lines_of(
            comparison, changes.every_change(comparison, index), gate
        )
        title = f"Time in {label(report)}, against the baseline, {baseline}"
        sections.append(Section(title, [change_lines.table(lines, with_times=True)]))
    return sections


def _by_contender(comparison: Comparison) -> list[Section]:
    """For two reports of several kinds of work."""
    baseline = comparison.baseline
    groups = baseline.groups("throughput")
    works = [group.short for name, group in groups.items() if baseline.rows_in(name)]
    if len(comparison.later) > 1 or len(works) < 2:
        return []
    lines = standing.by_contender(comparison, 1)
    if not lines:
        return []
    table = change_lines.table(lines, baseline.workload.noun)
    title = f"Change from {label(baseline)} to {label(comparison.reports[1])}"
    return [Section(title, [table, f"Each is the average over {few(works)}."])]


def _order(comparison: Comparison) -> list[Section]:
    """Whether the contenders keep their order from one report to the next."""
    reports = comparison.reports
    rankings = ranking.of_the_same_work(reports, comparison.baseline.main_group)
    contests = [each for each in rankings.values() if len(each.rows) > 1]
    if len(contests) < 2 or not all(map(speedups.can_be_ranked, reports)):
        return []
    said = [_swap(comparison, swap) for swap in ranking.swaps(reports)]
    nouns = plural(comparison.baseline.workload.noun)
    said = said or [f"No two {nouns} change places by more than the noise."]
    if single := [report for report in reports if report.processes == 1]:
        said.append(f"A single run ({labels(single)}) cannot show all of its noise.")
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
