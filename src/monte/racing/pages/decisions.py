"""Which function to keep: at each size or value, or for the least error in the time."""

import math
from itertools import pairwise
from typing import cast

from monte.display.content import (
    Axis,
    Block,
    Cell,
    LineChart,
    Marked,
    Quantity,
    Section,
    Table,
    Tone,
)
from monte.display.text import capitalised, few, listed
from monte.pages.parts import charts
from monte.pages.parts.wording import time_per_unit, time_with_doubt, times
from monte.racing import efficiency, points
from monte.racing.efficiency import Estimator
from monte.racing.ladder import LONGEST_CALL
from monte.racing.outcome import Outcome
from monte.racing.pages import adoption
from monte.racing.points import Lead, Point


def sections(outcome: Outcome) -> list[Section]:
    found = []
    if outcome.points:
        found.append(_at_each_point(outcome))
    if outcome.estimators:
        found.append(_of_estimators(outcome))
    return found


def sentences(outcome: Outcome) -> list[str]:
    """Who leads at each point, and any estimator that cannot be ranked."""
    said = []
    if outcome.points:
        said += _who_leads_where(outcome)
    if outcome.terms.estimators and not outcome.terms.sweep:
        said += _without_efficiency(outcome)
    return said


def _at_each_point(outcome: Outcome) -> Section:
    what = "time of a call"
    if outcome.terms.sweep:
        what = time_per_unit(outcome.report)
    across = "n"
    if outcome.terms.sweep:
        across = outcome.terms.sweep.name
    title = f"{capitalised(what)}, by {across}"
    lines = [_line(point, name) for point in outcome.points for name in point.times]
    table = Table.of_rows(lines, text_columns=2)
    blocks: list[Block] = [table, *_left_out(outcome)]
    return Section(title, blocks, _chart_of_points(outcome, title, across, what))


def _line(point: Point, name: str) -> dict[str, Cell]:
    leaders = point.standing.leaders
    lead = Marked("leads" if len(leaders) == 1 else "tied", Tone.GOOD)
    if point.standing.lacks_runs:
        lead = Marked("too few runs", Tone.UNSURE)
    return {
        "at": point.label,
        "function": name,
        "time": time_with_doubt(point.times[name]),
        "lead": lead if name in leaders else "",
    }


def _timed_anywhere(outcome: Outcome) -> list[str]:
    timed = {name for point in outcome.points for name in point.times}
    return [name for name in outcome.names if name in timed]


def _left_out(outcome: Outcome) -> list[str]:
    if outcome.terms.sweep:
        return []
    said = []
    for name in outcome.report.by_contender(outcome.report.main_group):
        if sizes := [
            point.label for point in outcome.points if name not in point.times
        ]:
            said.append(
                f"{name} is left out at {few(sizes)}, since a call of that size or "
                f"less was tried, and took over {LONGEST_CALL} s."
            )
    return said


def _chart_of_points(
    outcome: Outcome,
    title: str,
    across: str,
    what: str,
) -> LineChart | None:
    places = _on_a_log_scale(outcome.points)
    categories = []
    if places is None:
        for point in outcome.points:
            _, _, value = point.label.partition("=")
            categories.append(value)
        places = list(range(len(categories)))

    timed = _timed_anywhere(outcome)
    if not timed:
        return None
    curves = charts.empty_curves(outcome.report, timed)
    placed = zip(places, outcome.points, strict=True)
    for place, point in sorted(placed, key=_place):
        for name, time in point.times.items():
            curves[name].x.append(place)
            curves[name].y.append(time.value)
            ends = (time.value, time.value)
            if time.has_interval:
                ends = time.interval()
            curves[name].intervals.append(ends)
    quantity = Quantity.COUNT if min(places) >= 1 else Quantity.NUMBER
    return LineChart(
        title="The lowest line is the fastest",
        description=f"Line chart. {title}. {' '.join(_who_leads_where(outcome))}",
        x_axis=Axis(across, quantity, categories=categories),
        y_axis=Axis(capitalised(what), Quantity.SECONDS),
        curves=curves,
    )


def _place(placed: tuple[float, Point]) -> float:
    return placed[0]


def _on_a_log_scale(every_point: list[Point]) -> list[float] | None:
    """Their values, if all are positive numbers."""
    values = []
    for point in every_point:
        value = point.value
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if not is_number or not 0 < cast(float, value) < math.inf:
            return None
        values.append(cast(float, value))
    return values


