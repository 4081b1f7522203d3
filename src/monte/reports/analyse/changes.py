"""The changes that stand out from the noise, and rows whose code changed."""

from dataclasses import dataclass
from typing import NamedTuple

from monte.reports.analyse import grouping, overall
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Code, Match, code_in
from monte.reports.analyse.ratios import is_clear
from monte.stats.estimates import Estimate


@dataclass(frozen=True)
class Change:
    """In one row, from the baseline to a later report."""

    index: int  # of the report
    match: Match

    @property
    def ratio(self) -> Estimate:
        return self.match.ratios[self.index]

    def is_clear(self, among: int = 1) -> bool:
        return is_clear(self.ratio, self.match.pair(self.index), among)


class Extremes(NamedTuple):
    gain: Change | None
    loss: Change | None


def clear_changes(comparison: Comparison) -> list[Change]:
    """Those that the noise of so many would not explain, from gain to loss."""
    changes = _in_the_tables(comparison)
    return [change for change in changes if change.is_clear(among=len(changes))]


def largest(comparison: Comparison) -> Extremes:
    """The largest gain and loss of the same code that the tables show as clear.

    One of many rows is clear by chance, so some change that way must be beyond doubt.
    """
    changes = []
    for change in _in_the_tables(comparison):
        if code_in(change.match.pair(change.index)) is Code.SAME:
            changes.append(change)
    clear = [change for change in changes if change.is_clear()]
    beyond_doubt = [change for change in clear if change.is_clear(len(changes))]
    gain = None
    loss = None
    if any(change.ratio.log < 0 for change in beyond_doubt):
        gain = clear[0]
    if any(change.ratio.log > 0 for change in beyond_doubt):
        loss = clear[-1]
    return Extremes(gain, loss)


def _in_the_tables(comparison: Comparison) -> list[Change]:
    ranked = grouping.ranked_groups(comparison)
    changes = []
    for index in comparison.later:
        for match in overall.shared(comparison, index):
            if not ranked or match.row.group in ranked:
                changes.append(Change(index, match))
    return sorted(changes, key=lambda change: change.ratio.log)


def other_code(comparison: Comparison) -> dict[str, Code]:
    """The contenders whose code may not be the same as in the baseline."""
    contenders: dict[str, Code] = {}
    for index in comparison.later:
        for match in overall.main_matches(comparison, index):
            code = code_in(match.pair(index))
            if code is not Code.SAME:
                contenders[match.row.contender] = code
    return contenders


def headline_has_other_code(comparison: Comparison) -> bool:
    return any(
        code_in(match.pair(index)) is not Code.SAME
        for index in comparison.later
        for match in overall.headline_matches(comparison, index)
    )
