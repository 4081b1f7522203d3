"""The answer, in sentences for someone who has read no manual."""

from monte.display.numbers import number, seconds
from monte.display.text import counted, few, listed, one
from monte.reports.analyse import changes, overall, speedups
from monte.reports.analyse.changes import Change
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Code
from monte.reports.model import Report, Row
from monte.reports.render import machines, paired, startup
from monte.reports.render.notes import FAILED, more_runs
from monte.reports.render.wording import (
    as_fast,
    change,
    change_in,
    row_names,
    times,
    verb,
)
from monte.stats.estimates import Estimate

IN_FULL = 12  # with more reports than this, each gets one line of a table


def sentences(comparison: Comparison) -> list[str]:
    """Bad news comes first."""
    said = _failures(comparison)
    if comparison.paired:
        said += paired.what_changed(comparison)
        if len(overall.shared(comparison, 1)) != 1:  # or it would say the same again
            said += _against_the_baseline(comparison)
        said += paired.what_was_compared(comparison)
    elif comparison.later:
        said += _against_the_baseline(comparison)
        said += _largest_changes(comparison)
        said += _other_code(comparison)
        said += machines.what_differs(comparison.reports)
    elif comparison.one_workload:
        said += of_contenders(comparison.baseline)
        said.append(_verified(comparison.baseline))
    else:
        said.append(_of_another_project(comparison))
    return said


def background(comparison: Comparison) -> list[str]:
    """What was measured, and when."""
    abouts = dict.fromkeys(report.workload.about for report in comparison.reports)
    said = [about for about in abouts if about][:3]
    dates = sorted({report.date for report in comparison.reports if report.date})
    if len(dates) > 1:
        said.append(f"Measured from {dates[0]} to {dates[-1]}.")
    elif dates:
        said.append(f"Measured on {dates[0]}.")
    return said


def brackets(comparison: Comparison) -> str:
    """How to read the figures' uncertainty."""
    said = []
    each_has = {report.processes for report in comparison.reports}
    counts = sorted(each_has - {1})
    if counts:
        processes = few(map(str, counts))
        said.append(f"Round brackets hold 95% intervals from {processes} processes.")
        if comparison.one_workload and not comparison.later:
            said.append("Square ones hold the range over those.")
        if comparison.limit is not None:
            said.append(
                "The gate widens a row's, for the number of rows and for the machine."
            )
    if single := [report for report in comparison.reports if report.processes < 2]:
        if not all(report.ours for report in single):
            said.append("Times of single runs are medians.")
        said.append(
            "Square brackets hold the spread within one process, understating the "
            f"noise. For 95% intervals, {more_runs(single)}."
        )
    return " ".join(said)


def of_contenders(report: Report) -> list[str]:
    """Which is fastest, and which to pick for how much work."""
    rows = report.by_contender(report.main_group)
    if not rows:
        return []
    if not speedups.can_be_ranked(report):
        return why_not_ranked(report)

    workload = report.workload
    gains = speedups.speedups_in(report, report.main_group)
    leaders = [rows[name] for name in speedups.fastest(rows)]
    top = leaders[0].contender
    who_leads = _who_leads(leaders, len(rows))
    sentence = f"On {report.label}, {who_leads}"
    best_time = seconds(rows[top].time.value)
    sentence += f" takes {best_time} {one(workload.unit)}"
    if workload.command == "race":
        sentence += f" at n={rows[top].info.games:,}"
    if top in gains:
        sentence += f", {as_fast(gains[top], workload.reference)}"
    said = [f"{sentence}."]

    outsiders = []
    for name, gain in gains.items():
        if name != top and name not in workload.contenders:
            how_fast = as_fast(gain, workload.reference)
            outsiders.append(f"{name} is {how_fast}")
    if outsiders and workload.contenders:
        said.append("; ".join(outsiders) + ".")
    return said + startup.advice(report)


def why_not_ranked(report: Report) -> list[str]:
    per_unit = one(report.workload.unit)
    if report.workload.estimators:
        return [
            f"Nothing is ranked by the time {per_unit}, as their spreads may differ. "
            "With --estimators, monte race ranks by the time to reach the same error."
        ]
    falling = []
    for row in speedups.still_falling(report):
        falling.append(f"{row.contender} at n={row.info.games:,}")
    return [
        f"Nothing is ranked: the time {per_unit} is still falling for {few(falling)}, "
        "the largest n that fits the budget. Use --sizes to race at your own n."
    ]


def _who_leads(leaders: list[Row], contenders: int) -> str:
    titles = [row.info.title for row in leaders]
    if len(leaders) > 1:
        top = leaders[0].contender
        return f"{listed(titles)} are fastest, in an order that the noise hides: {top}"
    if contenders > 1:
        return f"{titles[0]} is fastest: it"
    return titles[0]


