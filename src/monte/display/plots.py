"""Drawing charts. This imports Matplotlib, so import it only to draw."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, PercentFormatter

from monte.display.breaking import folded
from monte.display.content import (
    Chart,
    DotChart,
    Histogram,
    LineChart,
    Quantity,
    Tone,
    excerpt,
)
from monte.display.figures import as_file, colour, new_figure
from monte.display.numbers import amount, number, seconds
from monte.display.scales import Scale, lines_of
from monte.display.text import listed, micro, plain


class Size(Enum):
    """The width and the height of the plot in inches, and the font's size."""

    PHONE = (3.9, 2.6, 9.5)
    DESKTOP = (10.5, 3.0, 10.0)
    SLIDE = (11.0, 4.0, 11.0)

    def __init__(self, width: float, plot_height: float, font_size: float) -> None:
        self.width = width
        self.plot_height = plot_height
        self.font_size = font_size
        self.line_height = 1.35 * font_size / 72
        self.letters = int(width * 72 / (0.75 * font_size))  # that fit across it


MARKERS = "osD^vPX*"
MOST_DOTS = 24
LEGEND_COLUMN = 16  # letters; longer labels each get a line of their own

_TONES = {
    Tone.GOOD: colour(2),
    Tone.BAD: colour(5),
    Tone.UNSURE: colour(1),
    Tone.PLAIN: colour(0),
}
_WRITERS = {Quantity.COUNT: amount, Quantity.SECONDS: seconds, Quantity.NUMBER: number}


@dataclass(frozen=True)
class _Legend:
    labels: list[str]
    columns: int

    @classmethod
    def fitted(cls, labels: list[str], letters: int) -> "_Legend":
        columns = 1
        if all(len(label) <= LEGEND_COLUMN for label in labels):
            columns = letters // (LEGEND_COLUMN + 3)
        return cls([folded(label, letters - 4) for label in labels], columns)

    @property
    def lines(self) -> int:
        in_one_column = sum(map(_lines_in, self.labels))
        return math.ceil(in_one_column / self.columns)


@dataclass(frozen=True)
class _Canvas:
    figure: Figure
    axes: Axes
    letters: int  # that fit across it
    legend: _Legend

    def label_axes(self, x_label: str, y_label: str = "") -> None:
        self.axes.set_xlabel(folded(x_label, self.letters))
        self.axes.set_ylabel(folded(y_label, 34))

    def add_legend(self, marks: Sequence[Artist]) -> None:
        if self.legend.labels:
            self.axes.figure.legend(
                marks,
                self.legend.labels,
                loc="outside upper center",
                ncols=self.legend.columns,
            )


def draw(chart: Chart, file_format: str, size: Size = Size.SLIDE) -> bytes:
    """The chart as a "png", "svg" or "pdf" file."""
    if isinstance(chart, DotChart):
        return _draw_dots(chart, file_format, size)
    if isinstance(chart, LineChart):
        return _draw_lines(chart, file_format, size)
    return _draw_histogram(chart, file_format, size)


def _lines_in(text: str) -> int:
    return len(text.splitlines())


@contextmanager
def _canvas(
    title: str, subtitle: str, labels: list[str], size: Size, lines_inside: float = 0
) -> Iterator[_Canvas]:
    """It is as tall as its text needs."""
    line = size.line_height
    title = folded(plain(title), size.letters)
    subtitle = folded(plain(subtitle), size.letters)
    legend = _Legend.fitted(labels, size.letters)

    title_height = line * (_lines_in(title) + 0.6)
    heading_height = title_height + line * _lines_in(subtitle)
    plot_height = line * lines_inside or size.plot_height
    body_height = plot_height + line * (4 + 1.2 * legend.lines)

    with new_figure(size.width, heading_height + body_height, size.font_size) as figure:
        grid = figure.add_gridspec(2, height_ratios=(heading_height, body_height))
        heading = figure.add_subfigure(grid[0])
        body = figure.add_subfigure(grid[1])
        below_the_title = 1 - title_height / heading_height
        heading.text(0.01, below_the_title + 0.03, title, va="bottom", weight="bold")
        heading.text(0.01, below_the_title, subtitle, va="top")
        yield _Canvas(figure, body.subplots(), size.letters, legend)


def _draw_dots(chart: DotChart, file_format: str, size: Size) -> bytes:
    head, middle, tail = excerpt(chart.dots, MOST_DOTS, chart.both_ends_matter)
    dots = [*head, *tail]
    caption = chart.caption
    if left_out := len(middle) + len(chart.minor_dots):
        caption += f" {left_out:,} more are left out."
    names = [folded(plain(dot.name), size.letters // 2) for dot in dots]
    values = [micro(f"{dot.text} {dot.remark}") for dot in dots]
    lines = len(dots) * (0.3 + max(map(_lines_in, names)))
    scale = Scale.of(replace(chart, dots=dots, minor_dots=()))

    with _canvas(chart.title, caption, [], size, lines) as canvas:
        axes = canvas.axes
        for row, dot in enumerate(dots):
            ink = _TONES[dot.tone]
            axes.plot(scale.place(dot.value), row, "o", color=ink)
            if dot.interval:
                low, high = map(scale.place, dot.interval)
                axes.hlines(row, low, high, color=ink)
        for value, style in zip(lines_of(chart), ("-", "--"), strict=False):
            axes.axvline(scale.place(value), color="black", linestyle=style, lw=1)
        axes.set(xlim=(0, 1), ylim=(len(dots) - 0.5, -0.5))
        axes.set_xticks(
            list(map(scale.place, scale.ticks)), list(map(micro, scale.ticks.values()))
        )
        axes.set_yticks(range(len(dots)), names)
        axes.tick_params(length=0)
        axes.grid()
        on_the_right = axes.secondary_yaxis("right")
        on_the_right.set_yticks(range(len(dots)), values)
        on_the_right.tick_params(length=0)
        return as_file(canvas.figure, file_format)


def _draw_lines(chart: LineChart, file_format: str, size: Size) -> bytes:
    categories = chart.x_axis.categories
    subtitle = "Both axes have log scales."
    if categories:
        subtitle = "The vertical axis has a log scale."
    if chart.marks:
        subtitle += f" Dotted lines: {listed(chart.marks)}."

    with _canvas(chart.title, subtitle, list(chart.curves), size) as canvas:
        axes = canvas.axes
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
        for place in chart.marks.values():
            axes.axvline(place, color="black", linestyle=":", lw=1)
        return as_file(canvas.figure, file_format)


def _draw_histogram(chart: Histogram, file_format: str, size: Size) -> bytes:
    with _canvas(chart.title, "", list(chart.shares), size) as canvas:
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
