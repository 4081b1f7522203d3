"""The log scale of a dot chart: where it ends, and which round values get a tick."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from monte.display.content import DotChart, Quantity
from monte.display.numbers import percent_change, seconds

MARGIN = 0.05  # of the data's span, at each end
NARROWEST = 1.04  # the axis's high end over its low one
ROOM_FOR_A_TICK = 0.2  # of the axis, so that their labels stay apart on a phone

_POWERS = sorted(range(-12, 13), key=abs)
_ROUND_PERCENTS = (100, -50, 400, -80, 50, 20, -20, 10, -10, 5, -5, 2, -2, 1, -1)
# The roundest first, as those get the room.
_ROUND_CHANGES = [10.0**power for power in _POWERS] + [
    1 + percent / 100 for percent in _ROUND_PERCENTS
]
_ROUND_FACTORS = [10.0**power for power in _POWERS] + [
    factor**side for factor in (2, 5, 3, 1.5, 1.2, 1.1, 1.05, 1.02) for side in (1, -1)
]
_ROUND_TIMES = [
    tenths * 10.0 ** (power - 1)
    for tenths in (10, 30, 20, 50, *range(15, 100, 5), *range(11, 100))
    for power in range(-12, 6)
]


def _as_factor(ratio: float) -> str:
    return f"{max(ratio, 1 / ratio):,g}x"


def _as_time(time: float) -> str:
    return seconds(time, 2).replace(".0 ", " ")


# The values that may get a tick, and how one is written.
_TICKS: dict[Quantity, tuple[list[float], Callable[[float], str]]] = {
    Quantity.CHANGE: (_ROUND_CHANGES, percent_change),
    Quantity.FACTOR: (_ROUND_FACTORS, _as_factor),
    Quantity.SECONDS: (_ROUND_TIMES, _as_time),
}


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    quantity: Quantity

    @classmethod
    def of(cls, chart: DotChart) -> "Scale":
        """It holds every dot and line. An interval may at most double its length."""
        dots = [*chart.dots, *chart.minor_dots]
        values = [dot.value for dot in dots] + lines_of(chart)
        least = math.log(min(values))
        most = math.log(max(values))
        reach = max((most - least) / 2, math.log(NARROWEST) * 4)
        ends = [math.log(end) for dot in dots for end in dot.interval or ()]
        low = max(min([least, *ends]), least - reach)
        high = min(max([most, *ends]), most + reach)
        margin = max(MARGIN * (high - low), math.log(NARROWEST) / 2)
        return cls(math.exp(low - margin), math.exp(high + margin), chart.quantity)

    def place(self, value: float) -> float:
        """From 0 to 1. What lies outside is put at the nearer end."""
        share = math.log(value / self.low) / math.log(self.high / self.low)
        return min(1.0, max(0.0, share))

    @property
    def ticks(self) -> dict[float, str]:
        round_values, write = _TICKS[self.quantity]
        chosen: list[float] = []
        for value in round_values:
            gaps = [abs(self.place(value) - self.place(tick)) for tick in chosen]
            if self.low < value < self.high and min(gaps, default=1) >= ROOM_FOR_A_TICK:
                chosen.append(value)
        return {value: write(value) for value in sorted(chosen)}


def lines_of(chart: DotChart) -> list[float]:
    """No change, and then any limit."""
    if chart.quantity is Quantity.SECONDS:
        return []
    return [1.0, chart.limit] if chart.limit else [1.0]
