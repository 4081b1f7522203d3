"""The page's charts, as SVG. Each is narrow enough to read on a phone."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from monte.figures import new_figure, saved
from monte.reports import breakeven
from monte.reports.document import amount, number, seconds
from monte.reports.model import TOOLS, Report, Row, backend_order
from monte.reports.speedups import REFERENCE, speedups
from monte.text import printable

WIDTH = 4.6
# Okabe and Ito's colours, which stay distinct under colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")


def speedup_bars(labels: list[str], columns: list[dict[str, Row]], width: float = WIDTH) -> bytes:
    """Bars from 1x with their intervals: one group for each backend, one colour for each report."""
    gains = [speedups(rows) for rows in columns]
    backends = sorted({name for column in gains for name in column}, key=backend_order)
    thickness = 0.78 / len(gains)
    legend = 0.22 * len(gains) if len(gains) > 1 else 0
    with new_figure(width, 0.7 + legend + len(backends) * (0.22 + 0.15 * len(gains))) as figure:
        axes = figure.subplots()
        ends, handles = [1.0], []
        for index, column in enumerate(gains):
            colour = PALETTE[index % len(PALETTE)]
            handles.append(Patch(color=colour))
            for name, gain in column.items():
                y = backends.index(name) + (index - (len(gains) - 1) / 2) * thickness
                low, high = gain.interval() if gain.freedom else (gain.value, gain.value)
                axes.barh(y, gain.value - 1, 0.9 * thickness, left=1, color=colour)
                axes.plot([low, high], [y, y], color="black", lw=1, marker="|", ms=5)
                axes.text(1.15 * max(high, 1), y, f"{number(gain.value)}x", va="center", size=8.5)
                ends += [low, high]
        axes.set_xscale("log")
        axes.set_xlim(min(ends), max(ends) ** 1.22 * 1.3)
        axes.set_ylim(len(backends) - 0.5, -0.5)
        axes.set_yticks(range(len(backends)), [_short(name, 16) for name in backends])
        axes.set_xlabel(f"Speed-up over {REFERENCE} (log scale)")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{number(x, 1)}x"))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        if legend:
            figure.legend(handles, [_short(x, 40) for x in labels], loc="outside upper right")
        return saved(figure, "svg")


def scaling_curves(report: Report) -> bytes:
    curves: dict[str, list[Row]] = {}
    for row in report.group("scaling"):
        curves.setdefault(row.backend, []).append(row)
    with new_figure(WIDTH, 4.3) as figure:
        axes = figure.subplots()
        for name, rows in curves.items():
            sizes, times = [row.side.games for row in rows], [row.median for row in rows]
            axes.plot(sizes, times, marker="o", ms=3, **_line(name))
        return _finish(figure, axes, list(curves), "Games a call", "Time a game")


def breakeven_curves(report: Report) -> bytes:
    costs = [c for c in breakeven.costs(report) if c.startup.side.note != breakeven.COLD]
    games = np.logspace(2, 9, 120)
    with new_figure(WIDTH, 4.3) as figure:
        axes = figure.subplots()
        for cost in costs:
            axes.plot(games, cost.start + games * cost.per_game, **_line(cost.startup.backend))
        starts = [cost.start for cost in costs] or [1.0]
        axes.set(xlim=(games[0], games[-1]), ylim=(min(starts) / 1.5, max(starts) * 15))
        names = [cost.startup.backend for cost in costs]
        return _finish(figure, axes, names, "Games in a one-off script", "Time, with start-up")


def _line(backend: str) -> dict[str, Any]:
    tool = backend_order(backend)[0]
    plain = backend in TOOLS
    return {"color": PALETTE[tool], "linestyle": "--" if plain else "-", "linewidth": 1.6}


def _finish(figure: Figure, axes: Axes, names: list[str], across: str, up: str) -> bytes:
    axes.set(xscale="log", yscale="log", xlabel=across, ylabel=up)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: amount(x, 1)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: seconds(y, 1)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(numticks=12))
        axis.set_minor_locator(NullLocator())
    axes.grid()
    labels = [_short(name, 14) for name in names]
    spacing = {"columnspacing": 0.8, "handletextpad": 0.4, "fontsize": 8}
    figure.legend(axes.lines, labels, loc="outside lower center", ncols=4, **spacing)
    return saved(figure, "svg")


def _short(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, max_lines=2, placeholder="...")
