"""Times and their ratios, with intervals from Student's t between processes.

A *round* is one timing of a benchmark. The rounds of one process have too much in
common to give an interval, so each process gives one estimate, and those are combined
by a 20% trimmed mean. A process can be lucky or unlucky for its whole life, and the
trimming keeps one such process from setting the result. The standard error is Tukey and
McLaughlin's, and for a ratio Yuen's.

Everything is worked out on logarithms, where a ratio is a difference.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

Rounds = dict[int, list[float]]  # seconds, by the number of their process
Estimator = Callable[[list[float]], float]  # one process's time, from its rounds

FALSE_ALARM = 0.05  # of a 95% interval
LOW_PERCENTILE = 10
STRETCHES = 5  # of a single process's rounds stand in for processes
SHORTEST = 1e-30  # seconds; a coarse timer can read zero, which has no logarithm
LARGEST_LOG = 200  # keeps the ends of an interval finite
NEGLIGIBLE_ERROR = 1e-12


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class Estimate:
    """A positive figure, such as a time or a ratio, and how uncertain it is."""

    log: float
    error: float = 0.0  # the standard error of `log`
    degrees_of_freedom: float = 0.0
    from_one_process: bool = False  # its interval then understates the noise
    # A sequential test may stop at any of its planned looks at the data. Each look is
    # a chance to miss, so they share the false alarms, by Bonferroni's rule.
    looks: int = 1

    @property
    def value(self) -> float:
        return math.exp(self.log)

    @property
    def has_interval(self) -> bool:
        """False for a single measurement, which gives no idea of its own spread."""
        return self.degrees_of_freedom > 0

    @property
    def inverse(self) -> "Estimate":
        return replace(self, log=-self.log)

    def interval(self, false_alarm: float = FALSE_ALARM) -> Interval:
        if not self.has_interval:
            return Interval(0.0, math.inf)
        at_each_end = false_alarm / self.looks / 2
        half_width = stdtrit(self.degrees_of_freedom, 1 - at_each_end) * self.error
        low = max(self.log - half_width, -LARGEST_LOG)
        high = min(self.log + half_width, LARGEST_LOG)
        return Interval(math.exp(low), math.exp(high))


@dataclass(frozen=True)
class Time:
    """The logarithm of a time, and each process's own, from which its error follows."""

    log: float
    winsorized: dict[int, float]  # a trimmed process has the nearest value that is kept
    between_processes: bool  # if not, those are of stretches of one process

    @property
    def value(self) -> float:
        return math.exp(self.log)

    def estimate(self) -> Estimate:
        logs = self.winsorized.values()
        kept = len(logs) - 2 * _trimmed_from_each_end(len(logs))
        centre = fmean(logs)
        squares = sum((log - centre) ** 2 for log in logs)
        variance = squares / max(1, kept * (kept - 1))
        return Estimate(
            self.log,
            error=math.sqrt(variance),
            degrees_of_freedom=kept - 1,
            from_one_process=not self.between_processes,
        )


def low_percentile(rounds: list[float]) -> float:
    """For rounds that all do the same work, so that only the machine varies.

    It lies below the rounds that other programs slowed, and above the few that met a
    burst of a higher clock rate.
    """
    return float(np.percentile(rounds, LOW_PERCENTILE))


def all_rounds(rounds: Rounds) -> list[float]:
    return [time for times in rounds.values() for time in times]


def log_of(seconds: float) -> float:
    return math.log(max(seconds, SHORTEST))


def time_of(rounds: Rounds, estimator: Estimator, games: int = 1) -> Time:
    """The time per game, where each round played so many `games`."""
    parts = _independent_parts(rounds)
    time = combined({key: estimator(times) / games for key, times in parts.items()})
    if len(rounds) > 1:
        return time
    # The stretches of a lone process give only the spread.
    seconds = estimator(all_rounds(rounds)) / games
    return replace(time, log=log_of(seconds), between_processes=False)


def combined(estimates: dict[int, float]) -> Time:
    """The trimmed geometric mean of one estimate from each process."""
    logs = {process: log_of(estimate) for process, estimate in estimates.items()}
    trimmed = _trimmed_from_each_end(len(logs))
    kept = sorted(logs.values())[trimmed : len(logs) - trimmed]
    lowest = kept[0]
    highest = kept[-1]
    winsorized = {key: min(max(log, lowest), highest) for key, log in logs.items()}
    return Time(fmean(kept), winsorized, between_processes=len(logs) > 1)


