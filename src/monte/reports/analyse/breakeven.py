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
        """Whether it is the quickest at some size, even allowing for the noise."""
        return self.begins.high < self.ends.low

    @property
    def size_ratio(self) -> float:
        """The most games for which it is the quickest, over the fewest."""
        return _quotient(self.ends.games, self.begins.games)


def warm_costs(report: Report) -> list[Cost]:
    """Each contender's cost once its cache is warm, so that nothing is compiled."""
    throughput = report.by_contender(report.main_group)
    return [
        Cost(row, throughput[row.contender])
        for row in report.rows_of_kind("startup")
        if row.contender in throughput and not row.info.cold
    ]


class Advice(NamedTuple):
    picks: list[Choice]  # surely quickest at some sizes; the smallest scripts' first
    tied: list[Choice]  # quickest at some sizes as measured, but only within the noise


def advise(candidates: list[Cost], ranking: Ranking) -> Advice:
    """The contender to use at each size of script, and those too close to call."""
    as_measured = _quickest(candidates, ranking)
    choices = list(as_measured)
    while unsure := [choice for choice in choices if not choice.is_sure]:
        # One at a time, as its neighbours take over its sizes and may then be sure.
        narrowest = min(unsure, key=lambda choice: choice.size_ratio)
        choices.remove(narrowest)
        choices = _quickest([choice.cost for choice in choices], ranking)
    advised_costs = [choice.cost for choice in choices]
    dropped = [choice for choice in as_measured if choice.cost not in advised_costs]
    return Advice(picks=choices, tied=dropped)


def as_good_as(pick: Cost, candidates: list[Cost], ranking: Ranking) -> list[str]:
    """The names of `pick` and of the candidates that tie with it.

    To tie is to be neither significantly faster nor slower, and to start as soon.
    """
    tied = [
        other.contender
        for other in candidates
        if other is not pick
        and other.start_range.low <= pick.start_range.high
        and not ranking.beats(pick.contender, other.contender)
        and not ranking.beats(other.contender, pick.contender)
    ]
    return [pick.contender, *tied]


def _quickest(candidates: list[Cost], ranking: Ranking) -> list[Choice]:
    """Each contender that takes the lead as a script grows, ignoring the noise."""
    leader = min(candidates, key=lambda cost: (cost.start, cost.per_game))
    begins = AT_ONCE
    choices = []
    while faster := [cost for cost in candidates if cost.per_game < leader.per_game]:
        break_evens = {cost: break_even(leader, cost, ranking) for cost in faster}
        successor = min(faster, key=lambda cost: break_evens[cost])  # at fewest games
        ends = break_evens[successor]
        choices.append(Choice(leader, begins, ends))
        leader = successor
        begins = ends
    return [*choices, Choice(leader, begins, NEVER)]


def break_even(slow: Cost, fast: Cost, ranking: Ranking) -> BreakEven:
    """Where the time that `fast` saves on each game makes up for its later start.

    That is the delay over the saving. Its range sets the extremes of the two against
    each other, and has no upper end unless `fast` surely saves something.
    """
    least_delay = max(0, fast.start_range.low - slow.start_range.high)
    most_delay = fast.start_range.high - slow.start_range.low
    speedup = ranking.lead(fast.contender, over=slow.contender)
    least_saving = _saving_per_game(slow, speedup.low)
    most_saving = _saving_per_game(slow, speedup.high)
    return BreakEven(
        games=(fast.start - slow.start) / (slow.per_game - fast.per_game),
        low=least_delay / most_saving,
        high=_quotient(most_delay, least_saving),
    )


def _saving_per_game(slow: Cost, speedup: float) -> float:
    """The seconds saved by playing a game `speedup` times as fast as `slow` does."""
    share_still_needed = _quotient(1, speedup)  # an interval may reach down to 0
    return slow.per_game * (1 - share_still_needed)


def _quotient(top: float, bottom: float) -> float:
    """top / bottom, or infinity unless bottom is positive."""
    if bottom <= 0:
        return math.inf
    return top / bottom
