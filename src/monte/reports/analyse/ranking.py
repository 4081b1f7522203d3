"""Which contenders of one report are significantly faster than which."""

from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import NamedTuple

from monte.reports.analyse.speedups import speedup
from monte.reports.model import Report, Row
from monte.stats.estimates import FALSE_ALARM, Interval
from monte.stats.significance import LEAST_CHANGE, Direction, direction

# Unless the user gives its n, a raced function is timed at one that we chose. Another n
# could change its time by about this factor, and so undo a smaller lead. So could
# another process, for a report that has only one.
AS_QUICK = 1.15


@dataclass(frozen=True)
class Ranking:
    rows: dict[str, Row]
    margin: float = LEAST_CHANGE  # a smaller lead is a tie
    rankings: int = 1  # how many rankings share the chance of a wrong order

    @classmethod
    def of(cls, report: Report, group: str) -> "Ranking":
        rows = report.by_contender(group)
        if report.workload.command == "race" or report.processes == 1:
            return cls(rows, margin=AS_QUICK)
        return cls(rows)

    @property
    def order(self) -> list[str]:
        """The contenders' names, the fastest first."""
        return sorted(self.rows, key=lambda name: self.rows[name].time.log)

    @property
    def _comparisons(self) -> int:
        """That share the false alarms: one for each gap between two places."""
        return max(1, len(self.rows) - 1) * self.rankings

    def lead(self, name: str, over: str) -> Interval:
        """The interval of one's speed-up over another, widened by the margin."""
        gain = speedup(self.rows[name], self.rows[over])
        low, high = gain.interval(FALSE_ALARM / self._comparisons)
        return Interval(low / self.margin, high * self.margin)

    def beats(self, name: str, other: str) -> bool:
        """Significantly. A single process cannot test that, and ranks as measured."""
        gain = speedup(self.rows[name], self.rows[other])
        if gain.from_one_process:
            return gain.value > self.margin
        verdict = direction(gain.inverse, self._comparisons, by=self.margin)
        return verdict is Direction.FASTER

    @property
    def leaders(self) -> list[str]:
        """The quickest, and any that is not significantly slower."""
        order = self.order
        return [name for name in order if not self.beats(order[0], name)]

    @property
    def lacks_runs(self) -> bool:
        """Whether the leaders are far apart, so that more runs would order them."""
        best, *others = (self.rows[name] for name in self.leaders)
        return any(speedup(best, other).value > AS_QUICK for other in others)

    @property
    def tiers(self) -> list[list[str]]:
        """The contenders in groups, each of which beats all the later groups."""
        order = self.order
        found: list[list[str]] = []
        for place, name in enumerate(order):
            across_the_cut = product(order[:place], order[place:])
            is_clear_cut = all(self.beats(*pair) for pair in across_the_cut)
            if place == 0 or is_clear_cut:
                found.append([name])
            else:
                found[-1].append(name)
        return found


class Swap(NamedTuple):
    """Two contenders whose order differs between reports, which go by their index."""

    group: str
    first: str
    second: str
    ahead: list[int]  # where `first` is significantly faster
    behind: list[int]  # where `second` is


def swaps(reports: list[Report]) -> list[Swap]:
    groups = [group for report in reports for group in report.groups("throughput")]
    return [swap for group in dict.fromkeys(groups) for swap in _swaps(reports, group)]


def _swaps(reports: list[Report], group: str) -> list[Swap]:
    """A group's pairs of contenders in which each beats the other in some report."""
    rankings = of_the_same_work(reports, group)
    every_name = [name for ranking in rankings.values() for name in ranking.rows]
    names = dict.fromkeys(every_name)
    found = []
    for first, second in combinations(names, 2):
        ahead = _where_faster(first, second, rankings)
        behind = _where_faster(second, first, rankings)
        if ahead and behind:
            found.append(Swap(group, first, second, ahead, behind))
    return found


def of_the_same_work(reports: list[Report], group: str) -> dict[int, Ranking]:
    """Each report's ranking of a group, by the report's index.

    A report is left out unless it has several processes, and its group did the same
    work as the first to have it.
    """
    fingerprints = {
        index: rows[0].info.fingerprint
        for index, report in enumerate(reports)
        if report.processes > 1 and (rows := report.rows_in(group))
    }
    first_work = next(iter(fingerprints.values()), "")
    later_reports = max(1, len(fingerprints) - 1)  # they share the chance of error
    return {
        index: replace(Ranking.of(reports[index], group), rankings=later_reports)
        for index, fingerprint in fingerprints.items()
        if fingerprint == first_work
    }


def _where_faster(name: str, than: str, rankings: dict[int, Ranking]) -> list[int]:
    return [
        index
        for index, ranking in rankings.items()
        if {name, than} <= ranking.rows.keys() and ranking.beats(name, than)
    ]
