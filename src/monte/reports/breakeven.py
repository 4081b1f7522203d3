"""Which backend finishes a one-off script of N games first, start-up included."""

import math
from dataclasses import dataclass

from monte.reports.estimates import level
from monte.reports.model import Report, Row
from monte.reports.speedups import PUZZLE

COLD = "cold cache"


@dataclass(frozen=True)
class Cost:
    """A script of N games takes start + N * per_game seconds."""

    startup: Row
    throughput: Row

    @property
    def title(self) -> str:
        return self.startup.side.title

    @property
    def start(self) -> float:
        return level(self.startup.times).value

    @property
    def per_game(self) -> float:
        return level(self.throughput.times).value


@dataclass(frozen=True)
class Crossover:
    games: float
    low: float  # the least and the most that single processes gave
    high: float


def costs(report: Report) -> list[Cost]:
    speeds = report.by_backend(PUZZLE)
    found = [Cost(r, speeds[r.backend]) for r in report.group("startup") if r.backend in speeds]
    return sorted(found, key=lambda cost: cost.startup.side.note == COLD)


def crossover(slow: Cost, fast: Cost) -> Crossover | None:
    """From how many games `fast` finishes before `slow`. None if it never pulls ahead."""
    saved = slow.per_game - fast.per_game
    if saved <= 0:
        return None
    games = max(0.0, fast.start - slow.start) / saved
    theirs, ours = slow.startup.times.logs, fast.startup.times.logs
    delays = [math.exp(ours[key]) - math.exp(theirs[key]) for key in ours.keys() & theirs.keys()]
    each = [games] + [max(0.0, delay) / saved for delay in delays]
    return Crossover(games, min(each), max(each))


def quickest(candidates: list[Cost]) -> list[tuple[Cost, Crossover | None]]:
    """The quickest choices as N grows, each but the first with the N from which it leads."""
    candidates = [c for c in candidates if not any(_outclassed(c, x) for x in candidates)]
    chain: list[tuple[Cost, Crossover | None]] = [(min(candidates, key=lambda c: c.start), None)]
    while ahead := [(cost, at) for cost in candidates if (at := crossover(chain[-1][0], cost))]:
        chain.append(min(ahead, key=lambda pair: (pair[1].games, pair[0].per_game)))
    return chain


def _outclassed(cost: Cost, other: Cost) -> bool:
    """Whether `other` plays faster, and starts about as soon: in some process, no later."""
    at = crossover(cost, other)
    return at is not None and at.low == 0 and other.start < 1.5 * cost.start
