"""Line charts, and how each is described to someone who cannot see it."""

from monte.display.content import Axis, Curve, LineChart, Quantity
from monte.display.numbers import amount, count_in_words, seconds
from monte.display.text import capitalised, plural
from monte.pages.parts.wording import time_per_unit
from monte.reports.analyse.breakeven import Choice, Cost
from monte.reports.model import Report, Row


def scaling(report: Report, rows: list[Row]) -> LineChart:
    curves = empty_curves(report, [row.contender for row in rows])
    for row in rows:
        curves[row.contender].x.append(row.info.games)
        curves[row.contender].y.append(row.time.value)
    falls = []
    for name, curve in curves.items():
        first = seconds(curve.y[0])
        last = seconds(curve.y[-1])
        fall = f"from {first} to {last}"
        largest = amount(curve.x[-1], 1)
        falls.append(f"{name} {fall} at {largest}")
    cost = time_per_unit(report)
    units = plural(report.workload.unit)
    return LineChart(
        title="Larger calls spread the cost of calling",
        description=f"Line chart. The {cost} as calls get larger: {'; '.join(falls)}.",
        x_axis=Axis(f"{capitalised(units)} in one call", Quantity.COUNT),
        y_axis=Axis(capitalised(cost), Quantity.SECONDS),
        curves=curves,
    )


def breakeven(report: Report, costs: list[Cost], choices: list[Choice]) -> LineChart:
    ceiling = 15 * max(cost.start for cost in costs)
    sizes = _sizes_up_to(ceiling, costs)
    curves = empty_curves(report, [cost.contender for cost in costs])
    for cost in costs:
        curves[cost.contender].x.extend(sizes)
        totals = [cost.start + n * cost.per_game for n in sizes]
        curves[cost.contender].y.extend(totals)
    units = plural(report.workload.unit)
    starts = [f"{cost.contender} starts at {seconds(cost.start)}" for cost in costs]
    marks = {}
    for choice in choices[1:]:
        size = count_in_words(choice.begins.games)
        marks[f"{choice.cost.contender} from {size}"] = choice.begins.games
    return LineChart(
        title="The lowest line finishes first",
        description=f"Line chart. A whole script's time against its number of {units}: "
        f"{'; '.join(starts)}.",
        x_axis=Axis(f"{capitalised(units)} in a script that runs once", Quantity.COUNT),
        y_axis=Axis("Time, with start-up", Quantity.SECONDS, ceiling),
        curves=curves,
        marks=marks,
    )


def _sizes_up_to(ceiling: float, costs: list[Cost]) -> list[float]:
    """From where every line is still flat, to where the last one nears the ceiling."""
    first_to_double = min(cost.start / cost.per_game for cost in costs)
    least = max(1.0, first_to_double / 100)
    last_to_reach_it = max(ceiling / cost.per_game for cost in costs)
    most = max(100 * least, last_to_reach_it / 2)
    span = most / least
    return [least * span ** (step / 100) for step in range(101)]


def empty_curves(report: Report, contenders: list[str]) -> dict[str, Curve]:
    """A colour for each tool, or contender of none. A tool's untuned line is dashed."""
    everyone = [*report.workload.contenders, *contenders]
    owners = list(
        dict.fromkeys(report.describe(name).tool or name for name in everyone)
    )
    curves = {}
    for name in contenders:
        contender = report.describe(name)
        is_untuned = bool(contender.tool) and contender.step != "tuned"
        curves[name] = Curve(owners.index(contender.tool or name), dashed=is_untuned)
    return curves