def _trimmed_from_each_end(processes: int) -> int:
    return processes // 5  # a fifth, as Wilcox advises


def range_seen(rounds: Rounds) -> Interval:
    """The range of the processes' quickest rounds, where an interval cannot be had."""
    parts = _independent_parts(rounds)
    quickest = [min(times) for times in parts.values()]
    return Interval(min(quickest), max(quickest))


def _independent_parts(rounds: Rounds) -> Rounds:
    """The rounds by process. A lone process is cut into stretches instead."""
    if len(rounds) > 1:
        return rounds
    times = all_rounds(rounds)
    stretches = np.array_split(times, min(STRETCHES, len(times)))
    return {index: stretch.tolist() for index, stretch in enumerate(stretches)}


def paired(top: Rounds, bottom: Rounds) -> Estimate:
    """The ratio `top / bottom` of rounds that took turns.

    Two processes with the same key are a pair, whose estimate is its median ratio.
    """
    medians = {}
    for pair in top:
        turns = zip(top[pair], bottom[pair], strict=True)
        ratios = [max(above, SHORTEST) / max(below, SHORTEST) for above, below in turns]
        medians[pair] = median(ratios)
    return combined(medians).estimate()


def ratio_within(top: Time, bottom: Time) -> Estimate:
    """The ratio of two times in one report, with an interval paired by process.

    A process that was slow for both then cancels out. Without two such pairs, the
    times are taken as independent.
    """
    shared = [process for process in top.winsorized if process in bottom.winsorized]
    # A key numbers either a process or a stretch of one, and the two do not pair.
    keys_are_alike = top.between_processes == bottom.between_processes
    are_paired = len(shared) > 1 and keys_are_alike
    if not are_paired:
        return ratio_between(top, bottom)
    differences = {
        process: top.winsorized[process] - bottom.winsorized[process]
        for process in shared
    }
    return Time(top.log - bottom.log, differences, top.between_processes).estimate()


def ratio_between(top: Time, bottom: Time) -> Estimate:
    """The ratio of two independent times, such as those of two reports."""
    return product([top.estimate(), bottom.estimate().inverse])


def product(factors: Sequence[Estimate]) -> Estimate:
    """The product of independent estimates, with Welch's degrees of freedom."""
    errors = [factor.error for factor in factors]
    degrees_of_each = [factor.degrees_of_freedom for factor in factors]
    error = math.hypot(*errors)
    degrees_of_freedom = min(degrees_of_each)
    all_have_intervals = degrees_of_freedom != 0
    if all_have_intervals and error > NEGLIGIBLE_ERROR:
        degrees_of_freedom = welch(errors, degrees_of_each)
    return Estimate(
        sum(factor.log for factor in factors),
        error,
        degrees_of_freedom,
        from_one_process=any(factor.from_one_process for factor in factors),
    )


def welch(errors: Sequence[float], degrees_of_freedom: Sequence[float]) -> float:
    """The degrees of freedom of a sum of terms, by Welch and Satterthwaite."""
    total = math.hypot(*errors)
    terms = zip(errors, degrees_of_freedom, strict=True)
    return 1 / sum((error / total) ** 4 / degrees for error, degrees in terms)


def geometric_mean(times: list[Time]) -> Time:
    """The geometric mean of several times in one report.

    A process lies as far from it as it does from those times, on average. A time from a
    single process has no say in that, unless they all are.
    """
    between_processes = any(time.between_processes for time in times)
    deviations: dict[int, list[float]] = {}
    for time in times:
        if time.between_processes == between_processes:
            for process, log in time.winsorized.items():
                deviations.setdefault(process, []).append(log - time.log)
    mean = fmean(time.log for time in times)
    winsorized = {process: mean + fmean(its) for process, its in deviations.items()}
    return Time(mean, winsorized, between_processes)


def cautious_mean(ratios: Sequence[Estimate]) -> Estimate:
    """A geometric mean that holds even if all the ratios err in the same direction.

    So their errors are averaged, and do not shrink as independent ones would.
    """
    return Estimate(
        log=fmean(ratio.log for ratio in ratios),
        error=fmean(ratio.error for ratio in ratios),
        degrees_of_freedom=min(ratio.degrees_of_freedom for ratio in ratios),
        from_one_process=any(ratio.from_one_process for ratio in ratios),
        looks=max(ratio.looks for ratio in ratios),
    )
