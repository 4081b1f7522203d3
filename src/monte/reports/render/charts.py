"""What each chart shows, and how it is described to someone who cannot see it."""

from typing import NamedTuple

from monte.display.document import Axis, Bar, BarChart, Curve, LineChart, Quantity
from monte.display.numbers import amount, number, rough_count, seconds
from monte.display.text import capitalised, counted, few, plural
from monte.reports.analyse import grouping, overall, speedups
from monte.reports.analyse.breakeven import Choice, Cost
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match
from monte.reports.model import Report, Row
from monte.reports.render.wording import row_names, time_per_unit
from monte.stats.estimates import Time

MOST_REPORTS = 8  # more would share colours
MOST_BARS = 24  # for another project's rows

_OPACITY = {"": 0.35, "unchanged": 0.35, "ported": 0.62, "tuned": 1.0}

Bars = dict[str, list[Bar]]


class Look(NamedTuple):
    colour: int
    opacity: float = 1.0


def lead(comparison: Comparison) -> BarChart | None:
    """Times, so that the shorter bar is always the faster one."""
    baseline = comparison.baseline
    x_label = capitalised(time_per_unit(baseline))
    if len(comparison.reports) > MOST_REPORTS:
        means = overall.mean_times(comparison)
        bars = {}
        for label, time in means.items():
            bars[label] = [_bar(time, Look(0))]
        return _bar_chart("Average time in each report", x_label, bars, legend=[])

    title, bars = _bars_of_rows(comparison)
    if comparison.later:
        legend = [report.label for report in comparison.reports]
        return _bar_chart(title, x_label, bars, legend)
    if speedups.main_speedups(baseline):
        x_label += f", and speed-up over {baseline.workload.reference}"
    return _bar_chart(title, x_label, _bars_of_contenders(baseline) or bars, legend=[])


def _bars_of_rows(comparison: Comparison) -> tuple[str, Bars]:
    """A title, and a bar for each report beside each row's name."""
    main_group = comparison.baseline.main_group
    if matches := grouping.ranked_groups(comparison).get(main_group):
        title = comparison.baseline.workload.groups[main_group].title
        by_title = {}
        for match in matches:
            by_title[match.row.info.title] = _bars_of(match)
        return title, by_title

    every = [match for match in grouping.by_change(comparison) if match.row.took_time]
    bars_a_row = max(2, len(comparison.reports))
    room = max(3, MOST_BARS // bars_a_row)
    title = "Time of each benchmark"
    if len(every) > room:
        which = "most changed" if comparison.later else "slowest"
        benchmarks = counted(len(every), "benchmark")
        title = f"The {room} {which} of {benchmarks}"
    names = row_names(comparison)
    bars = {}
    for match in every[:room]:
        bars[names[match.name]] = _bars_of(match)
    return title, bars


def _bars_of(match: Match) -> list[Bar]:
    return [
        _bar(row.time, Look(index))
        for index, row in enumerate(match.rows)
        if row and row.took_time
    ]


def _bars_of_contenders(report: Report) -> Bars:
    rows = speedups.main_rows(report)
    gains = speedups.main_speedups(report)
    looks = looks_of(report, list(rows))
    bars = {}
    for name, row in rows.items():
        speedup = ""
        if name in gains:
            speedup = f", {number(gains[name].value)}x"
        bar = _bar(row.time, looks[name], speedup)
        bars[row.info.title] = [bar]
    return bars


def _bar(time: Time, look: Look, more_text: str = "") -> Bar:
    text = seconds(time.value) + more_text
    return Bar(
        seconds=time.value,
        interval=time.estimate().interval(),
        text=text,
        colour=look.colour,
        opacity=look.opacity,
    )


def _bar_chart(
    title: str,
    x_label: str,
    bars: Bars,
    legend: list[str],
) -> BarChart | None:
    bars = {name: group for name, group in bars.items() if group}
    if not bars:
        return None
    figures = []
    for name, group in bars.items():
        times = " and ".join(seconds(bar.seconds) for bar in group)
        figures.append(f"{name}, {times}")
    subject = title
    if legend:
        subject = f"{title}, for {few(legend, 8)}"
    description = f"Bar chart. {subject}: {'; '.join(figures)}."
    return BarChart(title, description, x_label, bars, legend)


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
    starts = []
    for cost in costs:
        starts.append(f"{cost.contender} starts at {seconds(cost.start)}")
    marks = {}
    for choice in choices[1:]:
        size = rough_count(choice.begins.games)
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
    return {
        name: Curve(look.colour, dashed=look.opacity < 1)
        for name, look in looks_of(report, contenders).items()
    }


def looks_of(report: Report, contenders: list[str]) -> dict[str, Look]:
    """A colour for each tool, or contender of none, and an opacity for each effort."""
    everyone = [*report.workload.contenders, *contenders]
    tools = [report.describe(name).tool or name for name in everyone]
    owners = list(dict.fromkeys(tools))
    looks = {}
    for name in contenders:
        contender = report.describe(name)
        colour = owners.index(contender.tool or name)
        opacity = 1.0
        if contender.tool:
            opacity = _OPACITY[contender.step]
        looks[name] = Look(colour, opacity)
    return looks
