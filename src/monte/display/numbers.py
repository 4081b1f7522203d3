"""Numbers as people read them."""

import math
from fractions import Fraction
from typing import NamedTuple

WIDEST_INTERVAL = 20  # its high end over its low one; a wider one says nothing


class Unit(NamedTuple):
    symbol: str
    size: float


_TIME_UNITS = [Unit("ns", 1e-9), Unit("us", 1e-6), Unit("ms", 1e-3), Unit("s", 1.0)]
_COUNT_UNITS = [Unit("", 1.0), Unit("k", 1e3), Unit("M", 1e6), Unit("G", 1e9)]
_COUNT_WORDS = [
    Unit("", 1.0),
    Unit("million", 1e6),
    Unit("billion", 1e9),
    Unit("trillion", 1e12),
]


def number(value: float, digits: int = 3) -> str:
    """So many significant digits, with no exponent in any likely range."""
    with_any_exponent = f"{value:.{digits}g}"
    if not 1e-6 < abs(value) < 1e15:
        return with_any_exponent
    rounded = float(with_any_exponent)
    magnitude = math.floor(math.log10(abs(rounded)))
    decimals = max(0, digits - 1 - magnitude)
    return f"{rounded:,.{decimals}f}"


def _largest_fitting(value: float, units: list[Unit]) -> Unit:
    rounded = float(f"{value:.3g}")
    fitting = [unit for unit in units if rounded >= unit.size]
    if fitting:
        return fitting[-1]
    return units[0]


def time_unit(value: float) -> Unit:
    return _largest_fitting(value, _TIME_UNITS)


def seconds(value: float, digits: int = 3) -> str:
    unit = time_unit(value)
    figure = number(value / unit.size, digits)
    return f"{figure} {unit.symbol}"


def amount(value: float, digits: int = 3) -> str:
    unit = _largest_fitting(value, _COUNT_UNITS)
    return number(value / unit.size, digits) + unit.symbol


def count_in_words(count: float) -> str:
    """To two digits, for a sentence: 7, 23,000 or 1.4 million."""
    if count < 10:
        return f"{count:.0f}"
    unit = _largest_fitting(float(f"{count:.2g}"), _COUNT_WORDS)
    return f"{number(count / unit.size, 2)} {unit.symbol}".strip()


def percent(chance: Fraction | float, decimals: int = 1) -> str:
    """A percentage that is never rounded to a certainty."""
    least = 10**-decimals
    most = 100 - least
    if 0 < chance * 100 < least:
        return f"<{least:.{decimals}f}%"
    if most < chance * 100 < 100:
        return f">{most:.{decimals}f}%"
    return f"{float(chance):.{decimals}%}"


def short_fraction(chance: Fraction | float) -> str:
    """Such as 541/1815, or "" where that would be long or would add nothing."""
    if isinstance(chance, Fraction) and 1 < chance.denominator < 10**8:
        return str(chance)
    return ""


def percent_change(ratio: float, decimals: int = 0) -> str:
    """Such as +12%. A ratio near zero keeps two digits, so it never reads as -100%."""
    if 0 < ratio < 0.1:
        decimals = max(decimals, math.ceil(-math.log10(ratio)) - 1)
    change = round(100 * (ratio - 1), decimals)
    if change == 0:
        return f"{0:.{decimals}f}%"
    return f"{change:+,.{decimals}f}%"


def span(low: float, high: float, digits: int = 3, mere_range: bool = False) -> str:
    """A confidence interval in round brackets, or a mere range in square ones."""
    start = number(low, digits)
    end = number(high, digits)
    has_exponent = "e" in start + end  # beside which a hyphen would read as a sign
    link = " to " if mere_range or has_exponent else "-"
    return _bracketed(start + link + end, low, high, mere_range)


def change_with_span(ratio: float, low: float, high: float, mere_range: bool) -> str:
    """Such as -1% (-7% to +10%). A narrow span gets the decimals to show its width."""
    points = 100 * (high - low)
    decimals = 0 if points >= 3 else 1 if points >= 0.2 else 2
    ends = f"{percent_change(low, decimals)} to {percent_change(high, decimals)}"
    return (
        f"{percent_change(ratio, decimals)} {_bracketed(ends, low, high, mere_range)}"
    )


def _bracketed(ends: str, low: float, high: float, mere_range: bool) -> str:
    if not math.isfinite(high):
        return "(spread unknown)"
    if mere_range:
        return f"[{ends}]"
    if high > WIDEST_INTERVAL * low:
        return "(too few runs to tell)"
    return f"({ends})"
