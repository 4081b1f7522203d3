"""Drawing charts. This imports Matplotlib, so import it only to draw."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, NullLocator, PercentFormatter

from monte.display.document import Bar, BarChart, Chart, Histogram, LineChart, Quantity
from monte.display.figures import PALETTE, as_file, colour, folded, new_figure
from monte.display.numbers import amount, number, seconds
from monte.display.text import micro

PAGE_WIDTH = 3.9  # inches, at which text still reads on a phone
SLIDE_SIZE = (10.0, 5.625)
PLOT_HEIGHT = 2.6  # inches, for a chart whose content does not set it
MARKERS = "osD^vPX*"
MOST_LABELLED_BARS = 28  # more are drawn thin, and without their figures
MOST_BARS_IN_LARGE_TYPE = 22

_WRITERS = {Quantity.COUNT: amount, Quantity.SECONDS: seconds, Quantity.NUMBER: number}


@dataclass(frozen=True)
class _Canvas:
    figure: Figure
    axes: Axes
    letters: int  # that fit across it
    legend: list[str]

    def label_axes(self, x_label: str, y_label: str = "") -> None:
        self.axes.set_xlabel(folded(x_label, self.letters))
        self.axes.set_ylabel(folded(y_label, 34))

    def add_legend(self, marks: Sequence[Artist]) -> None:
        if self.legend:
            labels = [folded(label, 20) for label in self.legend]
            columns = self.letters // 19
            self.axes.figure.legend(
                marks,
                labels,
                loc="outside upper center",
                ncols=columns,
            )


def draw(chart: Chart, file_format: str, slide: bool = False) -> bytes:
    """The chart as a "png", "svg" or "pdf" file, for a page or for a slide."""
    if isinstance(chart, BarChart):
        return _draw_bars(chart, file_format, slide)
    if isinstance(chart, LineChart):
        return _draw_lines(chart, file_format, slide)
    return _draw_histogram(chart, file_format, slide)


def _letters_across(slide: bool) -> int:
    return 80 if slide else 38


@contextmanager
def _canvas(
    title: str,
    legend: list[str],
    slide: bool,
    plot_height: float = PLOT_HEIGHT,
    crowded: bool = False,
) -> Iterator[_Canvas]:
    width, height = SLIDE_SIZE
    if not slide:
        width = PAGE_WIDTH
        height = 1.5 + 0.13 * len(legend) + plot_height
    font_size = 9.5
    if slide and not crowded:
        font_size = 13
    letters = _letters_across(slide)
    with new_figure(width, height, font_size) as figure:
        grid = figure.add_gridspec(2, height_ratios=(0.45, height))
        heading = figure.add_subfigure(grid[0])
        heading.suptitle(
            folded(title, letters),
            x=0.01,
            ha="left",
            weight="bold",
        )
        body = figure.add_subfigure(grid[1])
        yield _Canvas(
            figure,
            axes=body.subplots(),
            letters=letters,
            legend=legend,
        )


def _draw_bars(chart: BarChart, file_format: str, slide: bool) -> bytes:
    groups = list(chart.bars.values())
    every_bar = [bar for bars in groups for bar in bars]
    labelled = len(every_bar) <= MOST_LABELLED_BARS
    name_width = _letters_across(slide) * 2 // 5
    names = [folded(name, name_width) for name in chart.bars]
    middles, total = _places_of_groups(names, groups, labelled)
    inches = total * (0.18 if labelled else 0.08)
    crowded = total > MOST_BARS_IN_LARGE_TYPE

    with _canvas(chart.title, chart.legend, slide, inches, crowded) as canvas:
        axes = canvas.axes
        axes.set_xscale("log")
        canvas.label_axes(chart.x_label)
        left, right = _bar_limits(every_bar, labelled, slide)
        for middle, bars in zip(middles, groups, strict=True):
            for index, bar in enumerate(bars):
                place = middle + index - (len(bars) - 1) / 2
                _draw_bar(axes, bar, place, left, labelled)
        axes.set_xlim(left, right)
        axes.set(ylim=(total, 0), yticks=middles, yticklabels=names)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        _log_ticks(axes.xaxis, Quantity.SECONDS, most=8 if slide else 4)
        colours = PALETTE[: len(chart.legend)]
        canvas.add_legend([Patch(color=each) for each in colours])
        return as_file(canvas.figure, file_format)


def _places_of_groups(
    names: list[str],
    groups: list[list[Bar]],
    labelled: bool,
) -> tuple[list[float], float]:
    """The middle of each name's bars, and the height of them all, in bars."""
    line_height = 0.9 if labelled else 2
    middles = []
    total = 0.0
    for name, bars in zip(names, groups, strict=True):
        lines = 1 + name.count("\n")
        height = 0.4 + max(len(bars), lines * line_height)
        middles.append(total + height / 2)
        total += height
    return middles, total


