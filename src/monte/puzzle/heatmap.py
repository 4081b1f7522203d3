"""The match-ups as a heatmap."""

import textwrap

import numpy as np

from monte.display.numbers import percent
from monte.display.plots import new_figure, saved
from monte.display.text import printable
from monte.puzzle.matchups import Matchup


def heatmap(matchups: list[Matchup], title: str, kind: str) -> bytes:
    """The picture as a "png", "svg" or "pdf" file."""
    names = list(dict.fromkeys(m.player for m in matchups))
    labels = [textwrap.fill(printable(name), 14) for name in names]
    chances = np.full((len(names), len(names)), np.nan)
    side = max(4.2, 1.6 + 0.8 * len(names))
    with new_figure(side + 1.4, side) as figure:
        axes = figure.subplots()
        for m in matchups:
            row, column = names.index(m.player), names.index(m.dealer)
            chances[row, column] = 100 * m.win
            ink = "white" if abs(m.win - 0.5) > 0.3 else "black"
            axes.text(column, row, percent(m.win), ha="center", va="center", color=ink, size=12)
            if m.draw:
                note = f"draw {percent(m.draw)}"
                axes.text(column, row + 0.27, note, ha="center", va="center", color=ink, size=7)
        # Orange to purple stays distinct under every common colour blindness.
        image = axes.imshow(chances, cmap="PuOr", vmin=0, vmax=100)
        figure.colorbar(image, label="My chance of winning", format="%d%%", ticks=range(0, 101, 25))
        slant = {"rotation": 40, "ha": "right"} if max(map(len, names)) > 8 else {}
        axes.set_xticks(range(len(names)), labels, minor=False, **slant)
        axes.set_yticks(range(len(names)), labels)
        axes.set(xlabel="His deck", ylabel="My deck", facecolor="#e6e6e6")
        axes.set_title(title, size=11)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        return saved(figure, kind)
