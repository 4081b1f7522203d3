"""Estimates with their uncertainty: Student's t on the logarithms of per-process medians."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, median

from scipy.special import ndtri, stdtrit

from monte.reports.model import Samples

# The processes of one report share the same few minutes, and so much the same neighbours. What
# that hides is allowed for by this much standard error on a ratio of two backends. See
# docs/method.md.
DRIFT = 0.02
DRIFT_BETWEEN = DRIFT * math.sqrt(2)  # for a ratio of two reports


@dataclass(frozen=True)
class Estimate:
    log: float
    error: float  # the standard error of `log`
    freedom: float  # 0 where one measurement gives no idea of its own spread
    drift: float = 0.0

    @property
    def value(self) -> float:
        return math.exp(self.log)

    def interval(self, false_alarm: float = 0.05) -> tuple[float, float]:
        if not self.freedom:
            return 0.0, math.inf
        level = 1 - false_alarm / 2
        half = math.hypot(stdtrit(self.freedom, level) * self.error, ndtri(level) * self.drift)
        return math.exp(self.log - min(half, 100)), math.exp(self.log + min(half, 100))

    def differs_from_one(self, false_alarm: float = 0.05) -> bool:
        low, high = self.interval(false_alarm)
        return not low <= 1 <= high


def mean(logs: list[float], drift: float = 0.0) -> Estimate:
    centre, count = fmean(logs), len(logs)
    variance = sum((x - centre) ** 2 for x in logs) / max(1, count - 1)
    return Estimate(centre, math.sqrt(variance / count), count - 1, drift)


def level(samples: Samples) -> Estimate:
    return mean(list(samples.logs.values()))


def process_offsets(rows: list[Samples]) -> dict[int, list[float]]:
    """For each process, how far each row's logarithm lay from that row's median."""
    offsets = defaultdict(list)
    for samples in rows:
        if samples.between_processes:
            centre = median(samples.logs.values())
            for process, log in samples.logs.items():
                offsets[process].append(log - centre)
    return offsets


def inverse(samples: Samples, drift: float) -> Estimate:
    """Turn times over a rival's into the speed-up over it."""
    return mean([-log for log in samples.logs.values()], drift)


def paired_ratio(top: Samples, bottom: Samples, drift: float = DRIFT) -> Estimate:
    """For two rows of one report: each process gives one ratio."""
    shared = top.logs.keys() & bottom.logs.keys()
    if top.between_processes and bottom.between_processes and len(shared) > 1:
        return mean([top.logs[process] - bottom.logs[process] for process in shared], drift)
    return ratio(level(top), level(bottom), drift)


def ratio(top: Estimate, bottom: Estimate, drift: float = 0.0) -> Estimate:
    """For independent estimates, with Welch's degrees of freedom."""
    error, freedom = math.hypot(top.error, bottom.error), min(top.freedom, bottom.freedom)
    if freedom and error > 1e-12:
        freedom = 1 / sum((each.error / error) ** 4 / each.freedom for each in (top, bottom))
    return Estimate(top.log - bottom.log, error, freedom, drift)