def _failures(comparison: Comparison) -> list[str]:
    said = []
    for report in comparison.reports:
        failures = report.header.failures
        if not failures:
            continue
        causes = []
        for name, how in failures.items():
            causes.append(f"{name} {FAILED[how.kind]}")
        what = listed(causes)
        where = ""
        if comparison.later:
            where = f" in {report.label}"
        they_have = verb(len(failures), "it has", "they have")
        said.append(f"FAILED: {what}{where}, so {they_have} no timings.")
    return said


def _verified(report: Report) -> str:
    passed = {row.contender: row.info.verification.passed for row in report.rows}
    if unsure := [name for name in passed if not passed[name]]:
        return f"The check could not tell whether these are right: {listed(unsure)}."
    workload = report.workload
    return (
        f"Every {workload.noun} that was timed was verified against "
        f"{workload.checked_against}."
    )


def _of_another_project(comparison: Comparison) -> str:
    report = comparison.baseline
    benchmarks = counted(len(report.rows), "benchmark")
    holds = f"{report.label} holds {benchmarks}."
    if len(comparison.matches) < 2:
        return holds
    names = row_names(comparison)
    by_time = sorted(comparison.matches, key=lambda match: match.row.time.log)
    described = []
    for match in by_time:
        time = seconds(match.row.time.value)
        described.append(f"{names[match.name]}, at {time}")
    quickest, *_, slowest = described
    return f"{holds} The quickest is {quickest}; the slowest is {slowest}."


def _against_the_baseline(comparison: Comparison) -> list[str]:
    ratios = {}
    apart = []
    for index, report in comparison.later.items():
        if ratio := overall.time_ratio(comparison, index):
            ratios[index] = ratio
        else:
            apart.append(report.label)

    said = []
    shown = sorted(ratios, key=lambda index: ratios[index].log)
    if len(comparison.reports) > IN_FULL:
        count = len(comparison.reports)
        said.append(f"Of {count} reports, these are the fastest and the slowest.")
        del shown[1:-1]
    said += [_one_against_the_baseline(comparison, i, ratios[i]) for i in shown]
    if apart:
        who = few(apart, IN_FULL)
        have = verb(len(apart), "has", "have")
        baseline = comparison.baseline.label
        said.append(f"{who} {have} no benchmark in common with {baseline}.")
    return said


def _one_against_the_baseline(
    comparison: Comparison,
    index: int,
    ratio: Estimate,
) -> str:
    baseline = comparison.baseline.label
    other = comparison.reports[index].label
    count = len(overall.headline_matches(comparison, index))
    over = "in their one shared benchmark"
    if count > 1:
        over = f"on average over {count:,} benchmarks"

    if ratio.has_interval and not ratio.differs_from_one():
        speed = times(ratio.inverse)
        return (
            f"{other} cannot be told from {baseline}: it has {speed} its speed, {over}."
        )
    if ratio.log > 0:
        return _is_faster(baseline, other, ratio, over)
    return _is_faster(other, baseline, ratio.inverse, over)


def _is_faster(
    faster: str,
    slower: str,
    gain: Estimate,
    over: str,
) -> str:
    if gain.has_interval:
        return f"{faster} is {as_fast(gain, slower)}, {over}."
    factor = number(gain.value)
    return (
        f"{faster} is {factor} times as fast as {slower}, {over}; from "
        "single runs, the uncertainty of that is unknown."
    )


def _largest_changes(comparison: Comparison) -> list[str]:
    clear = changes.clear_changes(comparison)
    said = []
    if clear and clear[0].ratio.log < 0:
        gain = _where_and_what(comparison, clear[0])
        said.append(f"The largest gain in {gain}.")
    if clear and clear[-1].ratio.log > 0:
        loss = _where_and_what(comparison, clear[-1])
        said.append(f"The largest loss in {loss}.")
    return said


def _where_and_what(comparison: Comparison, found: Change) -> str:
    label = comparison.reports[found.index].label
    if found.match:
        name = row_names(comparison)[found.match.name]
        how_much = change_in(found.match, found.index)
        return f"{label} is {name}, at {how_much}"
    return f"{label} is {found.contender}, at {change(found.ratio)}"


def _other_code(comparison: Comparison) -> list[str]:
    contenders = changes.other_code(comparison)
    if not contenders:
        return []
    names = few(sorted(contenders, key=comparison.baseline.place))
    differs = "differs"
    if Code.UNKNOWN in contenders.values():
        differs = "may differ between these releases"
    consequence = "the average leaves it out"
    if changes.headline_has_other_code(comparison):
        consequence = "the machines may not be the only cause"
    return [f"The code of {names} {differs}, so {consequence}."]
