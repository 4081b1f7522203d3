"""One row's time over another report's, with every allowance inside its interval."""

import math
from dataclasses import replace
from typing import NamedTuple

from monte.reports.model import Report, Row
from monte.stats import estimates
from monte.stats.estimates import Estimate, Interval, log_quantile

LEAST_CHANGE = 0.005  # a smaller one would show as 1.00


class Pair(NamedTuple):
    """One piece of work, in two reports."""

    base: Row
    other: Row

    @property
    def swapped(self) -> "Pair":
        return Pair(self.other, self.base)

    @property
    def took_turns(self) -> bool:
        if not self.base.pairing or self.base.pairing != self.other.pairing:
            return False
        return _shape(self.base) == _shape(self.other)


def _shape(row: Row) -> tuple[int, dict[int, int]]:
    rounds = {process: len(times) for process, times in row.rounds.items()}
    return row.info.games, rounds


def typical_ratio(pair: Pair) -> Estimate:
    if pair.took_turns and pair.base.rounds:
        return estimates.paired(pair.other.rounds, pair.base.rounds)
    return estimates.ratio_between(pair.other.time, pair.base.time)


def hidden_cost(pair: Pair, typical: Estimate, limit: float | None) -> Estimate | None:
    """The ratio of total times, if it shows a cost that the typical call hides."""
    base, other = pair
    has_means = base.means and base.means.keys() == other.means.keys()
    if not (pair.took_turns and has_means):
        return None
    total = estimates.paired_untrimmed(other.means, base.means)
    if total.interval().low > typical.interval().high:
        return total
    # A cost that is merely likely is still enough to withhold "unchanged".
    if limit is not None and typical.interval().low <= limit < total.value:
        return total
    return None


def for_the_gate(
    ratio: Estimate,
    pair: Pair,
    before: Report,
    after: Report,
    rows_judged: int,
) -> Estimate:
    """Wider for the number of rows, and for a machine whose speed may have changed."""
    if not all(row.time.between_processes for row in pair):
        return replace(ratio, degrees_of_freedom=0)
    widening = estimates.widening_for(rows_judged)
    if not before.is_throughput(pair.base):
        # Timed at two or three moments, it may be slowed alike in all and seem precise.
        widening = estimates.widening_for(rows_judged, ratio.degrees_of_freedom)
    ratio = replace(ratio, error=ratio.error * widening)
    if not (before.fixed_loop and after.fixed_loop):
        return ratio
    if not (pair.base.rounds and pair.other.rounds):
        return ratio

    # Tools do not slow alike, so a row may have felt up to twice what the loop did.
    loop_change = log_quantile(after.fixed_loop) - log_quantile(before.fixed_loop)
    slowed = max(0, 2 * loop_change)
    sped_up = max(0, -2 * loop_change)
    return replace(
        ratio,
        room_below=slowed + _bad_luck(pair.other, after),
        room_above=sped_up + _bad_luck(pair.base, before),
    )


def _bad_luck(row: Row, report: Report) -> float:
    """How much too high a row's time is, once in twenty, for want of a quiet moment."""
    chances = len(row.rounds)
    if report.is_throughput(row):  # only these rounds are spread over the whole run
        chances = len(estimates.all_rounds(row.rounds))
    level = -math.expm1(math.log(0.05) / chances)
    excess = log_quantile(report.fixed_loop, level) - log_quantile(report.fixed_loop)
    return max(0.0, excess)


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
    """A ratio's interval or, for rows that give none, their spread."""
    if pair and not ratio.has_interval and (spread := quartile_spread(pair)):
        return spread
    return ratio.interval(0.05 / among)


def is_clear(ratio: Estimate, pair: Pair | None = None, among: int = 1) -> bool:
    """Whether it shows as other than 1, and no noise that we know of explains that."""
    low, high = ends(ratio, pair, among)
    explained = low <= 1 <= high and math.isfinite(high)
    return abs(ratio.log) > LEAST_CHANGE and not explained
