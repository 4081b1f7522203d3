"""Matplotlib's figures in our style, with no display. It is slow to import."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay distinct under colour blindness.
PALETTE = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#C8B900",
    "#666666",
)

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
def new_figure(width: float, height: float, font_size: float = 10) -> Iterator[Figure]:
    styles: list[Any] = ["default", _STYLE, {"font.size": font_size}]
    with style.context(styles), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure(figsize=(width, height), layout="constrained")


def as_file(figure: Figure, file_format: str) -> bytes:
    """`file_format` is "png", "svg" or "pdf"."""
    buffer = io.BytesIO()
    metadata = None
    if file_format == "svg":
        metadata = {"Date": None}
    figure.savefig(
        buffer,
        format=file_format,
        dpi=160,
        metadata=metadata,
    )
    return buffer.getvalue()


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]
