"""One row's time over another report's."""

import math
from typing import NamedTuple

from monte.reports.model import Row
from monte.stats import estimates
from monte.stats.estimates import Estimate, Interval

FALSE_ALARM = 0.05  # of a 95% interval
LEAST_CHANGE = 0.005  # a smaller one would show as 1.00
NOTABLE = 1.1  # a ratio of times, where the user has set no limit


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
        return estimates.paired(pair.other.rounds, pair.base.rounds)
    return estimates.ratio_between(pair.other.time, pair.base.time)


def hidden_cost(pair: Pair, typical: Estimate, limit: float | None) -> Estimate | None:
    """The ratio of total times, if it shows a cost that the typical call hides.

    The `typical` ratio comes from medians, which miss a cost that comes only now and
    then. Only rows that took turns, with totals for each process, can tell.
    """
    base, other = pair
    has_totals = base.totals and base.totals.keys() == other.totals.keys()
    if not (pair.took_turns and has_totals):
        return None
    base_mean = estimates.overall_mean(base.totals)
    other_mean = estimates.overall_mean(other.totals)
    total = estimates.ratio_within(other_mean, base_mean)
    is_surely_higher = total.interval().low > typical.interval().high
    # A cost that only one pair of processes met is unsure, but must not pass unseen.
    threshold = limit or NOTABLE
    typical_is_surely_past = typical.interval().low > threshold
    only_total_is_past = total.value > threshold and not typical_is_surely_past
    return total if is_surely_higher or only_total_is_past else None


def quartile_spread(pair: Pair) -> Interval | None:
    """A ratio's range as the rounds go between their quartiles. It proves nothing."""
    top = pair.other.quartiles
    bottom = pair.base.quartiles
    if top and bottom:
        lowest = top.low / bottom.high
        highest = top.high / bottom.low
        return Interval(lowest, highest)
    return None


def ends(ratio: Estimate, pair: Pair | None = None, among: int = 1) -> Interval:
    """A ratio's interval or, if it has none, the spread of the pair's quartiles.

    `among` is the number of ratios judged together, for Bonferroni's correction.
    """
    if pair and not ratio.has_interval and (spread := quartile_spread(pair)):
        return spread
    return ratio.interval(FALSE_ALARM / among)


def is_clear(ratio: Estimate, pair: Pair | None = None, among: int = 1) -> bool:
    """Whether a ratio differs from 1 by enough to show, and beyond any known noise."""
    low, high = ends(ratio, pair, among)
    noise_is_known = math.isfinite(high)
    could_be_noise = noise_is_known and low <= 1 <= high
    return abs(ratio.log) > LEAST_CHANGE and not could_be_noise
