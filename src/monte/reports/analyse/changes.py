"""The changes that stand out from the noise, and rows whose code changed."""

from dataclasses import dataclass

from monte.reports.analyse import grouping, overall
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Code, Match, code_in
from monte.reports.analyse.ratios import is_clear
from monte.stats.estimates import Estimate


@dataclass(frozen=True)
class Change:
    """In one row, or on average over one contender's rows."""

    index: int  # of the report
    ratio: Estimate
    match: Match | None = None
    contender: str = ""

    def is_clear(self, among: int) -> bool:
        pair = None
        if self.match:
            pair = self.match.pair(self.index)
        return is_clear(self.ratio, pair, among)


def clear_changes(comparison: Comparison) -> list[Change]:
    """Those that the noise of so many would not explain, from gain to loss."""
    if grouping.ranked_groups(comparison) and not comparison.paired:
        changes = _of_contenders(comparison)
    else:
        changes = _of_rows(comparison)
    clear = [change for change in changes if change.is_clear(among=len(changes))]
    return sorted(clear, key=lambda change: change.ratio.log)


def _of_rows(comparison: Comparison) -> list[Change]:
    return [
        Change(index, match.ratios[index], match)
        for index in comparison.later
        for match in comparison.matches
        if index in match.ratios
    ]


def _of_contenders(comparison: Comparison) -> list[Change]:
    changes = []
    for index in comparison.later:
        for name, matches in overall.by_contender(comparison, index).items():
            if code_in(matches[0].pair(index)) is Code.SAME:
                ratio = overall.mean_ratio(matches, index)
                changes.append(Change(index, ratio, contender=name))
    return changes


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
