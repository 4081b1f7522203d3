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
    total = _total_ratio(pair) if threshold else None
    if not (threshold and total):
        return None
    is_higher = direction(total, by=typical.interval().high) is Direction.SLOWER
    # A cost that only one process met is not significant, but must not pass unseen.
    typical_is_past = direction(typical, by=threshold) is Direction.SLOWER
    only_total_is_past = total.value > threshold and not typical_is_past
    return total if is_higher or only_total_is_past else None


def _total_ratio(pair: Pair) -> Estimate | None:
    base, other = pair
    if not all(row.by_the_median and row.totals for row in pair):
        return None
    if pair.took_turns and base.totals.keys() == other.totals.keys():
        ratio = totals.paired_ratio(other.totals, base.totals)
        return replace(ratio, looks=other.looks)
    ratio = totals.independent_ratio(other.totals, base.totals)
    return ratio if ratio.has_interval else None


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
    if pair and not ratio.has_interval and (spread := quartile_spread(pair)):
        return spread
    return ratio.interval()
