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

from monte.display.breaking import folded
from monte.display.document import Bar, BarChart, Chart, Histogram, LineChart, Quantity
from monte.display.figures import PALETTE, as_file, colour, new_figure
from monte.display.numbers import amount, number, seconds
from monte.display.text import listed, micro, printable

PAGE_WIDTH = 3.9  # inches, at which text still reads on a phone
SLIDE_SIZE = (10.0, 5.625)
PLOT_HEIGHT = 2.6  # inches, for a chart whose content does not set it
MARKERS = "osD^vPX*"
MOST_LABELLED_BARS = 28  # more are drawn thin, and without their figures
MOST_BARS_IN_LARGE_TYPE = 22
LINE_HEIGHT = 1.35 / 72  # inches, for each point of the font's size
LEGEND_COLUMN = 16  # letters; longer labels each get a line of their own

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


def draw(chart: Chart, file_format: str, slide: bool = False) -> bytes:
    """The chart as a "png", "svg" or "pdf" file, for a page or for a slide."""
    if isinstance(chart, BarChart):
        return _draw_bars(chart, file_format, slide)
    if isinstance(chart, LineChart):
        return _draw_lines(chart, file_format, slide)
    return _draw_histogram(chart, file_format, slide)


def _letters_across(slide: bool) -> int:
    return 80 if slide else 38


def _lines_in(text: str) -> int:
    return len(text.splitlines())


@contextmanager
def _canvas(
    title: str,
    subtitle: str,
    labels: list[str],
    slide: bool,
    plot_height: float = PLOT_HEIGHT,
    crowded: bool = False,
) -> Iterator[_Canvas]:
    """It is as tall as its text needs, and a slide is at least as tall as usual."""
    font_size = 9.5
    if slide and not crowded:
        font_size = 13
    line = font_size * LINE_HEIGHT
    letters = _letters_across(slide)
    title = folded(title, letters)
    subtitle = folded(subtitle, letters)
    legend = _Legend.fitted(labels, letters)

    title_height = line * (_lines_in(title) + 0.6)
    heading_height = title_height + line * _lines_in(subtitle)
    body_height = plot_height + line * (4 + 1.2 * legend.lines)
    width = PAGE_WIDTH
    if slide:
        width, usual_height = SLIDE_SIZE
        body_height = max(body_height, usual_height - heading_height)

    with new_figure(width, heading_height + body_height, font_size) as figure:
        grid = figure.add_gridspec(2, height_ratios=(heading_height, body_height))
        heading = figure.add_subfigure(grid[0])
        body = figure.add_subfigure(grid[1])
        below_the_title = 1 - title_height / heading_height
        heading.text(0.01, below_the_title + 0.03, title, va="bottom", weight="bold")
        heading.text(0.01, below_the_title, subtitle, va="top")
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
    captions = _captions(list(chart.bars), _letters_across(slide))
    middles, total = _places_of_groups(captions, groups, labelled)
    inches = total * (0.18 if labelled else 0.09)
    crowded = total > MOST_BARS_IN_LARGE_TYPE
    scale = "Log scale. A shorter bar is faster."

    with _canvas(chart.title, scale, chart.legend, slide, inches, crowded) as canvas:
        axes = canvas.axes
        axes.set_xscale("log")
        canvas.label_axes(chart.x_label)
        left, right = _bar_limits(every_bar, labelled, slide)
        for middle, bars, caption in zip(middles, groups, captions, strict=True):
            first = middle - (len(bars) - 1) / 2
            _draw_caption(axes, caption, left, first - 0.6)
            for index, bar in enumerate(bars):
                _draw_bar(axes, bar, first + index, left, labelled)
        axes.set_xlim(left, right)
        axes.set(ylim=(total, 0), yticks=[])
        if not any(captions):
            axes.set_yticks(middles, map(printable, chart.bars))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        _log_ticks(axes.xaxis, Quantity.SECONDS, most=8 if slide else 4)
        colours = PALETTE[: len(chart.legend)]
        canvas.add_legend([Patch(color=each) for each in colours])
        return as_file(canvas.figure, file_format)


def _captions(names: list[str], letters: int) -> list[str]:
    """Names go above their bars, unless all are short enough to stand beside them."""
    if all(len(name) < letters / 2 for name in names):
        return [""] * len(names)
    return [folded(name, letters) for name in names]


def _draw_caption(axes: Axes, caption: str, left: float, bottom: float) -> None:
    axes.annotate(
        caption,
        (left, bottom),
        xytext=(3, 0),
        textcoords="offset points",
        va="bottom",
    )


def _places_of_groups(
    captions: list[str],
    groups: list[list[Bar]],
    labelled: bool,
) -> tuple[list[float], float]:
    """The middle of each name's bars, and the height of them all, in bars."""
    line_height = 1 if labelled else 2
    middles = []
    total = 0.0
    for caption, bars in zip(captions, groups, strict=True):
        total += line_height * _lines_in(caption)
        height = 0.4 + max(len(bars), line_height)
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
    categories = chart.x_axis.categories
    subtitle = "Both axes have log scales."
    if categories:
        subtitle = "The vertical axis has a log scale."
    if chart.marks:
        subtitle += f" Dotted lines: {listed(chart.marks)}."

    with _canvas(chart.title, subtitle, list(chart.curves), slide) as canvas:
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


def _draw_histogram(chart: Histogram, file_format: str, slide: bool) -> bytes:
    with _canvas(chart.title, "", list(chart.shares), slide) as canvas:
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
