"""What each chart shows, and how it is described to someone who cannot see it."""

from functools import partial

from monte.display import plots
from monte.display.document import Chart
from monte.display.numbers import amount, number, seconds
from monte.display.text import capitalised, counted, few, plural
from monte.reports.analyse import speedups
from monte.reports.analyse.breakeven import Cost
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.estimates import geometric_mean, of_time
from monte.reports.model import Report, Row, Time
from monte.reports.render.any_rows import by_change
from monte.reports.render.wording import row_names, time_a_unit

MOST_REPORTS = len(plots.PALETTE)  # more would share colours
MOST_BARS = 24  # for another project's rows

_STRENGTH = {"": 0.35, "unchanged": 0.35, "ported": 0.62, "tuned": 1.0}


def lead(comparison: Comparison) -> Chart | None:
    """Times, so that the shorter bar is always the faster one."""
    reports = comparison.reports
    first, legend = reports[0], [report.label for report in reports if len(reports) > 1]
    axis = f"{capitalised(time_a_unit(first))} (log scale; shorter is faster)"
    if len(reports) > MOST_REPORTS:
        title, clusters, legend = "Average time in each report", _averages(comparison), []
    elif comparison.one_workload and (clusters := _contenders(comparison)):
        title = first.workload.groups[first.main_group].title
        if len(reports) == 1 and speedups.reference_of(first, first.main_group):
            axis += f", and speed-up over {first.workload.reference}"
    else:
        title, clusters = _any_rows(comparison)
    if not clusters:
        return None
    described = [
        f"{x.name}, {' and '.join(seconds(bar.value) for bar in x.bars)}" for x in clusters
    ]
    description = (
        f"Bar chart. {title}{f', for {few(legend, 8)}' * bool(legend)}: {'; '.join(described)}."
    )
    return Chart(description, partial(plots.bars, title, axis, clusters, legend))


def _bar(time: Time, colour: int, strength: float = 1.0, more: str = "") -> plots.Bar:
    text = seconds(time.value).replace(" us", " µs") + more
    return plots.Bar(time.value, *of_time(time).interval(), text, colour, strength)


def _contenders(comparison: Comparison) -> list[plots.Cluster]:
    first = comparison.reports[0]
    if len(comparison.reports) == 1:
        rows = speedups.main_rows(first)
        gains = speedups.speedups(rows, speedups.reference_of(first, first.main_group))
        texts = {name: f", {number(gain.value)}x" for name, gain in gains.items()}
        colours = _colours(first, [*rows])
        return [
            plots.Cluster(
                name,
                [_bar(row.time, colours[name], _strength(first, name), texts.get(name, ""))],
                colours[name],
            )
            for name, row in rows.items()
        ]
    columns = comparison.same_work(first.main_group)
    names = sorted({name for rows in columns for name in rows}, key=first.place)
    families = _colours(first, names)
    return [
        plots.Cluster(x, [_bar(c[x].time, i) for i, c in enumerate(columns) if x in c], families[x])
        for x in names
    ]


def _any_rows(comparison: Comparison) -> tuple[str, list[plots.Cluster]]:
    names, count = row_names(comparison), len(comparison.reports)
    matches = [match for match in by_change(comparison) if match.row.median]
    if count == 1:
        matches.sort(key=lambda match: -match.row.median)
    kept = matches[: max(3, MOST_BARS // max(2, count))]
    title = "Time of each benchmark"
    if len(kept) < len(matches):
        which = "slowest" if count == 1 else "most changed"
        title = f"The {len(kept)} {which} of {counted(len(matches), 'benchmark')}"
    return title, [
        plots.Cluster(
            names[x.name], [_bar(r.time, i) for i, r in enumerate(x.rows) if r and r.median]
        )
        for x in kept
    ]


def _averages(comparison: Comparison) -> list[plots.Cluster]:
    """Over the rows that the first report shares with all that share any."""
    pairs = [comparison.headline_pairs(index) for index in range(len(comparison.reports))]
    shared = set.intersection(*([{id(a) for a, _ in each} for each in pairs if each] or [set()]))
    return [
        plots.Cluster(report.label, [_bar(geometric_mean(times), 0)])
        for report, each in zip(comparison.reports, pairs, strict=True)
        if (times := [b.time for a, b in each if id(a) in shared])
    ]


def scaling(report: Report, rows: list[Row]) -> Chart:
    curves: dict[str, list[Row]] = {}
    for row in rows:
        curves.setdefault(row.backend, []).append(row)
    points = {
        x: ([float(r.info.games) for r in rs], [r.time.value for r in rs])
        for x, rs in curves.items()
    }
    units, cost = plural(report.workload.unit), time_a_unit(report)
    falls = [
        f"{x} from {seconds(up[0])} to {seconds(up[-1])} at {amount(across[-1], 1)}"
        for x, (across, up) in points.items()
    ]
    titles = f"{capitalised(units)} in one call", capitalised(cost)
    return Chart(
        f"Line chart. The {cost} as calls get larger: {'; '.join(falls)}.",
        partial(
            plots.curves,
            "Larger calls spread the cost of calling",
            titles,
            _curves(report, points),
            None,
        ),
    )


def breakeven(report: Report, costs: list[Cost]) -> Chart:
    ceiling = 15 * max(cost.start for cost in costs)
    least = max(1.0, min(cost.start / cost.per_game for cost in costs) / 100)
    most = max(100 * least, max(ceiling / cost.per_game for cost in costs) / 2)
    sizes = [least * (most / least) ** (step / 100) for step in range(101)]
    points = {c.startup.backend: (sizes, [c.start + n * c.per_game for n in sizes]) for c in costs}
    units = plural(report.workload.unit)
    starts = [f"{cost.startup.backend} starts at {seconds(cost.start)}" for cost in costs]
    titles = f"{capitalised(units)} in a script that runs once", "Time, with start-up"
    return Chart(
        f"Line chart. A whole script's time against its number of {units}: {'; '.join(starts)}.",
        partial(
            plots.curves, "The lowest line finishes first", titles, _curves(report, points), ceiling
        ),
    )


def _curves(
    report: Report, points: dict[str, tuple[list[float], list[float]]]
) -> list[plots.Curve]:
    colours = _colours(report, [*points])
    return [plots.Curve(x, *points[x], colours[x], _strength(report, x) < 1) for x in points]


def _colours(report: Report, names: list[str]) -> dict[str, int]:
    """One for each tool, and one for each contender of no known tool."""
    families = [x.tool or name for name, x in report.workload.contenders.items()]
    own = {name: report.contender(name).tool or name for name in names}
    order = [*dict.fromkeys([*families, *own.values()])]
    return {name: order.index(family) for name, family in own.items()}


def _strength(report: Report, name: str) -> float:
    contender = report.contender(name)
    return _STRENGTH[contender.step] if contender.tool else 1.0
