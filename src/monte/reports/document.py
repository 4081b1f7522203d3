"""What is to be said, as plain text and tables, apart from how it is drawn."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # it loads SciPy, which `monte solve` can do without
    from monte.reports.estimates import Estimate


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these align left, and the rest right


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[str | Table]
    topic: str = ""  # which charts go with it on a page


def number(value: float, digits: int = 3) -> str:
    """So many significant digits, with no exponent in any likely range."""
    if not value or not 1e-6 < value < 1e15:
        return f"{value:.{digits}g}"
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.{max(0, digits - 1 - math.floor(math.log10(rounded)))}f}"


def _scaled(value: float, units: dict[str, float]) -> tuple[str, float]:
    fitting = [unit for unit in units.items() if float(f"{value:.3g}") >= unit[1]]
    return fitting[-1] if fitting else next(iter(units.items()))


def _time_unit(value: float) -> tuple[str, float]:
    return _scaled(value, {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0})


def seconds(value: float, digits: int = 3) -> str:
    unit, size = _time_unit(value)
    return f"{number(value / size, digits)} {unit}"


def amount(value: float, digits: int = 3) -> str:
    unit, size = _scaled(value, {"": 1.0, "k": 1e3, "M": 1e6, "G": 1e9})
    return number(value / size, digits) + unit


def span(low: float, high: float) -> str:
    return f"({number(low)}-{number(high)})" if math.isfinite(high) else "(spread unknown)"


def time_with_interval(estimate: "Estimate") -> str:
    _, size = _time_unit(estimate.value)
    low, high = estimate.interval()
    return f"{seconds(estimate.value)} {span(low / size, high / size)}"


def times_with_interval(estimate: "Estimate") -> str:
    return f"{number(estimate.value)}x {span(*estimate.interval())}"
