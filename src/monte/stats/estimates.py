"""Times and their ratios, with intervals from Student's t between processes.

A *round* is one timing of a benchmark, and a *report* holds the rounds of one or more
fresh processes. Everything is worked out on logarithms, where a ratio is a difference.

An interval has two parts. The *error* is what the processes of a report disagree on.
But they all ran within minutes, on a machine that was about equally busy, and the next
report may find it busier. The *drift* is how far that would move the figure.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.special import stdtrit

Rounds = dict[int, list[float]]  # seconds, by the number of their process
Part = TypeVar("Part")

QUANTILE = 0.02  # of a benchmark's rounds: its time when no other work disturbs it
BUSIER_QUANTILE = 0.1  # what that would read, were quiet moments five times as rare
STRETCHES = 5  # of a single process's rounds stand in for processes
SHORTEST = 1e-30  # seconds; a coarse timer can read zero, which has no logarithm
LARGEST_LOG = 200  # keeps the ends of an interval finite
NEGLIGIBLE_ERROR = 1e-12


class Interval(NamedTuple):
    low: float
    high: float


class Total(NamedTuple):
    """All that one process timed."""

    seconds: float
    units: float  # of work, such as calls or trials


@dataclass(frozen=True)
class Estimate:
    """A positive figure, such as a time or a ratio, and how uncertain it is."""

    log: float
    error: float = 0.0  # the standard error of `log`
    degrees_of_freedom: float = 0.0
    from_one_process: bool = False  # its interval then understates the noise
    drift: float = 0.0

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

    def interval(self, false_alarm: float = 0.05) -> Interval:
        if not self.has_interval:
            return Interval(0.0, math.inf)
        t = stdtrit(self.degrees_of_freedom, 1 - false_alarm / 2)
        half_width = math.hypot(t * self.error, self.drift)
        low = max(self.log - half_width, -LARGEST_LOG)
        high = min(self.log + half_width, LARGEST_LOG)
        return Interval(math.exp(low), math.exp(high))

    def differs_from_one(self, false_alarm: float = 0.05) -> bool:
        low, high = self.interval(false_alarm)
        return not low <= 1 <= high


@dataclass(frozen=True)
class Time:
    """The logarithm of a time, and each process's influence on it.

    The influences scatter as independent measurements of the time would.
    """

    log: float
    influences: dict[int, float]
    between_processes: bool  # if not, the influences come from within one process
    drift: float = 0.0

    @property
    def value(self) -> float:
        return math.exp(self.log)

    def estimate(self) -> Estimate:
        """This time, with the standard error that its influences imply."""
        count = len(self.influences)
        squares = sum(influence * influence for influence in self.influences.values())
        variance = squares / max(1, count * (count - 1))
        return Estimate(
            self.log,
            error=math.sqrt(variance),
            degrees_of_freedom=max(0, count - 1),
            from_one_process=not self.between_processes,
            drift=self.drift,
        )


def log_quantile(times: list[float], level: float = QUANTILE) -> float:
    quantile = float(np.quantile(times, level))
    return math.log(max(quantile, SHORTEST))


def all_rounds(rounds: Rounds) -> list[float]:
    return [time for times in rounds.values() for time in times]


def undisturbed(rounds: Rounds, games: int = 1) -> Time:
    """The undisturbed time per game: a low quantile of all the rounds, over `games`.

    The influences are the jackknife's: how far the quantile moves when one process is
    left out. So a process that was disturbed throughout counts for as little in the
    interval as in the time.
    """
    pooled = all_rounds(rounds)
    between_processes = len(rounds) > 1
    parts = _independent_parts(rounds)

    log_without = {key: log_quantile(all_rounds(_without(key, parts))) for key in parts}
    influences = _jackknife(log_without)
    log_per_round = log_quantile(pooled)
    return Time(
        log_per_round - math.log(games),
        influences,
        between_processes,
        drift=log_quantile(pooled, BUSIER_QUANTILE) - log_per_round,
    )


def overall_mean(totals: dict[int, Total]) -> Time:
    """The mean time per unit of work: all the processes' time over all their work."""

    def log_mean(parts: dict[int, Total]) -> float:
        seconds = sum(part.seconds for part in parts.values())
        units = sum(part.units for part in parts.values())
        return math.log(max(seconds / units, SHORTEST))

    log_without = {key: log_mean(_without(key, totals)) for key in totals}
    influences = _jackknife(log_without)
    return Time(log_mean(totals), influences, between_processes=len(totals) > 1)


def mean_time(rounds: Rounds, totals: dict[int, Total], games: int) -> Time:
    """The mean time per game, where each round played so many `games`.

    `totals` cover every call that was timed, so they are used if each process has one.
    But a lone total has no spread, so a lone process's rounds are used instead.
    """
    between_processes = len(rounds) > 1
    if between_processes and totals.keys() == rounds.keys():
        return overall_mean(totals)
    parts = _independent_parts(rounds)
    totals_of_parts = {
        key: Total(sum(times), games * len(times)) for key, times in parts.items()
    }
    return replace(overall_mean(totals_of_parts), between_processes=between_processes)


