"""Times and their ratios, with their uncertainty: Student's t between processes, on logarithms."""

import math
from dataclasses import dataclass, replace
from statistics import fmean, median

import numpy as np
from scipy.special import ndtri, stdtrit

Rounds = dict[int, list[float]]  # seconds, by the number of their process

QUANTILE = 0.02  # of a row's rounds: its undisturbed time
STRETCHES = 5  # of a single process's rounds stand in for processes
SHORTEST = 1e-30  # seconds; a coarse timer can read zero, which has no logarithm


@dataclass(frozen=True)
class Estimate:
    log: float
    error: float = 0.0  # the standard error of `log`
    freedom: float = 0.0  # 0 where one measurement gives no idea of its own spread
    below: float = 0.0  # further room at each end, for what no number of processes would show
    above: float = 0.0
    rough: bool = False  # from one process, and so no true interval

    @property
    def value(self) -> float:
        return math.exp(self.log)

    @property
    def inverse(self) -> "Estimate":
        return replace(self, log=-self.log, below=self.above, above=self.below)

    def interval(self, false_alarm: float = 0.05) -> tuple[float, float]:
        if not self.freedom:
            return 0.0, math.inf
        half = stdtrit(self.freedom, 1 - false_alarm / 2) * self.error
        low, high = self.log - half - self.below, self.log + half + self.above
        return math.exp(max(low, -200)), math.exp(min(high, 200))

    def differs_from_one(self, false_alarm: float = 0.05) -> bool:
        low, high = self.interval(false_alarm)
        return not low <= 1 <= high


@dataclass(frozen=True)
class Time:
    """The logarithm of the time that we show, and what each process had to do with it."""

    log: float
    pulls: dict[int, float]  # how each moved it: their spread is that of independent measurements
    between_processes: bool

    @property
    def value(self) -> float:
        return math.exp(self.log)

    def estimate(self) -> Estimate:
        count = len(self.pulls)
        variance = sum(x * x for x in self.pulls.values()) / max(1, count * (count - 1))
        error, freedom = math.sqrt(variance), max(0, count - 1)
        return Estimate(self.log, error, freedom, rough=not self.between_processes)


def log_quantile(times: list[float], level: float = QUANTILE) -> float:
    return math.log(max(float(np.quantile(times, level)), SHORTEST))


def undisturbed(rounds: Rounds, games: int = 1) -> Time:
    """A low quantile of all the rounds.

    Its pulls are the jackknife's: how far the quantile moves when one process is left out. So a
    process that was disturbed throughout counts for as little in the interval as in the time.
    """
    pooled = [time for series in rounds.values() for time in series]
    stretches = np.array_split(pooled, min(STRETCHES, len(pooled)))
    parts = rounds if len(rounds) > 1 else {i: x.tolist() for i, x in enumerate(stretches)}
    without = {
        out: log_quantile([x for key in parts if key != out for x in parts[key]] or pooled)
        for out in parts
    }
    centre = fmean(without.values())
    pulls = {key: (len(parts) - 1) * (centre - x) for key, x in without.items()}
    return Time(log_quantile(pooled) - math.log(games), pulls, len(rounds) > 1)


def typical(rounds: Rounds, games: int = 1) -> Time:
    """The geometric mean of each process's median."""
    logs = {key: math.log(max(median(x) / games, SHORTEST)) for key, x in rounds.items()}
    log = fmean(logs.values())
    return Time(log, {key: x - log for key, x in logs.items()}, len(logs) > 1)


def paired(top: Rounds, bottom: Rounds) -> Time:
    """For rounds that took turns: each pair of processes gives the median of their ratios.

    A process can be far off for its whole life, so a fifth of the pairs are trimmed from each end.
    As in Yuen's test, those still count in the spread, at the nearest value that is kept.
    """
    ratios = {
        key: [max(a, SHORTEST) / max(b, SHORTEST) for a, b in zip(x, bottom[key], strict=True)]
        for key, x in top.items()
    }
    order, cut = sorted(ratios, key=lambda key: median(ratios[key])), len(ratios) // 5
    kept = typical({key: ratios[key] for key in order[cut : len(order) - cut]})
    ends = {key: kept.pulls[key] * math.sqrt(1 + cut) for key in (order[cut], order[-1 - cut])}
    return replace(kept, pulls=kept.pulls | ends)


def for_several(count: int) -> float:
    """How much wider a 95% interval must be, if only 1 set in 20 of so many may lie too high."""
    return max(1.0, float(ndtri(0.05 / count) / ndtri(0.025)))


def ratio_within(top: Time, bottom: Time) -> Estimate:
    """For two times of one report, whose processes each give one ratio."""
    pulls = {i: x - bottom.pulls[i] for i, x in top.pulls.items() if i in bottom.pulls}
    if top.between_processes != bottom.between_processes or len(pulls) < 2:
        return ratio_between(top, bottom)
    return Time(top.log - bottom.log, pulls, top.between_processes).estimate()


def ratio_between(top: Time, bottom: Time) -> Estimate:
    """For independent times, with Welch's degrees of freedom."""
    pair = top.estimate(), bottom.estimate()
    error, freedom = math.hypot(*(x.error for x in pair)), min(x.freedom for x in pair)
    if freedom and error > 1e-12:
        freedom = 1 / sum((x.error / error) ** 4 / x.freedom for x in pair)
    return Estimate(top.log - bottom.log, error, freedom, rough=any(x.rough for x in pair))


def geometric_mean(times: list[Time]) -> Time:
    """Of several times in one report. A process's pull is its mean over those that it has."""
    between = any(time.between_processes for time in times)
    alike = [time.pulls for time in times if time.between_processes == between]
    processes = sorted({key for pulls in alike for key in pulls})
    pulls = {key: fmean(x[key] for x in alike if key in x) for key in processes}
    return Time(fmean(time.log for time in times), pulls, between)
