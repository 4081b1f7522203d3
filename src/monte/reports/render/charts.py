"""What each chart shows, and how it is described to someone who cannot see it."""

from monte.display.document import Bar, Chart, Curve
from monte.display.numbers import amount, number, seconds
from monte.display.text import capitalised, counted, few, plural
from monte.reports.analyse import speedups
from monte.reports.analyse.breakeven import Cost
from monte.reports.analyse.comparison import Comparison
from monte.reports.model import Report, Row
from monte.reports.render.wording import row_names, time_a_unit
from monte.stats.estimates import Time

MOST_REPORTS = 8  # more would share colours
MOST_BARS = 24  # for another project's rows

_STRENGTH = {"": 0.35, "unchanged": 0.35, "ported": 0.62, "tuned": 1.0}


def lead(comparison: Comparison) -> Chart | None:
    """Times, so that the shorter bar is always the faster one."""
    reports, first = comparison.reports, comparison.reports[0]
    legend = [report.label for report in reports if 1 < len(reports) <= MOST_REPORTS]
    axis = f"{capitalised(time_a_unit(first))} (log scale; shorter is faster)"
    names, matches = row_names(comparison), comparison.ranked_groups.get(first.main_group)
    if matches:
        title = first.workload.groups[first.main_group].title
        names = {match.name: match.row.info.title for match in matches}
    else:
        every = [match for match in comparison.by_change if match.row.median]
        matches = every[: max(3, MOST_BARS // max(2, len(reports)))]
        title = "Time of each benchmark"
        if len(matches) < len(every):
            which = "most changed" if legend else "slowest"
            title = f"The {len(matches)} {which} of {counted(len(every), 'benchmark')}"
    bars = {
        names[x.name]: [_bar(row.time, i) for i, row in enumerate(x.rows) if row and row.median]
        for x in matches
    }
    if len(reports) > MOST_REPORTS:
        title = "Average time in each report"
        bars = {label: [_bar(time, 0)] for label, time in comparison.mean_times().items()}
    elif len(reports) == 1 and (rows := speedups.main_rows(first)):
        gains = speedups.speedups_in(first, first.main_group, *first.groups("unchanged"))
        axis += f", and speed-up over {first.workload.reference}" * bool(gains)
        texts = {name: f", {number(gain.value)}x" for name, gain in gains.items()}
        look = _looks(first, [*rows])
        bars = {x.info.title: [_bar(x.time, *look[k], texts.get(k, ""))] for k, x in rows.items()}
    bars = {name: each for name, each in bars.items() if each}
    said = (f"{x}, {' and '.join(seconds(bar.value) for bar in each)}" for x, each in bars.items())
    text = f"Bar chart. {title}{f', for {few(legend, 8)}' * bool(legend)}: {'; '.join(said)}."
    return Chart(title, text, axis, bars=bars, legend=legend) if bars else None


def _bar(time: Time, colour: int, strength: float = 1.0, more: str = "") -> Bar:
    return Bar(time.value, time.estimate().interval(), seconds(time.value) + more, colour, strength)


def scaling(report: Report, rows: list[Row]) -> Chart:
    curves = _curves(report, [(row.backend, row.info.games, row.time.value) for row in rows])
    falls = (
        f"{name} from {seconds(x.up[0])} to {seconds(x.up[-1])} at {amount(x.across[-1], 1)}"
        for name, x in curves.items()
    )
    cost, size = time_a_unit(report), f"{capitalised(plural(report.workload.unit))} in one call"
    text = f"Line chart. The {cost} as calls get larger: {'; '.join(falls)}."
    title = "Larger calls spread the cost of calling"
    return Chart(title, text, size, capitalised(cost), curves=curves)


def breakeven(report: Report, costs: list[Cost]) -> Chart:
    ceiling = 15 * max(cost.start for cost in costs)
    least = max(1.0, min(cost.start / cost.per_game for cost in costs) / 100)
    most = max(100 * least, max(ceiling / cost.per_game for cost in costs) / 2)
    sizes = [least * (most / least) ** (step / 100) for step in range(101)]
    points = [(c.startup.backend, n, c.start + n * c.per_game) for c in costs for n in sizes]
    units = plural(report.workload.unit)
    starts = [f"{cost.startup.backend} starts at {seconds(cost.start)}" for cost in costs]
    text = f"Line chart. A whole script's time against its number of {units}: {'; '.join(starts)}."
    axes = f"{capitalised(units)} in a script that runs once", "Time, with start-up"
    curves = _curves(report, points)
    return Chart("The lowest line finishes first", text, *axes, curves=curves, ceiling=ceiling)


def _curves(report: Report, points: list[tuple[str, float, float]]) -> dict[str, Curve]:
    looks = _looks(report, [name for name, _, _ in points])
    curves = {name: Curve([], [], colour, shade < 1) for name, (colour, shade) in looks.items()}
    for name, across, up in points:
        curves[name].across.append(across)
        curves[name].up.append(up)
    return curves


def _looks(report: Report, names: list[str]) -> dict[str, tuple[int, float]]:
    """A colour for each tool, or contender of no known tool, and a strength for each step."""
    known = {name: report.contender(name) for name in (*report.workload.contenders, *names)}
    colours = [*dict.fromkeys(x.tool or name for name, x in known.items())]
    strengths = {name: _STRENGTH[x.step] if x.tool else 1.0 for name, x in known.items()}
    return {name: (colours.index(known[name].tool or name), strengths[name]) for name in names}
