"""Which report is faster than which, by how much, and on what."""

from typing import NamedTuple

from monte.display.content import Marked, Tone
from monte.display.numbers import number
from monte.display.text import counted, few, listed
from monte.pages.parts import changes as change_lines
from monte.pages.parts import machines
from monte.pages.parts.changes import Line
from monte.pages.parts.wording import (
    as_fast,
    in_a_sentence,
    label,
    labels,
    percent,
    row_names,
)
from monte.reports.analyse import changes
from monte.reports.analyse.changes import Change
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Code
from monte.reports.analyse.overall import Lead, average, lead_in, middle
from monte.reports.model import NOT_RECORDED
from monte.stats.estimates import Estimate
from monte.stats.significance import direction

SINGLE_RUNS = "Single runs cannot show how much of that is noise."


class Standing(NamedTuple):
    tone: Tone
    sentences: list[str]  # the first is the verdict


def of_two(comparison: Comparison) -> Standing:
    baseline, other = map(label, comparison.reports)
    if not changes.shared(comparison, 1):
        verdict = f"No answer: nothing in {other} can be compared with {baseline}."
        return Standing(Tone.UNSURE, [verdict])
    same = changes.of_the_same_code(comparison, 1)
    if not same:
        return Standing(Tone.UNSURE, _not_ranked(comparison, [1]))

    ratio = average(same)
    is_sure = ratio.has_interval and not ratio.from_one_process
    lead = lead_in(same)
    if lead is Lead.MIXED:
        said = _mixed(comparison, same)
    else:
        said = [_on_average(comparison, ratio, lead), _the_average(other, same)]
    if not is_sure:
        said[1] += f" {SINGLE_RUNS}"
    said += _largest_changes(comparison, same) + _other_code(comparison)
    has_a_winner = is_sure and lead is Lead.CLEAR
    return Standing(Tone.PLAIN if has_a_winner else Tone.UNSURE, said)


def _on_average(comparison: Comparison, ratio: Estimate, lead: Lead) -> str:
    faster, slower = map(label, comparison.reports)
    if lead is Lead.WITHIN_NOISE:
        return f"Neither is clearly faster: {faster} or {slower}."
    if ratio.log < 0:
        faster, slower, ratio = slower, faster, ratio.inverse
    if ratio.has_interval:
        return f"{faster} is {as_fast(ratio, slower)}."
    factor = number(ratio.value)
    return f"In these single runs, {faster} is {factor} times as fast as {slower}."


def _the_average(other: str, same: list[Change]) -> str:
    if len(same) == 1:
        change = percent(same[0].ratio, same[0].pair)
        return (
            f"In their one shared benchmark, the time in {other} differs by {change}."
        )
    return (
        f"On average over {len(same):,} benchmarks, the time in {other} differs by "
        f"{percent(average(same))}. It is {_counts(same)}."
    )


def _counts(same: list[Change]) -> str:
    """Such as "slower on 7 of 8 benchmarks, and faster on 1"."""
    counts = {"slower": len(changes.losses(same)), "faster": len(changes.gains(same))}
    more, fewer = sorted(counts, key=counts.__getitem__, reverse=True)
    if not counts[more]:
        return "not clearly different on any one of them"
    said = f"{more} on {counts[more]:,} of {counted(len(same), 'benchmark')}"
    return f"{said}, and {fewer} on {counts[fewer]:,}" if counts[fewer] else said


def _mixed(comparison: Comparison, same: list[Change]) -> list[str]:
    baseline, other = map(label, comparison.reports)
    by_direction = {"slower": changes.losses(same), "faster": changes.gains(same)}
    details = []
    for word, alike in by_direction.items():
        if len(alike) > 1:
            median = middle(alike)
            change = percent(median.ratio, median.pair)
            details.append(f"The median of the {len(alike):,} {word} ones is {change}.")
    details.append("No overall figure is given, as a few benchmarks would carry it.")
    return [f"Against {baseline}, {other} is {_counts(same)}.", " ".join(details)]


def _largest_changes(comparison: Comparison, same: list[Change]) -> list[str]:
    if len(same) < 2:  # the average has said it
        return []
    names = row_names(comparison)
    said = []
    for word, those in (("loss", changes.losses), ("gain", changes.gains)):
        if those(same):
            largest = those(same)[0]
            name = names[largest.match.name]
            said.append(f"The largest {word} is in {name}: {in_a_sentence(largest)}.")
    return [" ".join(said)] if said else []


def _other_code(comparison: Comparison) -> list[str]:
    main = [
        change
        for index in comparison.later
        for change in changes.main_changes(comparison, index)
        if change.code is not Code.SAME
    ]
    if not main:
        return []
    names = {change.match.row.contender for change in main}
    whose = few(sorted(names, key=comparison.baseline.place))
    is_known = all(change.code is Code.DIFFERS for change in main)
    differs = "differs" if is_known else "may differ between these releases"
    return [f"The code of {whose} {differs}, so it is left out of any average."]


