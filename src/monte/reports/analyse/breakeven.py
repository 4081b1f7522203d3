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
    def contender(self) -> str:
        return self.startup.contender

    @property
    def per_game(self) -> float:
        return self.throughput.time.value


class Crossover(NamedTuple):
    games: float
    low: float  # the least and the most that single processes gave
    high: float


FROM_THE_START = Crossover(0, 0, 0)


class Choice(NamedTuple):
    cost: Cost
    leads_from: Crossover


def costs(report: Report) -> list[Cost]:
    """Starts that cannot be told apart are made equal, for words and chart alike."""
    throughput = report.by_contender(report.main_group)
    rows = [
        row for row in report.rows_of_kind("startup") if row.contender in throughput
    ]
    starts = {}
    start = 0.0
    for row in sorted(rows, key=lambda row: row.time.log):
        if row.time.value > SAME_START * start:
            start = row.time.value
        starts[row] = start
    costs = []
    for row in rows:
        costs.append(Cost(row, throughput[row.contender], starts[row]))
    return costs


def warm_costs(report: Report) -> list[Cost]:
    return [cost for cost in costs(report) if not cost.startup.info.cold]


def crossover(slow: Cost, fast: Cost) -> Crossover | None:
    """From how many games `fast` finishes first. None if it never surely does."""
    saving = slow.per_game - fast.per_game
    if saving <= 0 or not speedup(fast.throughput, slow.throughput).differs_from_one():
        return None
    if fast.start <= slow.start:
        return FROM_THE_START

    delay = fast.start - slow.start
    delays = [delay]
    shared = fast.startup.rounds.keys() & slow.startup.rounds.keys()
    for process in shared:
        fast_start = min(fast.startup.rounds[process])
        slow_start = min(slow.startup.rounds[process])
        delays.append(max(0.0, fast_start - slow_start))
    earliest = min(delays) / saving
    latest = max(delays) / saving
    return Crossover(delay / saving, earliest, latest)


def quickest(candidates: list[Cost]) -> list[Choice]:
    """The quickest choices as the number of games grows."""
    candidates = [cost for cost in candidates if not _is_outclassed(cost, candidates)]
    first = min(candidates, key=lambda cost: cost.start)
    choices = [Choice(first, FROM_THE_START)]
    while following := _first_to_overtake(choices[-1].cost, candidates):
        choices.append(following)
    return choices


def _is_outclassed(cost: Cost, others: list[Cost]) -> bool:
    return any(crossover(cost, other) == FROM_THE_START for other in others)


def _first_to_overtake(leader: Cost, candidates: list[Cost]) -> Choice | None:
    overtaking = []
    for cost in candidates:
        if leads_from := crossover(leader, cost):
            overtaking.append(Choice(cost, leads_from))
    return min(
        overtaking,
        key=lambda choice: (choice.leads_from.games, choice.cost.per_game),
        default=None,
    )