def _without(left_out: int, parts: dict[int, Part]) -> dict[int, Part]:
    """All the parts but one. A lone part stays, as no figure can be made of nothing."""
    others = {key: part for key, part in parts.items() if key != left_out}
    return others or parts


def _jackknife(log_without: dict[int, float]) -> dict[int, float]:
    """Each part's influence on a figure, given the figure with that part left out."""
    centre = fmean(log_without.values())
    other_parts = len(log_without) - 1
    return {key: other_parts * (centre - log) for key, log in log_without.items()}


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


def typical(rounds: Rounds, games: int = 1) -> Time:
    """The geometric mean of each process's median."""
    logs = {}
    for process, times in rounds.items():
        per_game = median(times) / games
        logs[process] = math.log(max(per_game, SHORTEST))
    mean = fmean(logs.values())
    influences = {process: log - mean for process, log in logs.items()}
    return Time(mean, influences, between_processes=len(logs) > 1)


def paired(top: Rounds, bottom: Rounds) -> Estimate:
    """The ratio `top / bottom` of rounds that took turns, as a trimmed mean.

    Two processes with the same key are a pair, which gives its median ratio. A process
    can be far off for its whole life, so a fifth of the pairs are trimmed from each
    end. As in Yuen's test, those still count in the spread, at the nearest value that
    is kept.
    """
    ratios = _ratios(top, bottom)
    in_order = sorted(ratios, key=lambda pair: median(ratios[pair]))
    trimmed = len(in_order) // 5  # a fifth, as Wilcox advises
    kept = in_order[trimmed : len(in_order) - trimmed]
    mean = typical({pair: ratios[pair] for pair in kept})
    influences = dict(mean.influences)
    # Influences are squared, so this counts each end once more for each pair trimmed.
    for end in {kept[0], kept[-1]}:
        influences[end] *= math.sqrt(1 + trimmed)
    return replace(mean, influences=influences).estimate()


def _ratios(top: Rounds, bottom: Rounds) -> Rounds:
    """For each pair of processes, the ratio `top / bottom` of each two rounds."""
    return {
        pair: [
            max(above, SHORTEST) / max(below, SHORTEST)
            for above, below in zip(top[pair], bottom[pair], strict=True)
        ]
        for pair in top
    }


def ratio_within(top: Time, bottom: Time) -> Estimate:
    """The ratio of two times in one report, with a t-interval paired by process.

    A process that was slow for both then cancels out. Without two such pairs, the
    times are taken as independent.
    """
    shared = [process for process in top.influences if process in bottom.influences]
    # A key numbers either a process or a stretch of one, and the two do not pair.
    keys_are_alike = top.between_processes == bottom.between_processes
    are_paired = len(shared) > 1 and keys_are_alike
    if not are_paired:
        return ratio_between(top, bottom)
    differences = {
        process: top.influences[process] - bottom.influences[process]
        for process in shared
    }
    # Other work slows each tool differently, so their drifts do not cancel.
    drift = math.hypot(top.drift, bottom.drift)
    ratio = Time(top.log - bottom.log, differences, top.between_processes, drift)
    return ratio.estimate()


def ratio_between(top: Time, bottom: Time) -> Estimate:
    """The ratio of two independent times, such as those of two reports."""
    return product([top.estimate(), bottom.estimate().inverse])


def product(factors: Sequence[Estimate]) -> Estimate:
    """The product of independent estimates, with Welch's degrees of freedom."""
    errors = [factor.error for factor in factors]
    drifts = [factor.drift for factor in factors]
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
        drift=math.hypot(*drifts),
    )


def welch(errors: Sequence[float], degrees_of_freedom: Sequence[float]) -> float:
    """The degrees of freedom of a sum of terms, by Welch and Satterthwaite."""
    total = math.hypot(*errors)
    terms = zip(errors, degrees_of_freedom, strict=True)
    return 1 / sum((error / total) ** 4 / degrees for error, degrees in terms)


def geometric_mean(times: list[Time]) -> Time:
    """The geometric mean of several times in one report.

    A process's influence on it is the mean of its influences on those times. A
    time from a single process has no say in that, unless they all are.
    """
    between_processes = any(time.between_processes for time in times)
    by_process: dict[int, list[float]] = {}
    for time in times:
        if time.between_processes == between_processes:
            for process, influence in time.influences.items():
                by_process.setdefault(process, []).append(influence)
    influences = {process: fmean(by_process[process]) for process in sorted(by_process)}
    return Time(
        fmean(time.log for time in times),
        influences,
        between_processes,
        drift=fmean(time.drift for time in times),
    )


def cautious_mean(ratios: Sequence[Estimate]) -> Estimate:
    """A geometric mean that holds even if all the ratios err in the same direction.

    So their errors are averaged, and do not shrink as independent ones would. It is for
    `paired` ratios, which have no drift.
    """
    return Estimate(
        log=fmean(ratio.log for ratio in ratios),
        error=fmean(ratio.error for ratio in ratios),
        degrees_of_freedom=min(ratio.degrees_of_freedom for ratio in ratios),
        from_one_process=any(ratio.from_one_process for ratio in ratios),
    )
