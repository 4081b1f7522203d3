"""The match-ups as a heatmap."""

import textwrap

import numpy as np
from matplotlib.axes import Axes

from monte.display.figures import as_file, new_figure
from monte.display.numbers import percent
from monte.display.text import printable
from monte.riddle.matchups import Matchup

LONGEST_LEVEL_LABEL = 8  # characters; longer ones are slanted


def heatmap(matchups: list[Matchup], title: str, file_format: str) -> bytes:
    """The picture as a "png", "svg" or "pdf" file."""
    names = list(dict.fromkeys(matchup.player for matchup in matchups))
    shape = (len(names), len(names))
    chances = np.full(shape, np.nan)
    inches = max(4.2, 1.6 + 0.8 * len(names))
    with new_figure(inches + 1.4, inches) as figure:
        axes = figure.subplots()
        for matchup in matchups:
            row = names.index(matchup.player)
            column = names.index(matchup.dealer)
            chances[row, column] = 100 * matchup.win
            _write_in_cell(axes, row, column, matchup)
        # Orange to purple stays distinct under every common colour blindness.
        image = axes.imshow(
            chances,
            cmap="PuOr",
            vmin=0,
            vmax=100,
        )
        figure.colorbar(
            image,
            label="My chance of winning",
            format="%d%%",
            ticks=range(0, 101, 25),
        )
        _label(axes, names, title)
        return as_file(figure, file_format)


def _write_in_cell(axes: Axes, row: int, column: int, matchup: Matchup) -> None:
    ink = "black"
    if abs(matchup.win - 0.5) > 0.3:
        ink = "white"

    def write(text: str, height: float, size: int) -> None:
        axes.text(
            column,
            height,
            text,
            ha="center",
            va="center",
            color=ink,
            size=size,
        )

    write(percent(matchup.win), row, size=12)
    if matchup.draw:
        write(f"draw {percent(matchup.draw)}", row + 0.27, size=7)


def _label(axes: Axes, names: list[str], title: str) -> None:
    places = range(len(names))
    labels = [textwrap.fill(printable(name), 14) for name in names]
    if max(len(name) for name in names) > LONGEST_LEVEL_LABEL:
        axes.set_xticks(places, labels, rotation=40, ha="right")
    else:
        axes.set_xticks(places, labels)
    axes.set_yticks(places, labels)
    axes.set(xlabel="His deck", ylabel="My deck", facecolor="#e6e6e6")
    axes.set_title(title, size=11)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
