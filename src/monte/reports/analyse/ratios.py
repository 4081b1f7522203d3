"""One row's time over another report's: its one interval, with every allowance inside it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from monte.reports.model import Report, Row
from monte.stats import estimates
from monte.stats.estimates import Estimate, geometric_mean

Pair = tuple[Row, Row]  # the first report's row, and another's


def mean_ratio(pairs: list[Pair]) -> Estimate:
    """The geometric mean of the second times over the first."""
    if all(a.pairing and a.pairing == b.pairing and _shape(a) == _shape(b) for a, b in pairs):
        return geometric_mean([estimates.paired(b.rounds, a.rounds) for a, b in pairs]).estimate()
    first, other = (geometric_mean([pair[side].time for pair in pairs]) for side in (0, 1))
    return estimates.ratio_between(other, first)


def for_the_gate(ratio: Estimate, pair: Pair, reports: Sequence[Report], rows: int) -> Estimate:
    """Wider for so many rows and, unless the two took turns, for a machine that changed."""
    ratio = replace(ratio, error=ratio.error * estimates.for_several(rows))
    if not all(row.time.between_processes for row in pair):
        return replace(ratio, freedom=0)
    if not (reports[0].fixed_loop and reports[1].fixed_loop and pair[0].rounds and pair[1].rounds):
        return ratio
    # A row may have felt any change in the fixed loop up to twice over, as tools do not slow alike.
    loops = [estimates.log_quantile(report.fixed_loop) for report in reports]
    moved = 2 * (loops[1] - loops[0])
    before, after = (_unlucky(row, report) for row, report in zip(pair, reports, strict=True))
    return replace(ratio, below=max(0, moved) + after, above=max(0, -moved) + before)


def _unlucky(row: Row, report: Report) -> float:
    """How much too high a row's time is, once in twenty, as it had only so many chances.

    Only throughput rounds are spread over the whole run. Any others count as one for each process.
    """
    chances = sum(map(len, row.rounds.values())) if report.is_throughput(row) else len(row.rounds)
    loop, level = report.fixed_loop, -math.expm1(math.log(0.05) / chances)
    return max(0.0, estimates.log_quantile(loop, level) - estimates.log_quantile(loop))


def _shape(row: Row) -> object:
    return row.info.games, {key: len(times) for key, times in row.rounds.items()}
