"""The one rule that calls a ratio of times slower or faster."""

from enum import StrEnum

from monte.stats.estimates import FALSE_ALARM, Estimate

LEAST_CHANGE = 1.005  # a smaller ratio would be shown as 1.00


class Direction(StrEnum):
    SLOWER = "slower"
    FASTER = "faster"
    UNCLEAR = "no significant difference"


def direction(ratio: Estimate, among: int = 1, by: float = LEAST_CHANGE) -> Direction:
    """Whether a ratio of times is significantly above `by`, or below its inverse.

    `among` is the number of ratios that are judged together. They share the false
    alarms, by Bonferroni's rule. A single process is one sample, and gets no verdict.
    """
    if ratio.from_one_process:
        return Direction.UNCLEAR
    low, high = ratio.interval(FALSE_ALARM / among)
    if low > by:
        return Direction.SLOWER
    if high < 1 / by:
        return Direction.FASTER
    return Direction.UNCLEAR
