"""The answer of `monte versus`, in a maintainer's words."""

from monte.display.numbers import number
from monte.display.text import counted, few
from monte.reports.analyse import changes, overall, setups
from monte.reports.analyse.changes import Change
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.ratios import is_clear
from monte.reports.model import Report
from monte.reports.render import causes, machines
from monte.reports.render.wording import Names, row_names, times
from monte.stats.estimates import Estimate

MOST_SAID = 4  # losses, and as many gains
LARGEST_IN_PERCENT = 2.5  # a ratio; past it, "3 times slower" is plainer


def what_changed(comparison: Comparison) -> list[str]:
    """The largest losses, and then the largest gains."""
    compared = overall.shared(comparison, 1)
    if not compared:
        return ["No benchmark was timed on both sides."]
    if not any(match.ratios[1].has_interval for match in compared):
        return ["One run cannot tell what your change does. Give --runs 2 or more."]
    clear = changes.clear_changes(comparison)
    clear = [change for change in clear if change.ratio.has_interval]
    if not clear:
        tests = counted(len(compared), "benchmark")
        if comparison.reports[1].header.suite_changes:
            return [f"Each side takes about as long on its own suite, in {tests}."]
        return [f"Your change makes no clear difference, in {tests}."]

    losses = [change for change in reversed(clear) if change.ratio.log > 0]
    gains = [change for change in clear if change.ratio.log < 0]
    said = []
    for direction, found in (("slower", losses), ("faster", gains)):
        said += [_with_its_cause(comparison, change) for change in found[:MOST_SAID]]
        if len(found) > MOST_SAID:
            others = counted(len(found) - MOST_SAID, "other benchmark")
            said.append(f"It also makes {others} {direction}.")
    return said


def _with_its_cause(comparison: Comparison, change: Change) -> str:
    said = _sentence(change, row_names(comparison))
    if slowdown := causes.slowdown_in(comparison, change.match):
        return f"{said} {causes.sentence(slowdown)}"
    return said


def _sentence(change: Change, names: Names) -> str:
    test = names[change.match.name]
    makes = f"Your change makes {test} {_by(change.ratio)}"
    typical = change.match.typical_ratios.get(change.index)
    if typical is None:
        return f"{makes}."
    if is_clear(typical):
        return f"{makes} in total. The typical call is {_by(typical)}."
    return (
        f"{makes} in total. The typical call is not slower: it takes {times(typical)} "
        "as long as before. So the cost comes only now and then."
    )


def _by(ratio: Estimate) -> str:
    """Such as "12% slower (11% to 13%)"."""
    direction = "slower"
    if ratio.log < 0:
        direction = "faster"
        ratio = ratio.inverse
    low, high = ratio.interval()
    if ratio.value > LARGEST_IN_PERCENT:
        factor = number(ratio.value)
        return f"{factor} times {direction} ({number(low)} to {number(high)})"
    # A decimal keeps the ends of a narrow interval apart.
    decimals = 0
    if high - low < 0.02 or low < 1.1:
        decimals = 1
    excess = f"{ratio.value - 1:.{decimals}%}"
    least = f"{low - 1:.{decimals}%}"
    most = f"{high - 1:.{decimals}%}"
    return f"{excess} {direction} ({least} to {most})"


def what_was_compared(comparison: Comparison) -> list[str]:
    before = comparison.baseline
    after = comparison.reports[-1]
    said = [f"Before: {_side(before)}. After: {_side(after)}."]
    files = after.header.suite_changes
    if files and after.header.suite_from:
        said.append(f"Each side kept its own {few(files)}, which may be the project's.")
    elif files:
        said.append(
            f"The suite changed too ({few(files)}), so the two sides may not do the "
            "same work. With --suite-from after, one suite times both."
        )
    if requirements := after.header.dependency_changes:
        said.append(
            f"The sides declare different dependencies ({few(requirements)}), but both "
            "ran with those that are installed."
        )
    if differences := setups.causes(comparison.reports):
        said.append(machines.with_their_values(comparison.reports, differences))
    return said


def _side(report: Report) -> str:
    if commit := report.facts.get("Commit"):
        return f"{report.label}, at commit {commit}"
    return report.label
