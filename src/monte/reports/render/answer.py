"""The answer, in sentences for someone who has read no manual."""

from monte.display.numbers import number, seconds
from monte.display.text import counted, few, listed, one
from monte.reports.analyse import speedups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import code_between
from monte.reports.analyse.ratios import mean_ratio
from monte.reports.model import Report, Row
from monte.reports.render import machines, startup
from monte.reports.render.notes import FAILED, more_processes
from monte.reports.render.wording import as_fast, change, change_in, is_clear, row_names, times
from monte.stats.estimates import Estimate

IN_FULL = 12  # with more reports than this, each gets one line of a table


def sentences(comparison: Comparison) -> list[str]:
    """Bad news comes first."""
    reports, found = comparison.reports, []
    for report in reports:
        if failures := [f"{name} {FAILED[x.kind]}" for name, x in report.header.failures.items()]:
            where = f" in {report.label}" * (len(reports) > 1)
            so = "it has" if len(failures) == 1 else "they have"
            found.append(f"FAILED: {listed(failures)}{where}, so {so} no timings.")
    if len(reports) > 1:
        return found + _several(comparison)
    if comparison.one_workload:
        return [*found, *of_contenders(reports[0]), _verified(reports[0])]
    return [*found, _another_projects(comparison)]


def background(comparison: Comparison) -> list[str]:
    """What was measured, and when."""
    abouts = dict.fromkeys(x.workload.about for x in comparison.reports if x.workload.about)
    dates = sorted({report.date for report in comparison.reports if report.date})
    when = f"from {dates[0]} to {dates[-1]}" if dates[1:] else f"on {''.join(dates)}"
    return [*abouts][:3] + [f"Measured {when}."] * bool(dates)


def brackets(comparison: Comparison) -> str:
    single = [report for report in comparison.reports if report.processes < 2]
    counts = few([str(x) for x in sorted({x.processes for x in comparison.reports} - {1})])
    said = [f"Round brackets hold 95% intervals from {counts} processes."] * bool(counts)
    if comparison.one_workload and counts and not comparison.reports[1:]:
        said.append("Square ones hold the range over those.")
    if comparison.gated and counts:
        said.append("The gate widens a row's, for the number of rows and for the machine.")
    if single:
        said += ["Times of single runs are medians."] * (not all(x.ours for x in single))
        said.append("Square brackets hold the spread within one process, understating the noise.")
        said.append(f"For 95% intervals, {more_processes(single)}.")
    return " ".join(said)


def of_contenders(report: Report) -> list[str]:
    """Which is fastest, and which to pick for how much work."""
    work, rows = report.workload, report.by_backend(report.main_group)
    if not rows:
        return []
    gains = speedups.speedups_in(report, report.main_group)
    best = speedups.fastest(rows)
    top, titles = best[0], [rows[name].info.title for name in best]
    lead = f"{listed(titles)} are fastest, in an order that the noise hides: {top}"
    lead = lead if best[1:] else titles[0] + " is fastest: it" * (len(rows) > 1)
    lead += f" takes {seconds(rows[top].time.value)} {one(work.unit)}"
    found = [f"On {report.label}, {lead}"]
    found[0] += f", {as_fast(gains[top], work.reference)}." if top in gains else "."
    if others := [x for x in gains if work.contenders and x not in work.contenders and x != top]:
        found.append("; ".join(f"{x} is {as_fast(gains[x], work.reference)}" for x in others) + ".")
    return found + startup.advice(report)


def _verified(report: Report) -> str:
    work = report.workload
    passed = {row.backend: row.info.verification.passed for row in report.rows}
    if unsure := [name for name, is_so in passed.items() if not is_so]:
        return f"The check could not tell whether these are right: {listed(unsure)}."
    return f"Every {work.noun} that was timed was verified against {work.checked_against}."


def _another_projects(comparison: Comparison) -> str:
    report, names = comparison.reports[0], row_names(comparison)
    ranked = sorted(comparison.matches, key=lambda match: match.row.time.log)
    ends = [f"{names[x.name]}, at {seconds(x.row.time.value)}" for x in ranked[:1] + ranked[-1:]]
    found = f"{report.label} holds {counted(len(report.rows), 'benchmark')}."
    return f"{found} The quickest is {ends[0]}; the slowest is {ends[1]}." if ranked[1:] else found


def _several(comparison: Comparison) -> list[str]:
    first, *later = comparison.reports
    ratios = [(i, x) for i, x in enumerate(comparison.time_ratios) if i and x]
    ratios.sort(key=lambda pair: pair[1].log)
    found = []
    if len(later) >= IN_FULL:
        ratios = ratios[:1] + ratios[1:][-1:]
        found.append(f"Of {len(later) + 1} reports, these are the fastest and the slowest.")
    found += [_against_first(comparison, *each) for each in ratios]
    if apart := [x.label for i, x in enumerate(later, 1) if not comparison.time_ratios[i]]:
        have = "has" if len(apart) == 1 else "have"
        found.append(f"{few(apart, IN_FULL)} {have} no benchmark in common with {first.label}.")
    found += _extremes(comparison) + _other_code(comparison)
    return found + machines.what_differs(comparison)


def _against_first(comparison: Comparison, index: int, ratio: Estimate) -> str:
    first, other = comparison.reports[0].label, comparison.reports[index].label
    count = len(comparison.headline_pairs(index))
    over = f"on average over {count:,} benchmarks" if count > 1 else "in their one shared benchmark"
    faster, slower, gain = (first, other, ratio) if ratio.log > 0 else (other, first, ratio.inverse)
    if not gain.freedom:
        doubt = "from single runs, the uncertainty of that is unknown"
        return f"{faster} is {number(gain.value)} times as fast as {slower}, {over}; {doubt}."
    if gain.differs_from_one():
        return f"{faster} is {as_fast(gain, slower)}, {over}."
    return f"{other} cannot be told from {first}: it has {times(ratio.inverse)} its speed, {over}."


def _extremes(comparison: Comparison) -> list[str]:
    """The largest gain and the largest loss that are clear of the noise of so many."""
    names, averaged = row_names(comparison), comparison.ranked_groups and not comparison.paired
    every: list[tuple[Estimate, list[Row | None], str]] = []
    for index, label in enumerate((report.label for report in comparison.reports[1:]), 1):
        for name, pairs in comparison.by_contender(index).items():
            if averaged and code_between(*pairs[0]) == "same":
                every.append((own := mean_ratio(pairs), [], f"{label} is {name}, at {change(own)}"))
        for x in () if averaged else comparison.matches:
            if ratio := x.ratios[index]:
                text = f"{label} is {names[x.name]}, at {change_in(x, index)}"
                every.append((ratio, [x.rows[index], x.rows[x.base]], text))
    clear = [(x.log, text) for x, rows, text in every if is_clear(x, *rows, among=len(every))]
    gain, loss = min(clear, default=(0, "")), max(clear, default=(0, ""))
    found = [f"The largest gain in {gain[1]}."] * (gain[0] < 0)
    return found + [f"The largest loss in {loss[1]}."] * (loss[0] > 0)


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
