"""Checks on whole numbers, with errors that name the argument and the value."""

import operator
import os
import reprlib
from typing import SupportsIndex, cast

from monte.system.errors import UsageError

MAX_SEED = 2**64 - 1
MAX_GAMES = 10**18
MAX_RUNS = 50


def quoted(value: object) -> str:
    """A value as an error quotes it: escaped, and cut short when long."""
    if isinstance(value, int) and value.bit_length() > 1000:
        return "a number of over 300 digits"
    return reprlib.repr(value)


def whole_number(
    name: str,
    value: object,
    low: int | None = None,
    high: int | None = None,
) -> int:
    if isinstance(value, bool) or not hasattr(type(value), "__index__"):
        raise TypeError(f"{name} must be a whole number, not {quoted(value)}")
    number = operator.index(cast(SupportsIndex, value))
    too_low = low is not None and number < low
    too_high = high is not None and number > high
    if too_low or too_high:
        limits = f"at least {low:,}"
        if high is not None:
            limits = f"from {low:,} to {high:,}"
        raise UsageError(f"{name} must be {limits}, not {quoted(number)}")
    return number


def chosen_seed(name: str, seed: object) -> int:
    """The seed that was given, or else a new one."""
    if seed is None:
        # Short enough to type, and to survive a JSON reader that has only doubles.
        return int.from_bytes(os.urandom(6))
    return whole_number(name, seed, 0, MAX_SEED)
