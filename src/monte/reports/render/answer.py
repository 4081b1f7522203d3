"""The answer, in sentences for someone who has read no manual."""

from monte.display.numbers import number, seconds, span
from monte.display.text import capitalised, counted, few, listed, one, plural
from monte.reports.analyse import speedups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate
from monte.reports.analyse.matching import code_between
from monte.reports.analyse.ratios import mean_ratio
from monte.reports.model import Report
from monte.reports.render import gate_text, machines
from monte.reports.render.notes import FAILED, more_processes
from monte.reports.render.wording import as_fast, change, change_in, row_names, times
from monte.stats.estimates import Estimate

IN_FULL = 12  # with more reports than this, each gets one line of a table

_STEPS = {
    "unchanged": "Leaving the Python loop unchanged gives a speed-up of",
    "ported": "Porting the loop to each tool gives a speed-up of",
    "tuned": "Tuning it, with an algorithm that suits the tool, gives",
}


def sentences(comparison: Comparison, gate: Gate | None) -> list[str]:
    """Bad news comes first."""
    reports = comparison.reports
    found = (gate_text.outcome(comparison, gate) if gate else []) + _failures(reports)
    if len(reports) > 1:
        return found + _several(comparison)
    return found + (_ours(reports[0]) if comparison.one_workload else _another_projects(comparison))


def background(comparison: Comparison) -> list[str]:
    """What was measured, when, and what the brackets mean."""
    reports = comparison.reports
    abouts = {report.workload.title: report.workload.about for report in reversed(reports)}
    found = [*filter(None, reversed(abouts.values()))]
    widened = (
        " The gate widens a row's, to allow for all the rows and for the machine."
        * comparison.gated
    )
    dates = sorted({report.date for report in reports if report.date})
    when = (
        f"on {dates[0]}" if len(dates) == 1 else f"from {dates[0]} to {dates[-1]}" if dates else ""
    )
    return [*found[:3], f"Measured {when}. " * bool(when) + _brackets(reports) + widened]


def _brackets(reports: list[Report]) -> str:
    single = [report for report in reports if report.processes < 2]
    median = "Times are medians. " * any(not report.ours for report in single)
    if not single:
        counts = few([str(x) for x in sorted({report.processes for report in reports})])
        return f"{median}Brackets hold 95% intervals from {counts} processes."
    which = f" For {few([report.label for report in single])}," * (len(single) < len(reports))
    if all(report.ours for report in single):
        meaning = "the spread within one process, which understates the real uncertainty"
    else:
        meaning = (
            "the spread between the quartiles of one run, which cannot tell a change from noise"
        )
    lead = f"Brackets hold 95% intervals.{which} they hold only" if which else "Brackets hold"
    return f"{median}{lead} {meaning}. For 95% intervals, {more_processes(single)}."


def _failures(reports: list[Report]) -> list[str]:
    found = []
    for report in reports:
        if failures := [f"{name} {FAILED[x.kind]}" for name, x in report.header.failures.items()]:
            where = f" in {report.label}" * (len(reports) > 1)
            so = "it has" if len(failures) == 1 else "they have"
            found.append(f"FAILED: {listed(failures)}{where}, so {so} no timings.")
    return found


def _ours(report: Report) -> list[str]:
    work, rows, found = report.workload, report.by_backend(report.main_group), []
    gains = speedups.speedups_in(report, report.main_group)
    if rows:
        best = speedups.tiers(rows)[0] if report.processes > 1 else speedups.tiers(rows)[0][:1]
        top, cost = best[0], f"{seconds(rows[best[0]].time.value)} {one(work.unit)}"
        if len(rows) == 1:
            lead = f"On {report.label}, {top} takes {cost}"
        elif len(best) == 1:
            lead = f"On {report.label}, {top} is fastest: it takes {cost}"
        else:
            lead = f"On {report.label}, {listed(best)} are fastest, and too close to tell apart: "
            lead += f"{top} takes {cost}"
        found.append(lead + (f", {as_fast(gains[top], work.reference)}." if top in gains else "."))
    steps = speedups.by_effort(report)
    found += [
        f"{_STEPS[step]} {listed([f'{times(gain)} with {tool}' for tool, gain in tools.items()])}."
        for step, tools in steps.items()
    ]
    others = [x for x in gains if not report.contender(x).step and x != speedups.tiers(rows)[0][0]]
    if others:
        found.append("; ".join(f"{x} is {as_fast(gains[x], work.reference)}" for x in others) + ".")
    return [*found, _verified(report)]


def _verified(report: Report) -> str:
    work, everyone = report.workload, {row.backend for row in report.rows}
    main = len({row.backend for row in report.of_kind("throughput")} or everyone)
    who = {1: f"The one {work.noun}", 2: f"Both {plural(work.noun)}"}.get(
        main, f"All {counted(main, work.noun)}"
    )
    who += f" and {counted(len(everyone) - main, 'other version')}" * (len(everyone) > main)
    were = "were" if len(everyone) > 1 else "was"
    who += f" that {were} timed" * bool(report.header.failures or report.header.skipped)
    return f"{who} {were} verified against {work.checked_against}."


