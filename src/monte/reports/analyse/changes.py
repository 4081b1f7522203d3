"""How each benchmark changed from the baseline. `index` is always a later report's."""

from dataclasses import dataclass

from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Code, Match, code_in
from monte.reports.analyse.ratios import Pair, typical_ratio
from monte.stats.estimates import Estimate
from monte.stats.significance import Direction, direction


@dataclass(frozen=True)
class Change:
    """One benchmark's change in time, from the first report that has it to another."""

    index: int
    match: Match

    @property
    def ratio(self) -> Estimate:
        return self.match.ratios[self.index]

    @property
    def pair(self) -> Pair:
        return self.match.pair(self.index)

    @property
    def code(self) -> Code:
        return code_in(self.pair)

    @property
    def direction(self) -> Direction:
        """What every form of the answer says of it."""
        return direction(self.ratio, self.match.among)


def every_change(comparison: Comparison, index: int) -> list[Change]:
    """The report's changes, even in benchmarks that the baseline lacks."""
    return [
        Change(index, match)
        for match in comparison.matches
        if index in match.ratios and index != match.base
    ]


def shared(comparison: Comparison, index: int) -> list[Change]:
    """The changes in benchmarks that both the report and the baseline timed."""
    return [
        Change(index, match)
        for match in comparison.matches
        if index in match.ratios and match.base == 0
    ]


def main_changes(comparison: Comparison, index: int) -> list[Change]:
    """The shared changes in throughput, or all shared ones if there are none."""
    changes = shared(comparison, index)
    is_main = comparison.baseline.is_throughput
    return [change for change in changes if is_main(change.match.row)] or changes


def of_the_same_code(comparison: Comparison, index: int) -> list[Change]:
    """The main changes in which both reports timed the same code.

    Only these can rank machines. `monte versus` keeps them all, since there the change
    of code is the question.
    """
    return [
        change
        for change in main_changes(comparison, index)
        if change.code is Code.SAME or comparison.paired
    ]


def between(match: Match, base: int, other: int) -> Change:
    """The change from report `base` to report `other`. Neither need be the baseline."""
    base_row = match.rows[base]
    other_row = match.rows[other]
    assert base_row
    assert other_row
    ratio = typical_ratio(Pair(base_row, other_row))
    # As if only these two were compared, so that `other` has index 1.
    of_these_two = Match(
        match.name, [base_row, other_row], ratios={1: ratio}, among=match.among
    )
    return Change(index=1, match=of_these_two)


def losses(changes: list[Change]) -> list[Change]:
    """The significant slow-downs, the largest first."""
    slower = [change for change in changes if change.direction is Direction.SLOWER]
    return sorted(slower, key=lambda change: -change.ratio.log)


def gains(changes: list[Change]) -> list[Change]:
    """The significant speed-ups, the largest first."""
    faster = [change for change in changes if change.direction is Direction.FASTER]
    return sorted(faster, key=lambda change: change.ratio.log)
