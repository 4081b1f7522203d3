"""Drawing with Matplotlib, with no display. It is slow to import, so import this only to draw."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, NullLocator

from monte.display.document import Chart
from monte.display.numbers import amount, seconds
from monte.display.text import micro, printable

PAGE_WIDTH, SLIDE = 3.9, (10, 5.625)  # inches; at the first, text still reads on a phone
# Okabe and Ito's colours, which stay distinct under colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#C8B900", "#666666")
MARKERS = "osD^vPX*"
MOST_LABELLED = 28  # bars; more are drawn thin, and without their figures

_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a name with dollar signs in it is only a name
    "svg.fonttype": "none",
    "svg.hashsalt": "monte",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e3e6ea",
    "legend.frameon": False,
}


@contextmanager
def new_figure(width: float, height: float, points: float = 10) -> Iterator[Figure]:
    with style.context(["default", _STYLE, {"font.size": points}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure(figsize=(width, height), layout="constrained")


def saved(figure: Figure, kind: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=160, metadata={"Date": None} if kind == "svg" else None)
    return buffer.getvalue()


def draw(chart: Chart, kind: str, slide: bool = False) -> bytes:
    """The chart as a "png", "svg" or "pdf" file, for a page or for a slide."""
    letters = 80 if slide else 38  # across
    names = [_folded(name, letters * 2 // 5) for name in chart.bars]
    labelled = sum(map(len, chart.bars.values())) <= MOST_LABELLED
    rooms = [  # in bars
        0.4 + max(len(bars), (1 + name.count("\n")) * (0.9 if labelled else 2))
        for name, bars in zip(names, chart.bars.values(), strict=True)
    ]
    legend = [_folded(label, 20) for label in chart.legend or chart.curves]
    height = 1.5 + 0.13 * len(legend) + ((0.18 if labelled else 0.08) * sum(rooms) or 2.6)
    width, height = SLIDE if slide else (PAGE_WIDTH, height)
    with new_figure(width, height, 13 if slide and sum(rooms) <= 22 else 9.5) as figure:
        grid = figure.add_gridspec(2, height_ratios=(0.45, height))
        top, body = (figure.add_subfigure(grid[row]) for row in (0, 1))
        top.suptitle(_folded(chart.title, letters), x=0.01, ha="left", weight="bold")
        axes = body.subplots()
        axes.set(xscale="log", xlabel=_folded(chart.across, letters), ylabel=_folded(chart.up, 34))
        marks = _bars(axes, chart, names, rooms, labelled, slide) if names else _curves(axes, chart)
        if legend:
            body.legend(marks, legend, loc="outside upper center", ncols=letters // 19)
        return saved(figure, kind)


def _bars(
    axes: Axes, chart: Chart, names: list[str], rooms: list[float], labelled: bool, slide: bool
) -> list[Any]:
    every = [bar for bars in chart.bars.values() for bar in bars]
    least, most = min(bar.value for bar in every) / 3, max(bar.value for bar in every)
    middles = [sum(rooms[:index]) + room / 2 for index, room in enumerate(rooms)]
    for middle, bars in zip(middles, chart.bars.values(), strict=True):
        for place, (value, (low, high), text, colour, strength) in enumerate(bars):
            at, shade = middle + place - (len(bars) - 1) / 2, PALETTE[colour % len(PALETTE)]
            axes.barh(at, value - least, 0.9, left=least, color=shade, alpha=strength)
            ends = (max(low, least), min(high, 3 * value)) if math.isfinite(high) else (value,)
            axes.plot(ends, [at] * len(ends), color="black", lw=1, marker="|", ms=2 * len(ends) - 2)
            axes.text(ends[-1], at, f"\xa0\xa0{micro(text)}" * labelled, va="center")
    longest = max(len(bar.text) for bar in every) if labelled else 2
    axes.set_xlim(least, most * (most / least) ** (longest * (0.017 if slide else 0.05)) * 1.2)
    axes.set(ylim=(sum(rooms), 0), yticks=middles, yticklabels=names)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    _log_ticks(axes.xaxis, seconds, 8 if slide else 4)
    return [Patch(color=colour) for colour in PALETTE[: len(chart.legend)]]


def _curves(axes: Axes, chart: Chart) -> list[Any]:
    for across, up, colour, dashed in chart.curves.values():
        look = ("--" if dashed else "-") + MARKERS[colour % len(MARKERS)]
        shade, every = PALETTE[colour % len(PALETTE)], 0.12 if len(up) > 12 else 1
        axes.plot(across, up, look, c=shade, mfc="w" if dashed else shade, markevery=every, ms=4)
    axes.set_yscale("log")
    axes.set_ylim(min(min(curve.up) for curve in chart.curves.values()) / 1.5, chart.ceiling)
    axes.grid()
    _log_ticks(axes.xaxis, amount, 6)
    _log_ticks(axes.yaxis, seconds, 8)
    return [*axes.lines]


def _log_ticks(axis: Axis, written: Callable[[float, int], str], most: int) -> None:
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 3) if high < 30 * low else (1,), numticks=most))
    axis.set_major_formatter(lambda x, _: micro(written(x, 1)))
    axis.set_minor_locator(NullLocator())


def _folded(text: str, width: int) -> str:
    """On up to three lines. If more must go, the end stays, as that is where names differ."""
    text = printable(text)
    if len(text) > 2.5 * width:
        text = f"{text[:width]}...{text[-width:]}"
    lines = [""]
    for piece in re.findall(r"\[?[^\s\[_:/]+[\s_:/]*|.", text):  # a test's name has no spaces
        for part in textwrap.wrap(piece, width, drop_whitespace=False):
            if len((lines[-1] + part).rstrip()) > width:
                lines.append("")
            lines[-1] += part
    return "\n".join(line.strip() for line in lines)
