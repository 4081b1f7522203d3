"""Times and their ratios, with their uncertainty: Student's t between processes, on logarithms."""

import math
from dataclasses import dataclass, field, replace
from statistics import fmean, median

import numpy as np
from scipy.special import ndtri, stdtrit

Rounds = dict[int, list[float]]  # seconds, by the number of their process

QUANTILE = 0.02  # of a row's rounds: its undisturbed time
STRETCHES = 5  # of a single process's rounds stand in for processes
FAR_APART = 0.2  # in logarithms
SHORTEST = 1e-30  # seconds; a coarse timer can read zero, which has no logarithm

# Standard errors for what all of a report's processes share, and so cannot show. docs/method.md
# has the measurements behind them.
CLOCK_WANDER = 0.03  # of a time: the CPU's clock rate moves over minutes, for all rows alike
TOOL_WANDER = 0.01  # of a speed-up: a neighbour who stays slows one tool more than another

WORST_CASE = 1.4  # times their root mean square: the end of a 95% interval from five processes


@dataclass(frozen=True)
class Estimate:
    log: float
    error: float = 0.0  # the standard error of `log`
    freedom: float = 0.0  # 0 where one measurement gives no idea of its own spread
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


@dataclass(frozen=True)
class Time:
    """The logarithm of the time that we show, and what each process had to do with it."""

    log: float
    pulls: dict[int, float]  # how each moved it: their spread is that of independent measurements
    between_processes: bool
    offsets: dict[int, float] = field(default_factory=dict)  # from it to each one's own time

    @property
    def value(self) -> float:
        return math.exp(self.log)

    def estimate(self, wander: float = CLOCK_WANDER) -> Estimate:
        count = len(self.pulls)
        variance = sum(x * x for x in self.pulls.values()) / max(1, count * (count - 1))
        return Estimate(self.log, math.sqrt(variance), max(0, count - 1), wander)


def log_quantile(times: list[float], level: float = QUANTILE) -> float:
    return math.log(max(float(np.quantile(times, level)), SHORTEST))


def undisturbed(rounds: Rounds, games: int = 1) -> Time:
    """A low quantile of all the rounds.

    Its pulls are the jackknife's: how far the quantile moves when one process is left out. So a
    process that was disturbed throughout counts for as little in the interval as in the time.
    """
    pooled = [time for series in rounds.values() for time in series]
    parts = rounds
    if len(rounds) == 1:
        count = min(STRETCHES, len(pooled))
        cuts = [len(pooled) * part // count for part in range(count + 1)]
        parts = {part: pooled[cuts[part] : cuts[part + 1]] for part in range(count)}
    log = log_quantile(pooled)
    offsets = {key: log_quantile(series) - log for key, series in parts.items()}
    # How many rounds were plainly disturbed casts no doubt on the others, so they are set aside,
    # as long as two processes have others.
    slowest = math.exp(log + FAR_APART)
    calm = {key: [x for x in series if x <= slowest] for key, series in parts.items()}
    if sum(map(bool, calm.values())) > 1:
        level = QUANTILE * (len(pooled) - 1) / (sum(map(len, calm.values())) - 1)
        pulls = _jackknife(calm, min(1.0, level))
    else:  # the jackknife may then claim more doubt than all the processes hold
        pulls = min(_jackknife(parts, QUANTILE), offsets, key=lambda x: math.hypot(*x.values()))
    return Time(log - math.log(games), pulls, len(rounds) > 1, offsets)


def _jackknife(parts: Rounds, level: float) -> dict[int, float]:
    without = {
        left_out: log_quantile(
            [x for key in parts if key != left_out for x in parts[key]] or parts[left_out], level
        )
        for left_out in parts
    }
    centre = fmean(without.values())
    return {key: (len(parts) - 1) * (centre - x) for key, x in without.items()}


def typical(rounds: Rounds, games: int = 1) -> Time:
    """The geometric mean of each process's median."""
    logs = {key: math.log(max(median(x) / games, SHORTEST)) for key, x in rounds.items()}
    log = fmean(logs.values())
    offsets = {key: x - log for key, x in logs.items()}
    return Time(log, offsets, len(logs) > 1, offsets)


def worst_case(time: Time) -> float:
    """How many times higher a time could be, were its slower processes the truthful ones."""
    slower = [max(0.0, x) for x in time.offsets.values()]
    return math.exp(min(100, WORST_CASE * math.sqrt(fmean(x * x for x in slower))))


def ratio_within(top: Time, bottom: Time) -> Estimate:
    """For two times of one report, whose processes each give one ratio."""
    paired = relative(top, bottom)
    if top.between_processes != bottom.between_processes or len(paired.pulls) < 2:
        return ratio_between(top, bottom)
    return paired.estimate(TOOL_WANDER)


def relative(top: Time, bottom: Time) -> Time:
    """One time in units of another of the same report, process by process."""
    pulls = {i: x - bottom.pulls[i] for i, x in top.pulls.items() if i in bottom.pulls}
    return Time(top.log - bottom.log, pulls, top.between_processes)


def ratio_between(top: Time, bottom: Time) -> Estimate:
    """For independent times, with Welch's degrees of freedom."""
    pair = top.estimate(), bottom.estimate()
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
