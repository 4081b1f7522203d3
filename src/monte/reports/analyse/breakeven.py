"""Which contender finishes a one-off script of N games first, start-up included."""

from typing import NamedTuple

from monte.reports.analyse.speedups import speedup
from monte.reports.model import Report, Row

SAME_START = 1.1  # start-ups within this factor cannot be told apart by a few rounds


class Cost(NamedTuple):
    """A script of N games takes start + N * per_game seconds."""

    startup: Row
    throughput: Row
    start: float

    @property
    def per_game(self) -> float:
        return self.throughput.time.value


class Crossover(NamedTuple):
    games: float  # 0 for "from the start"
    low: float  # the least and the most that single processes gave
    high: float


def costs(report: Report) -> list[Cost]:
    """Starts that cannot be told apart are made equal here, for the words and the chart alike."""
    speeds, start, found = report.by_backend(report.main_group), 0.0, {}
    rows = [row for row in report.of_kind("startup") if row.backend in speeds]
    for row in sorted(rows, key=lambda row: row.time.log):
        start = start if row.time.value <= SAME_START * start else row.time.value
        found[row] = Cost(row, speeds[row.backend], start)
    return [found[row] for row in rows]


def crossover(slow: Cost, fast: Cost) -> Crossover | None:
    """From how many games `fast` finishes before `slow`. None if it never surely pulls ahead."""
    saved = slow.per_game - fast.per_game
    if saved <= 0 or not speedup(fast.throughput, slow.throughput).differs_from_one():
        return None
    if fast.start <= slow.start:
        return Crossover(0, 0, 0)
    theirs, ours = slow.startup.rounds, fast.startup.rounds
    delays = [fast.start - slow.start]
    delays += [max(0.0, min(ours[key]) - min(theirs[key])) for key in ours.keys() & theirs.keys()]
    return Crossover(delays[0] / saved, min(delays) / saved, max(delays) / saved)


def quickest(candidates: list[Cost]) -> list[tuple[Cost, Crossover | None]]:
    """The quickest choices as N grows, each but the first with the N from which it leads."""
    outclassed = [a for a in candidates for b in candidates if crossover(a, b) == (0, 0, 0)]
    candidates = [cost for cost in candidates if cost not in outclassed]
    chain: list[tuple[Cost, Crossover | None]] = [(min(candidates, key=lambda c: c.start), None)]
    while ahead := [(cost, at) for cost in candidates if (at := crossover(chain[-1][0], cost))]:
        chain.append(min(ahead, key=lambda pair: (pair[1].games, pair[0].per_game)))
    return chain
