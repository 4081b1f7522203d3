"""Which report is faster than which, by how much, and on what."""

from monte.display.numbers import number
from monte.display.text import few
from monte.reports.analyse import changes, overall
from monte.reports.analyse.changes import Change
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Code
from monte.reports.render.wording import as_fast, row_names, verb
from monte.stats.estimates import Estimate

IN_FULL = 12  # with more reports than this, each gets one line of a table


def on_average(comparison: Comparison) -> list[str]:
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
        speed = as_fast(ratio.inverse, baseline)
        return f"Neither is clearly faster: {other} is {speed}, {over}."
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
        f"{faster} is {factor} times as fast as {slower}, {over}. Single runs "
        "cannot show how much of that is noise."
    )


def largest_changes(comparison: Comparison) -> list[str]:
    if len(comparison.matches) < 2:  # the average has said it
        return []
    gain, loss = changes.largest(comparison)
    if not gain and not loss:
        return []
    baseline = comparison.baseline.label
    none = "No benchmark"
    if changes.other_code(comparison):
        none = "No benchmark with the same code"
    best = f"{none} is clearly faster than in {baseline}."
    if gain:
        best = f"The largest gain is {_where_and_what(comparison, gain)}."
    worst = f"{none} is clearly slower than in {baseline}."
    if loss:
        worst = f"The largest loss is {_where_and_what(comparison, loss)}."
    return [f"{best} {worst} Changes that are within their noise are not counted."]


def _where_and_what(comparison: Comparison, change: Change) -> str:
    baseline = comparison.baseline.label
    other = comparison.reports[change.index].label
    name = row_names(comparison)[change.match.name]
    pair = change.match.pair(change.index)
    if change.ratio.log > 0:
        how_fast = as_fast(change.ratio, other, pair)
        return f"in {name}, where {baseline} is {how_fast}"
    how_fast = as_fast(change.ratio.inverse, baseline, pair.swapped)
    return f"in {name}, where {other} is {how_fast}"


def other_code(comparison: Comparison) -> list[str]:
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
