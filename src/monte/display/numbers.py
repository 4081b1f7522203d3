"""Numbers as people read them."""

import math
from fractions import Fraction

WIDEST = 20  # from one end of an interval to the other; a wider one says nothing


def number(value: float, digits: int = 3) -> str:
    """So many significant digits, with no exponent in any likely range."""
    if not value or not 1e-6 < abs(value) < 1e15:
        return f"{value:.{digits}g}"
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.{max(0, digits - 1 - math.floor(math.log10(abs(rounded))))}f}"


def _scaled(value: float, units: dict[str, float]) -> tuple[str, float]:
    fitting = [unit for unit in units.items() if float(f"{value:.3g}") >= unit[1]]
    return fitting[-1] if fitting else next(iter(units.items()))


def time_unit(value: float) -> tuple[str, float]:
    return _scaled(value, {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0})


def seconds(value: float, digits: int = 3) -> str:
    unit, size = time_unit(value)
    return f"{number(value / size, digits)} {unit}"


def amount(value: float, digits: int = 3) -> str:
    unit, size = _scaled(value, {"": 1.0, "k": 1e3, "M": 1e6, "G": 1e9})
    return number(value / size, digits) + unit


def percent(chance: Fraction | float, decimals: int = 1) -> str:
    """A percentage that is never rounded to a certainty."""
    least = 10**-decimals
    if 0 < chance * 100 < least:
        return f"<{least:.{decimals}f}%"
    if 100 - least < chance * 100 < 100:
        return f">{100 - least:.{decimals}f}%"
    return f"{float(chance):.{decimals}%}"


def short_fraction(chance: Fraction | float) -> str:
    return str(chance) if isinstance(chance, Fraction) and 1 < chance.denominator < 10**8 else ""


def span(low: float, high: float, digits: int = 3, rough: bool = False) -> str:
    """An interval in round brackets, or a mere range in square ones."""
    ends = number(low, digits), number(high, digits)
    if not math.isfinite(high):
        return "(spread unknown)"
    if rough:
        return f"[{' to '.join(ends)}]"
    if high > WIDEST * low:
        return "(too few runs to tell)"
    return f"({(' to ' if 'e' in ''.join(ends) else '-').join(ends)})"  # a hyphen is not a sign