def _another_projects(comparison: Comparison) -> list[str]:
    report, names = comparison.reports[0], row_names(comparison)
    found = f"{report.label} holds {counted(len(report.rows), 'benchmark')}."
    if len(comparison.matches) > 1:
        ranked = sorted(comparison.matches, key=lambda match: match.row.time.log)
        quickest, slowest = (
            f"{names[x.name]}, at {seconds(x.row.time.value)}" for x in (ranked[0], ranked[-1])
        )
        found += f" The quickest is {quickest}, and the slowest is {slowest}."
    return [found]


def _several(comparison: Comparison) -> list[str]:
    first, *later = comparison.reports
    ratios = dict(enumerate(comparison.time_ratios))
    told = [*range(1, len(later) + 1)]
    found = []
    if len(later) >= IN_FULL:
        ranked = sorted((x.log, i) for i, x in ratios.items() if i and x)
        told = [*dict.fromkeys(index for _, index in ranked[:1] + ranked[-1:])]
        found.append(
            f"All {len(later) + 1} reports are in the table of reports. These are the fastest and "
            f"the slowest against {first.label}."
        )
    known = sorted(((i, x) for i in told if (x := ratios[i])), key=lambda pair: pair[1].log)
    close = [(i, x) for i, x in known if x.freedom and not x.differs_from_one() and len(later) > 1]
    found += [_against_first(comparison, i, x) for i, x in known if (i, x) not in close]
    if close:
        speeds = listed([f"{later[i - 1].label} has {times(x.inverse)}" for i, x in close])
        found.append(f"Too close to {first.label} to tell apart: {speeds} its speed.")
    if apart := [report.label for i, report in enumerate(later, 1) if not ratios[i]]:
        have = "has" if len(apart) == 1 else "have"
        found.append(f"{few(apart, IN_FULL)} {have} no benchmark in common with {first.label}.")
    if len(later) == 1 and ratios[1] and comparison.one_workload:
        found += _most_and_least(comparison)
    elif len(later) == 1 or not comparison.one_workload:
        found += _largest_changes(comparison)
    return [*found, *_other_code(comparison), machines.what_differs(comparison)]


def _other_code(comparison: Comparison) -> list[str]:
    indices = range(1, len(comparison.reports))
    pairs = [pair for index in indices for pair in comparison.main_pairs(index)]
    other = {a.backend: code for a, b in pairs if (code := code_between(a, b)) != "same"}
    if not other:
        return []
    how = "may differ between these releases" if "unknown" in other.values() else "differs"
    counts = (code_between(*x) != "same" for i in indices for x in comparison.headline_pairs(i))
    so = "the machines may not be the only cause" if any(counts) else "the average leaves it out"
    return [f"The code of {few(sorted(other, key=comparison.reports[0].place))} {how}, so {so}."]


def _against_first(comparison: Comparison, index: int, ratio: Estimate) -> str:
    first, other = comparison.reports[0], comparison.reports[index]
    pairs = comparison.headline_pairs(index)
    over = (
        f"on average over {counted(len(pairs), 'benchmark')}"
        if len(pairs) > 1
        else "in the one benchmark they share"
    )
    faster, slower, gain = (
        (other, first, ratio.inverse) if ratio.log <= 0 else (first, other, ratio)
    )
    if not gain.freedom:
        return (
            f"{faster.label} is {number(gain.value)} times as fast as {slower.label}, {over}; from "
            "single runs, the uncertainty of that is unknown."
        )
    if gain.differs_from_one():
        text = f"{faster.label} is {as_fast(gain, slower.label)}, {over}."
    else:
        text = (
            f"{other.label} and {first.label} are too close to tell apart: {other.label} has "
            f"{number(1 / ratio.value)} times the speed {span(*ratio.inverse.interval())}, {over}."
        )
    if len(comparison.reports) > 2 and comparison.one_workload and gain.differs_from_one():
        text = " ".join([text, *_most_and_least(comparison, index)])
    return text


def _most_and_least(comparison: Comparison, index: int = 1) -> list[str]:
    alike = (x for x in comparison.by_contender(index).items() if code_between(*x[1][0]) == "same")
    ranked = sorted(((name, mean_ratio(pairs)) for name, pairs in alike), key=lambda x: x[1].log)
    first, other = comparison.reports[0], comparison.reports[index]
    if len(ranked) < 2:
        return []
    if not any(ratio.differs_from_one() for _, ratio in ranked):
        return [f"None of the {plural(first.workload.noun)} surely changed its speed."]
    (best, most), (worst, least) = ranked[0], ranked[-1]
    best += " gains most" if most.log < 0 else " loses least"
    worst += " gains least" if least.log < 0 else " loses most"
    return [
        f"From {first.label} to {other.label}, {best}, at {change(most)}, and {worst}, at "
        f"{change(least)}."
    ]


def _largest_changes(comparison: Comparison) -> list[str]:
    names, reports, found = row_names(comparison), comparison.reports, []
    for match in comparison.by_change[:3]:
        sizes = [abs(x.log) if (x := match.ratios[i]) else 0 for i in range(len(reports))]
        if max(sizes) > 0.005:
            index = sizes.index(max(sizes))
            found.append(
                f"{names[match.name]} is {change_in(match, index)} in {reports[index].label}"
            )
    lead = "the largest changes" if len(found) > 1 else "the largest change"
    return [f"{capitalised(lead)}: {'; '.join(found)}."] if found else []
