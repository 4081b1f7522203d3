"""What pytest-benchmark measured in one test, cut down to what a report keeps."""

from __future__ import annotations

from statistics import fmean

from ...compat.benchmark_internals import Fixture, FixtureInternals
from ...system import params
from .messages import Timing

ROUNDS_KEPT = 199  # a quick call has tens of thousands. An odd number keeps the median


def timing_of(fixture: Fixture) -> Timing:
    record = fixture.stats
    rounds = record.stats.data
    return Timing(
        group=None if fixture.group is None else str(fixture.group),
        options=FixtureInternals(fixture).saved_options(),
        params=params.shareable(fixture.params or {}, fixture.param or ""),
        rounds=quantile_sample(rounds),
        mean=fmean(rounds),
        calls=len(rounds) * record.iterations,
    )


def quantile_sample(rounds: list[float]) -> list[float]:
    """The rounds at evenly spaced quantiles, in the order in which they ran."""
    if len(rounds) <= ROUNDS_KEPT:
        return rounds
    by_time = sorted(range(len(rounds)), key=rounds.__getitem__)
    step = len(rounds) / ROUNDS_KEPT
    kept = [by_time[int((place + 0.5) * step)] for place in range(ROUNDS_KEPT)]
    return [rounds[index] for index in sorted(kept)]