def _bar_limits(bars: list[Bar], labelled: bool, slide: bool) -> tuple[float, float]:
    """The ends of the axis, with room for the text after the longest bar."""
    left = min(bar.seconds for bar in bars) / 3
    longest = max(bar.seconds for bar in bars)
    letters = 2
    if labelled:
        letters = max(len(bar.text) for bar in bars)
    share_for_text = letters * (0.017 if slide else 0.05)
    return left, longest * (longest / left) ** share_for_text * 1.2


def _draw_bar(
    axes: Axes,
    bar: Bar,
    place: float,
    left: float,
    labelled: bool,
) -> None:
    length = bar.seconds - left
    axes.barh(
        place,
        length,
        0.9,
        left=left,
        color=colour(bar.colour),
        alpha=bar.opacity,
    )
    low, high = bar.interval
    end = bar.seconds
    if math.isfinite(high):
        end = min(high, 3 * bar.seconds)
        whisker = [max(low, left), end]
        axes.plot(
            whisker,
            [place, place],
            color="black",
            lw=1,
            marker="|",
            ms=2,
        )
    if labelled:
        label = f"\xa0\xa0{micro(bar.text)}"
        axes.text(end, place, label, va="center")


def _draw_lines(chart: LineChart, file_format: str, slide: bool) -> bytes:
    with _canvas(chart.title, list(chart.curves), slide) as canvas:
        axes = canvas.axes
        categories = chart.x_axis.categories
        axes.set_xscale("linear" if categories else "log")
        canvas.label_axes(chart.x_axis.label, chart.y_axis.label)
        for curve in chart.curves.values():
            ink = colour(curve.colour)
            axes.plot(
                curve.x,
                curve.y,
                linestyle="--" if curve.dashed else "-",
                color=ink,
                marker=MARKERS[curve.colour % len(MARKERS)],
                markerfacecolor="w" if curve.dashed else ink,
                markevery=0.12 if len(curve.y) > 12 else 1,
                markersize=4,
            )
            if curve.intervals:
                lows, highs = zip(*curve.intervals, strict=True)
                axes.fill_between(
                    curve.x,
                    lows,
                    highs,
                    color=ink,
                    alpha=0.2,
                    lw=0,
                )
        lowest = min(min(curve.y) for curve in chart.curves.values())
        axes.set_yscale("log")
        axes.set_ylim(lowest / 1.5, chart.y_axis.ceiling)
        axes.grid()
        if categories:
            ticks = [folded(category, 10) for category in categories]
            axes.set_xticks(range(len(ticks)), ticks)
        else:
            _log_ticks(axes.xaxis, chart.x_axis.quantity, most=6)
        _log_ticks(axes.yaxis, chart.y_axis.quantity, most=8)
        canvas.add_legend(list(axes.lines))
        return as_file(canvas.figure, file_format)


def _draw_histogram(chart: Histogram, file_format: str, slide: bool) -> bytes:
    with _canvas(chart.title, list(chart.shares), slide) as canvas:
        axes = canvas.axes
        canvas.label_axes(chart.x_label, "Share")
        below, *above = chart.shares.values()
        marks = [axes.stairs(below, chart.bin_edges, fill=True, color="#b8c2cc")]
        for index, shares in enumerate(above):
            ink = colour(5 + index)
            outline = axes.stairs(shares, chart.bin_edges, color=ink)
            marks.append(outline)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.locator_params(axis="x", nbins=5)
        canvas.add_legend(marks)
        return as_file(canvas.figure, file_format)


def _log_ticks(axis: DrawnAxis, quantity: Quantity, most: int) -> None:
    low, high = axis.get_view_interval()
    multiples = (1, 3) if high < 30 * low else (1,)
    write = _WRITERS[quantity]
    axis.set_major_locator(LogLocator(subs=multiples, numticks=most))
    axis.set_major_formatter(lambda value, _: micro(write(value, 1)))
    axis.set_minor_locator(NullLocator())
