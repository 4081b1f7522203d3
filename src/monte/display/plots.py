"""Two kinds of chart, both of times on a log scale: bars with intervals, and curves."""

import math
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from monte.display.numbers import amount, seconds
from monte.display.text import printable

if TYPE_CHECKING:  # Matplotlib is slow to import, and only drawing needs it
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

PAGE_WIDTH, SLIDE = 4.8, (10, 5.625)  # inches; the first still reads on a phone
# Okabe and Ito's colours, which stay distinct under colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#C8B900", "#666666")
MOST_LABELLED = 28  # bars; more are drawn thin, and without their figures
MARKERS = "osD^vPX*"


@dataclass(frozen=True)
class Bar:
    value: float
    low: float
    high: float
    text: str
    colour: int
    strength: float = 1.0


@dataclass(frozen=True)
class Cluster:
    """The bars beside one name. A new family starts after a gap."""

    name: str
    bars: list[Bar]
    family: object = None


@dataclass(frozen=True)
class Curve:
    name: str
    across: list[float]
    up: list[float]
    colour: int
    dashed: bool


def bars(
    title: str, axis: str, clusters: list[Cluster], legend: list[str], kind: str, slide: bool
) -> bytes:
    from matplotlib.patches import Patch

    from monte.display.figures import new_figure, saved

    count = sum(len(cluster.bars) for cluster in clusters)
    names = [_folded(cluster.name, 30 if slide else 18) for cluster in clusters]
    rooms = [
        max(len(c.bars), 0.8 + 0.7 * x.count("\n")) for c, x in zip(clusters, names, strict=True)
    ]
    labelled = count <= MOST_LABELLED
    thickness = 0.19 if labelled else 0.075
    height = 1.4 + 0.11 * len(legend) + thickness * sum(rooms) + 0.1 * len(clusters)
    size = SLIDE if slide else (PAGE_WIDTH, height)
    points = 13 if slide and sum(rooms) <= 20 else 9
    with new_figure(*size) as figure:
        axes = figure.subplots()
        every = [bar for cluster in clusters for bar in cluster.bars]
        least = min(bar.value for bar in every) / 3
        most = max(bar.value for bar in every)
        y, ticks = 0.0, []
        for index, (cluster, room) in enumerate(zip(clusters, rooms, strict=True)):
            if index:
                y += (
                    0.6
                    if cluster.family != clusters[index - 1].family
                    else 0.1 + 0.3 * bool(legend)
                )
            ticks.append(y + room / 2)
            for place, bar in enumerate(cluster.bars):
                at = y + (room - len(cluster.bars)) / 2 + place + 0.5
                colour = PALETTE[bar.colour % len(PALETTE)]
                axes.barh(at, bar.value - least, 0.9, left=least, color=colour, alpha=bar.strength)
                low, high = max(bar.low, least), min(bar.high, 3 * bar.value)
                if math.isfinite(bar.high):
                    axes.plot(
                        [low, high], [at, at], color="black", lw=1, marker="|", ms=2 + 2 * labelled
                    )
                end = high if math.isfinite(bar.high) else bar.value
                axes.annotate(
                    bar.text * labelled,
                    (end, at),
                    (4, 0),
                    textcoords="offset points",
                    va="center",
                    size=points - 1,
                )
            y += room
        axes.set_xscale("log")
        longest = max(len(bar.text) for bar in every) if labelled else 2
        axes.set_xlim(least, most * (most / least) ** (longest * (0.017 if slide else 0.03)) * 1.2)
        axes.set_ylim(y + 0.2, -0.2)
        axes.set_yticks(ticks, names, size=points)
        axes.set_xlabel(_folded(axis, 90 if slide else 44), size=points)
        _log_ticks(axes.xaxis, seconds)
        axes.tick_params(axis="x", labelsize=points - 1)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        _entitle(figure, title, slide)
        if legend:
            handles = [Patch(color=colour) for colour in PALETTE[: len(legend)]]
            labels = [_folded(label, 24) for label in legend]
            columns = min(len(legend), 4 if slide else 2)
            figure.legend(
                handles, labels, loc="outside lower center", ncols=columns, fontsize=points
            )
        return saved(figure, kind)


def curves(
    title: str,
    axes_titles: tuple[str, str],
    lines: list[Curve],
    ceiling: float | None,
    kind: str,
    slide: bool,
) -> bytes:
    from monte.display.figures import new_figure, saved

    with new_figure(*SLIDE if slide else (PAGE_WIDTH, 4.2 + 0.1 * len(lines))) as figure:
        axes = figure.subplots()
        for line in lines:
            axes.plot(
                line.across,
                line.up,
                color=PALETTE[line.colour % len(PALETTE)],
                linestyle="--" if line.dashed else "-",
                marker=MARKERS[line.colour % len(MARKERS)],
                markerfacecolor="white" if line.dashed else None,
                markevery=0.12 if len(line.up) > 12 else 1,
                markersize=4.5,
            )
        axes.set(xscale="log", yscale="log")
        axes.set_xlabel(_folded(axes_titles[0], 50))
        axes.set_ylabel(_folded(axes_titles[1], 40))
        if ceiling:
            axes.set_ylim(min(min(line.up) for line in lines) / 1.5, ceiling)
        _log_ticks(axes.xaxis, amount)
        _log_ticks(axes.yaxis, seconds)
        axes.grid()
        _entitle(figure, title, slide)
        labels = [_folded(line.name, 22) for line in lines]
        figure.legend(
            axes.lines, labels, loc="outside lower center", ncols=2, handlelength=4, fontsize=9
        )
        return saved(figure, kind)


def _log_ticks(axis: "Axis", written: Callable[[float, int], str]) -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

    low, high = axis.get_view_interval()
    steps = (1, 3) if high < 100 * low else (1,)
    axis.set_major_locator(LogLocator(subs=steps, numticks=10 if high < 1e8 * low else 6))
    axis.set_major_formatter(FuncFormatter(lambda x, _: written(x, 1).replace(" us", " µs")))
    axis.set_minor_locator(NullLocator())


def _entitle(figure: "Figure", title: str, slide: bool) -> None:
    text = _folded(title, 70 if slide else 48)
    figure.suptitle(text, x=0.01, ha="left", size=16 if slide else 10.5, weight="bold")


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
