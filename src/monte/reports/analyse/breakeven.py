"""Which contender finishes a one-off script of N games first, start-up included.

A contender is advised only if there are sizes at which it surely beats both the one
that is advised for smaller scripts and the one for larger. So noise changes no advice.
"""

import math
from typing import NamedTuple

from monte.reports.analyse.ranking import Ranking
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
    return [
        Cost(row, throughput[row.contender])
        for row in report.rows_of_kind("startup")
        if row.contender in throughput and not row.info.cold
    ]


class Advice(NamedTuple):
    picks: list[Choice]  # as the number of games grows
    level: list[Choice]  # quickest at some sizes as measured, but only within the noise


def advise(candidates: list[Cost], ranking: Ranking) -> Advice:
    as_measured = _quickest(candidates, ranking)
    picks = list(as_measured)
    while unsure := [choice for choice in picks if not choice.is_sure]:
        # One at a time, as its neighbours take over its sizes and may then be sure.
        picks.remove(min(unsure, key=lambda choice: choice.width))
        picks = _quickest([choice.cost for choice in picks], ranking)
    picked = [pick.cost for pick in picks]
    return Advice(picks, [each for each in as_measured if each.cost not in picked])


def as_good_as(pick: Cost, candidates: list[Cost], ranking: Ranking) -> list[str]:
    """It, and those that neither surely start later nor are surely slower."""
    return [pick.contender] + [
        other.contender
        for other in candidates
        if other is not pick
        and other.start_range.low <= pick.start_range.high
        and not ranking.surely_beats(pick.contender, other.contender)
        and not ranking.surely_beats(other.contender, pick.contender)
    ]


def _quickest(candidates: list[Cost], ranking: Ranking) -> list[Choice]:
    """By the times as measured, whatever their noise."""
    leader = min(candidates, key=lambda cost: (cost.start, cost.per_game))
    begins = AT_ONCE
    choices = []
    while faster := [cost for cost in candidates if cost.per_game < leader.per_game]:
        points = {cost: break_even(leader, cost, ranking) for cost in faster}
        successor = min(points, key=points.__getitem__)
        choices.append(Choice(leader, begins, points[successor]))
        leader = successor
        begins = points[successor]
    return [*choices, Choice(leader, begins, NEVER)]


def break_even(slow: Cost, fast: Cost, ranking: Ranking) -> BreakEven:
    """Where the time that `fast` saves on each game makes up for its later start."""
    least_delay = max(0, fast.start_range.low - slow.start_range.high)
    most_delay = fast.start_range.high - slow.start_range.low
    lead = ranking.lead(fast.contender, over=slow.contender)
    least_saving = slow.per_game * (1 - _quotient(1, lead.low))
    most_saving = slow.per_game * (1 - 1 / lead.high)
    return BreakEven(
        games=(fast.start - slow.start) / (slow.per_game - fast.per_game),
        low=least_delay / most_saving,
        high=_quotient(most_delay, least_saving),
    )


def _quotient(top: float, bottom: float) -> float:
    if bottom <= 0:
        return math.inf
    return top / bottom
