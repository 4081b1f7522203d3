"""One row's time over another report's."""

from dataclasses import replace
from typing import NamedTuple

from monte.reports.model import Row
from monte.stats import estimates, totals
from monte.stats.estimates import Estimate, Interval
from monte.stats.significance import Direction, direction

NOTABLE = 1.1  # a ratio of times, where the user of `monte versus` has set no limit


class Pair(NamedTuple):
    """One piece of work, in two reports."""

    base: Row
    other: Row

    @property
    def took_turns(self) -> bool:
        """Whether the two were timed in turns, so that their rounds pair up."""
        if not self.base.pairing or self.base.pairing != self.other.pairing:
            return False
        return _shape(self.base) == _shape(self.other)


def _shape(row: Row) -> tuple[int, dict[int, int]]:
    """The games in one call, and the number of rounds in each process."""
    rounds = {process: len(times) for process, times in row.rounds.items()}
    return row.info.games, rounds


def typical_ratio(pair: Pair) -> Estimate:
    """The other row's time over the base's, round by round if they took turns."""
    if pair.took_turns and pair.base.rounds:
        ratio = estimates.paired(pair.other.rounds, pair.base.rounds)
        return replace(ratio, looks=pair.other.looks)
    return estimates.ratio_between(pair.other.time, pair.base.time)


def hidden_cost(pair: Pair, typical: Estimate, limit: float | None) -> Estimate | None:
    """The ratio of total times, if it shows a cost that the typical call hides.

    A median misses a cost that comes only now and then. That is looked for wherever
    two versions of some code are judged: by a gate, or by `monte versus`.
    """
    threshold = limit or (NOTABLE if pair.took_turns else None)
    of_totals = _ratios_of_totals(pair) if threshold else []
    if not (threshold and of_totals):
        return None
    above_typical = [
        total
        for total in of_totals
        if direction(total, by=typical.interval().high) is Direction.SLOWER
    ]
    shown = above_typical[0] if above_typical else typical
    # A cost that only one process met is not significant, but must not pass unseen.
    in_the_longest = of_totals[0]
    fails_anyway = direction(shown, by=threshold) is Direction.SLOWER
    if (
        in_the_longest.value > max(threshold, shown.interval().high)
        and not fails_anyway
    ):
        return in_the_longest
    return None if shown is typical else shown


def _ratios_of_totals(pair: Pair) -> list[Estimate]:
    """The first is from the longest processes, and any second from them all."""
    base, other = pair
    if not all(row.by_the_median and row.totals for row in pair):
        return []
    if not (pair.took_turns and base.totals.keys() == other.totals.keys()):
        ratio = totals.independent_ratio(other.totals, base.totals)
        return [ratio] if ratio.has_interval else []
    return [
        replace(totals.paired_ratio(pairs, base.totals), looks=other.looks)
        for pairs in (totals.longest(other.totals), other.totals)
    ]


def quartile_spread(pair: Pair) -> Interval | None:
    """A ratio's range as the rounds go between their quartiles. It proves nothing."""
    top = pair.other.quartiles
    bottom = pair.base.quartiles
    if top and bottom:
        lowest = top.low / bottom.high
        highest = top.high / bottom.low
        return Interval(lowest, highest)
    return None


def ends(ratio: Estimate, pair: Pair | None = None) -> Interval:
    """What to show beside a ratio: its interval, or else the pair's quartile spread."""
    spread = quartile_spread(pair) if pair and not ratio.has_interval else None
    # Quartiles say nothing of a ratio of totals, which lies outside them.
    if spread and spread.low <= ratio.value <= spread.high:
        return spread
    return ratio.interval()