def _not_ranked(comparison: Comparison, indices: list[int]) -> list[str]:
    baseline = comparison.baseline
    others = [comparison.reports[index] for index in indices]
    shares_tests = any(changes.shared(comparison, index) for index in indices)
    shares_code = any(changes.of_the_same_code(comparison, index) for index in indices)
    lacking = "no benchmark is in them all"
    if shares_tests and not shares_code:
        lacking = "they share no code that is known to be the same"
    said = [f"{labels(others)} cannot be ranked against {label(baseline)}: {lacking}."]
    reports = [baseline, *others]
    releases = [report.header.version or NOT_RECORDED for report in reports]
    if len(set(releases)) > 1:
        said.append(f"The release of monte is {machines.whose(reports, releases)}.")
    return said + [wins for index in indices[:2] if (wins := _wins(comparison, index))]


def _wins(comparison: Comparison, index: int) -> str:
    """Who wins at what, though the machine may not be the cause."""
    lines = by_contender(comparison, index)
    pair = [label(comparison.reports[each]) for each in (index, 0)]
    said = []
    for winner, tone in zip(pair, (Tone.GOOD, Tone.BAD), strict=True):
        if won := [line.name for line in lines if line.verdict.tone is tone]:
            said.append(f"{winner} wins at {few(won, 8)}")
    if not said:
        return ""
    between = f"Between {listed(pair)}, " if len(comparison.later) > 1 else ""
    return f"{between}{'; '.join(said)}."


def by_contender(comparison: Comparison, index: int) -> list[Line]:
    """Each one's average over the main benchmarks."""
    lines = []
    for name, its in changes.by_contender(comparison, index).items():
        ratio = average(its)
        note = change_lines.about_the_code(its[0])
        lines.append(Line(name, ratio, change_lines.MARKED[direction(ratio)], note))
    return change_lines.worst_first(lines)


def by_report(comparison: Comparison) -> list[Line]:
    lines = []
    for index, same in changes.common_ground(comparison).items():
        name = label(comparison.reports[index])
        lines.append(_line_of_a_report(name, same))
    return change_lines.worst_first(lines)


def _line_of_a_report(name: str, same: list[Change]) -> Line:
    lead = lead_in(same)
    if lead is Lead.MIXED:
        median = middle(same)
        mixed = Marked("mixed", Tone.UNSURE)
        return Line(name, median.ratio, mixed, "median shown", median.pair)
    ratio = average(same)
    if lead is Lead.WITHIN_NOISE:
        return Line(name, ratio, Marked("", Tone.PLAIN))
    return Line(name, ratio, change_lines.MARKED[direction(ratio)])


def of_several(comparison: Comparison) -> Standing:
    ground = changes.common_ground(comparison)
    unranked = [index for index in comparison.later if index not in ground]
    said = _not_ranked(comparison, unranked) if unranked else []
    if not ground:
        return Standing(Tone.UNSURE, said)
    best = _the_fastest(comparison, ground)
    return Standing(best.tone, best.sentences + (said or _other_code(comparison)))


def _the_fastest(comparison: Comparison, ground: dict[int, list[Change]]) -> Standing:
    """Each other report is set against the one with the least average time."""
    matches = [change.match for change in next(iter(ground.values()))]
    logs = {0: 0.0} | {index: average(its).log for index, its in ground.items()}
    best, *others = sorted(logs, key=logs.__getitem__)
    behind = {
        index: [changes.between(match, best, index) for match in matches]
        for index in others
    }
    leads = {index: lead_in(its, among=len(others)) for index, its in behind.items()}
    winner = label(comparison.reports[best])
    over = f"on average over {counted(len(matches), 'benchmark')}"
    if doubts := _doubts(comparison, leads):
        said = [
            f"None of the {len(logs)} reports is clearly the fastest.",
            " ".join([f"{winner} takes the least time {over}.", *doubts]),
        ]
        return Standing(Tone.UNSURE, said)
    second = label(comparison.reports[others[0]])
    lead = average(behind[others[0]])
    said = [
        f"{winner} is the fastest of {len(logs)} reports.",
        f"It is {as_fast(lead, f'the next, {second}')}, {over}.",
    ]
    if lead.has_interval and not lead.from_one_process:
        return Standing(Tone.PLAIN, said)
    return Standing(Tone.UNSURE, [*said, SINGLE_RUNS])


def _doubts(comparison: Comparison, leads: dict[int, Lead]) -> list[str]:
    """About the best report's lead over each of the others."""
    reasons = {
        Lead.WITHIN_NOISE: "is within the noise",
        Lead.MIXED: "shows in no more than half of them",
    }
    doubts = []
    for kind, reason in reasons.items():
        rivals = [comparison.reports[index] for index in leads if leads[index] is kind]
        if rivals:
            doubts.append(f"Its lead over {labels(rivals)} {reason}.")
    return doubts
