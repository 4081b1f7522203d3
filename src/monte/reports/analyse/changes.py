"""How each benchmark changed from the baseline. `index` is always a later report's."""

from dataclasses import dataclass

from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Code, Match, code_in
from monte.reports.analyse.ratios import Pair, is_clear, typical_ratio
from monte.stats.estimates import Estimate


@dataclass(frozen=True)
class Change:
    """In one benchmark, from the first report that has it to a later one."""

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

    def is_clear(self, among: int = 1) -> bool:
        return is_clear(self.ratio, self.pair, among)


def every_change(comparison: Comparison, index: int) -> list[Change]:
    """Also of benchmarks that the baseline lacks."""
    return [
        Change(index, match)
        for match in comparison.matches
        if index in match.ratios and index != match.base
    ]


def shared(comparison: Comparison, index: int) -> list[Change]:
    """Of the benchmarks for which both it and the baseline have a time."""
    return [
        Change(index, match)
        for match in comparison.matches
        if index in match.ratios and match.base == 0
    ]


def main_changes(comparison: Comparison, index: int) -> list[Change]:
    """Of the shared throughput benchmarks, or failing those, of any."""
    changes = shared(comparison, index)
    is_main = comparison.baseline.is_throughput
    return [change for change in changes if is_main(change.match.row)] or changes


def of_the_same_code(comparison: Comparison, index: int) -> list[Change]:
    """Only these can rank machines. For two versions, other code is the question."""
    return [
        change
        for change in main_changes(comparison, index)
        if change.code is Code.SAME or comparison.paired
    ]


def common_ground(comparison: Comparison) -> dict[int, list[Change]]:
    """For each report that has any of those, the ones that all such reports have."""
    same = {index: of_the_same_code(comparison, index) for index in comparison.later}
    in_each = [{change.match for change in its} for its in same.values() if its]
    in_all = set.intersection(*in_each) if in_each else set()
    return {
        index: [change for change in its if change.match in in_all]
        for index, its in same.items()
        if its and in_all
    }


def between(match: Match, base: int, other: int) -> Change:
    """From one report to another, though neither be the baseline."""
    pair = Pair(match.pair(base).other, match.pair(other).other)
    return Change(1, Match(match.name, list(pair), ratios={1: typical_ratio(pair)}))


def by_contender(comparison: Comparison, index: int) -> dict[str, list[Change]]:
    """The main changes, in our usual order of contenders."""
    changes = main_changes(comparison, index)
    names = {change.match.row.contender for change in changes} - {""}
    return {
        name: [change for change in changes if change.match.row.contender == name]
        for name in sorted(names, key=comparison.baseline.place)
    }


def losses(changes: list[Change], among: int = 1) -> list[Change]:
    """Those that the noise of so many would not explain, the largest first."""
    slower = [each for each in changes if each.ratio.log > 0 and each.is_clear(among)]
    return sorted(slower, key=lambda change: -change.ratio.log)


def gains(changes: list[Change], among: int = 1) -> list[Change]:
    faster = [each for each in changes if each.ratio.log < 0 and each.is_clear(among)]
    return sorted(faster, key=lambda change: change.ratio.log)
