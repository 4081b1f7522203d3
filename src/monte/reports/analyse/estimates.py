"""Estimates with their uncertainty: Student's t between processes, on logarithms."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from statistics import fmean

from scipy.special import ndtri, stdtrit

from monte.reports.model import Time

# Standard errors for what all of a report's processes share, and so cannot show. docs/method.md
# has the measurements behind them.
CLOCK_WANDER = 0.03  # of a time: the CPU's clock rate moves over minutes, for all rows alike
TOOL_WANDER = 0.01  # of a speed-up: a neighbour who stays slows one tool more than another

WORST_CASE = 1.4  # times their root mean square: the end of a 95% interval from five processes


@dataclass(frozen=True)
class Estimate:
    log: float
    error: float  # the standard error of `log`
    freedom: float  # 0 where one measurement gives no idea of its own spread
    wander: float = 0.0  # a further standard error, which no number of processes would show

    @property
    def value(self) -> float:
        return math.exp(self.log)

    @property
    def inverse(self) -> "Estimate":
        return replace(self, log=-self.log)

    def interval(self, false_alarm: float = 0.05) -> tuple[float, float]:
        if not self.freedom:
            return 0.0, math.inf
        level = 1 - false_alarm / 2
        half = math.hypot(stdtrit(self.freedom, level) * self.error, ndtri(level) * self.wander)
        return math.exp(self.log - min(half, 100)), math.exp(self.log + min(half, 100))

    def differs_from_one(self, false_alarm: float = 0.05) -> bool:
        low, high = self.interval(false_alarm)
        return not low <= 1 <= high


def _estimate(log: float, pulls: Collection[float], wander: float = 0.0) -> Estimate:
    count = len(pulls)
    variance = sum(x * x for x in pulls) / max(1, count * (count - 1))
    return Estimate(log, math.sqrt(variance), max(0, count - 1), wander)


def of_time(time: Time) -> Estimate:
    return _estimate(time.log, time.pulls.values(), CLOCK_WANDER)


def worst_case(time: Time) -> float:
    """How many times higher a time could be, were its slower processes the truthful ones."""
    slower = [max(0.0, x) for x in time.offsets.values()]
    return math.exp(min(100, WORST_CASE * math.sqrt(fmean(x * x for x in slower))))


def ratio_within(top: Time, bottom: Time) -> Estimate:
    """For two times of one report, whose processes each give one ratio."""
    paired = relative(top, bottom)
    if top.between_processes != bottom.between_processes or len(paired.pulls) < 2:
        return ratio_between(top, bottom)
    return _estimate(paired.log, paired.pulls.values(), TOOL_WANDER)


def relative(top: Time, bottom: Time) -> Time:
    """One time in units of another of the same report, process by process."""
    pulls = {i: x - bottom.pulls[i] for i, x in top.pulls.items() if i in bottom.pulls}
    return Time(top.log - bottom.log, pulls, top.between_processes)


def ratio_between(top: Time, bottom: Time) -> Estimate:
    """For independent times, with Welch's degrees of freedom."""
    pair = of_time(top), of_time(bottom)
    error, freedom = math.hypot(*(x.error for x in pair)), min(x.freedom for x in pair)
    if freedom and error > 1e-12:
        freedom = 1 / sum((x.error / error) ** 4 / x.freedom for x in pair)
    return Estimate(top.log - bottom.log, error, freedom, math.hypot(*(x.wander for x in pair)))


def geometric_mean(times: list[Time]) -> Time:
    """Of several times in one report. A process's pull is its mean over those that it has."""
    between = any(time.between_processes for time in times)
    alike = [time.pulls for time in times if time.between_processes == between]
    processes = sorted({key for pulls in alike for key in pulls})
    pulls = {key: fmean(x[key] for x in alike if key in x) for key in processes}
    return Time(fmean(time.log for time in times), pulls, between)