def _who_leads_where(outcome: Outcome) -> list[str]:
    leads = points.leads(outcome.points)
    unled = [point.label for point in outcome.points if not point.standing.leaders]
    unknown = []
    if unled and len(_timed_anywhere(outcome)) > 1:
        unknown = [
            f"No leader is named at {few(unled)}, for want of timings to compare."
        ]
    if not leads:
        return unknown
    clauses = "; ".join(_lead(lead) for lead in leads)
    said = [clauses + "."]
    clear = [lead for lead in leads if len(lead.leaders) == 1]
    changes = [
        f"between {earlier.last.label} and {later.first.label}"
        for earlier, later in pairwise(clear)
        if earlier.leaders != later.leaders
    ]
    if changes:
        said.append(f"The lead changes {listed(changes)}.")
    elif clear == leads and len(leads) == 1 and not unled and len(outcome.points) > 1:
        said.append("The lead does not change.")
    if outcome.terms.estimators and outcome.terms.sweep:
        said.append("That is by the time to reach the same standard error.")
    elif outcome.workload.estimators:
        said.append("That is by time alone, though their errors differ.")
    return said + unknown


def _lead(lead: Lead) -> str:
    where = f"at {lead.first.label}"
    if lead.first is not lead.last:
        where = f"from {lead.first.label} to {lead.last.label}"
    if len(lead.leaders) == 1:
        return f"{lead.leaders[0]} leads {where}"
    if lead.first.standing.lacks_runs:
        return f"{listed(lead.leaders)} have too few runs to rank {where}"
    return f"{listed(lead.leaders)} are tied {where}"


def _of_estimators(outcome: Outcome) -> Section:
    estimators = outcome.estimators
    target = efficiency.error_to_aim_at(estimators)
    reference = estimators.get(outcome.workload.reference)
    lines = []
    for name in sorted(estimators, key=lambda name: estimators[name].cost.log):
        estimator = estimators[name]
        cells = {
            "function": estimator.row.info.title,
            "time": time_with_doubt(estimator.seconds_to_reach(target)),
            "efficiency": _efficiency(estimator, reference),
            "at n": f"{estimator.n:,}",
        }
        lines.append(cells)
    title = f"Time to reach a standard error of {target:g}"
    if outcome.terms.sweep:
        title += f", with {outcome.label_of(outcome.stages[0])}"
    note = (
        "This assumes that you average many calls of that n. Quasi-random draws do "
        "better in fewer, larger calls. Efficiency is how many times sooner than the "
        "reference a function gets there."
    )
    table = Table.of_rows(lines)
    chart = _chart_of_errors(outcome)
    return Section(title, [table, note], chart)


def _efficiency(estimator: Estimator, reference: Estimator | None) -> str:
    if reference is None:
        return ""
    if estimator is reference:
        return "reference"
    return times(estimator.efficiency_over(reference))


def _chart_of_errors(outcome: Outcome) -> LineChart:
    estimators = outcome.estimators
    curves = charts.empty_curves(outcome.report, list(estimators))
    longest_call = max(each.seconds_a_call.value for each in estimators.values())
    longest = max(100.0, 10 * longest_call)
    for name, estimator in estimators.items():
        for seconds in (estimator.seconds_a_call.value, longest):
            curves[name].x.append(seconds)
            curves[name].y.append(estimator.error_after(seconds))
    after_a_second = [
        f"{name}, {each.error_after(1):.2g}" for name, each in estimators.items()
    ]
    return LineChart(
        title="The lowest line is the most accurate",
        description="Line chart. Standard error against time. After a second: "
        f"{'; '.join(after_a_second)}.",
        x_axis=Axis("Time spent", Quantity.SECONDS),
        y_axis=Axis("Standard error", Quantity.NUMBER),
        curves=curves,
    )


def most_efficient(outcome: Outcome) -> list[str]:
    """For where no port can be recommended."""
    leaders = outcome.standing.leaders
    if len(leaders) > 1:
        return [adoption.tie(outcome.standing)]
    return [f"{name} is the most efficient." for name in leaders]


def _without_efficiency(outcome: Outcome) -> list[str]:
    timed = outcome.report.by_contender(outcome.report.main_group)
    constant = [name for name in timed if name not in outcome.estimators]
    if not constant:
        return []
    return [
        f"No efficiency is known for {listed(constant)}, whose results did not "
        "vary in the check. If they should, check for longer."
    ]
