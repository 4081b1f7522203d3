"""Which contender finishes a one-off script of N games first, start-up included.

A contender is advised only if there are sizes at which it surely beats both the one
that is advised for smaller scripts and the one for larger. So noise changes no advice.
"""

import math
from typing import NamedTuple

from monte.reports.model import Report, Row
from monte.stats.estimates import Interval, range_seen


class Cost(NamedTuple):
    """A script of N games takes start + N * per_game seconds."""

    startup: Row
    throughput: Row

    @property
    def contender(self) -> str:
        return self.startup.contender

    @property
    def start(self) -> float:
        return self.startup.time.value

    @property
    def per_game(self) -> float:
        return self.throughput.time.value

    @property
    def start_range(self) -> Interval:
        return range_seen(self.startup.rounds)

    @property
    def per_game_range(self) -> Interval:
        return self.throughput.time.estimate().interval()


class BreakEven(NamedTuple):
    """The number of games at which two scripts take equally long."""

    games: float
    low: float  # below this, the one that starts sooner surely wins
    high: float  # above this, the other surely does


AT_ONCE = BreakEven(0, 0, 0)
NEVER = BreakEven(math.inf, math.inf, math.inf)


class Choice(NamedTuple):
    """A contender, and the sizes of script for which it is the quickest."""

    cost: Cost
    begins: BreakEven
    ends: BreakEven

    @property
    def is_sure(self) -> bool:
        return self.begins.high < self.ends.low

    @property
    def width(self) -> float:
        """Its largest size over its smallest."""
        return _quotient(self.ends.games, self.begins.games)


def warm_costs(report: Report) -> list[Cost]:
    """Without any compiling that a cache saves."""
    throughput = report.by_contender(report.main_group)
    costs = []
    for row in report.rows_of_kind("startup"):
        if row.contender in throughput and not row.info.cold:
            costs.append(Cost(row, throughput[row.contender]))
    return costs


def advised(candidates: list[Cost]) -> list[Choice]:
    """The choices as the number of games grows."""
    choices = _quickest(candidates)
    while unsure := [choice for choice in choices if not choice.is_sure]:
        # One at a time, as its neighbours take over its sizes and may then be sure.
        choices.remove(min(unsure, key=lambda choice: choice.width))
        choices = _quickest([choice.cost for choice in choices])
    return choices


def _quickest(candidates: list[Cost]) -> list[Choice]:
    """By the times as measured, whatever their noise."""
    leader = min(candidates, key=lambda cost: (cost.start, cost.per_game))
    begins = AT_ONCE
    choices = []
    while faster := [cost for cost in candidates if cost.per_game < leader.per_game]:
        points = {cost: break_even(leader, cost) for cost in faster}
        successor = min(points, key=points.__getitem__)
        choices.append(Choice(leader, begins, points[successor]))
        leader = successor
        begins = points[successor]
    return [*choices, Choice(leader, begins, NEVER)]


def break_even(slow: Cost, fast: Cost) -> BreakEven:
    """Where the time that `fast` saves on each game makes up for its later start."""
    delay = fast.start - slow.start
    saving = slow.per_game - fast.per_game
    delays = _difference(fast.start_range, slow.start_range)
    savings = _difference(slow.per_game_range, fast.per_game_range)
    least_delay = max(0, delays.low)
    return BreakEven(
        games=delay / saving,
        low=least_delay / savings.high,
        high=_quotient(delays.high, savings.low),
    )


def _difference(larger: Interval, smaller: Interval) -> Interval:
    return Interval(larger.low - smaller.high, larger.high - smaller.low)


def _quotient(top: float, bottom: float) -> float:
    if bottom <= 0:
        return math.inf
    return top / bottom
