"""The reports from fastest to slowest, on the benchmarks that they all timed.

The baseline has no special place here, so the order of the arguments does not matter.
"""

from dataclasses import dataclass
from functools import cached_property

from monte.reports.analyse.changes import Change, between
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Code, Match, code_in
from monte.reports.analyse.overall import Lead, lead_in
from monte.reports.model import Report
from monte.stats.estimates import Time, geometric_mean


@dataclass(frozen=True)
class Standings:
    """Reports go by their index in the comparison."""

    comparison: Comparison
    main: list[Match]  # the main benchmarks that every report timed

    @cached_property
    def of_other_code(self) -> list[Match]:
        """Those whose code differs between the reports, or may."""
        return [match for match in self.main if codes_in(match) != {Code.SAME}]

    @property
    def mixes_code(self) -> bool:
        return self.of_other_code == self.main

    @cached_property
    def matches(self) -> list[Match]:
        """The benchmarks to average: those of the same code or, with none, all."""
        other_code = set(self.of_other_code)
        return [match for match in self.main if match not in other_code] or self.main

    @cached_property
    def order(self) -> list[int]:
        """The fastest first."""
        reports = self.comparison.reports

        def time_and_label(index: int) -> tuple[float, str]:
            return self.time(index).log, reports[index].label

        return sorted(range(len(reports)), key=time_and_label)

    @property
    def reports(self) -> list[Report]:
        return [self.comparison.reports[index] for index in self.order]

    @property
    def top_two(self) -> list[Report]:
        return self.reports[:2]

    def time(self, index: int) -> Time:
        """The geometric mean of a report's times."""
        rows = [match.rows[index] for match in self.matches]
        return geometric_mean([row.time for row in rows if row])

    def changes(self, base: int, other: int) -> list[Change]:
        return [between(match, base, other) for match in self.matches]

    @cached_property
    def leads(self) -> dict[int, Lead]:
        """What the fastest report's lead over each other one is worth."""
        best, *rivals = self.order
        return {
            rival: lead_in(self.changes(rival, best), among=len(rivals))
            for rival in rivals
        }


def standings_of(comparison: Comparison) -> Standings | None:
    """None if no benchmark was timed in every report."""
    in_all = [
        match
        for match in comparison.matches
        if len(match.ratios) == len(comparison.reports)
    ]
    if not in_all:
        return None
    is_main = comparison.baseline.is_throughput
    main = [match for match in in_all if is_main(match.row)] or in_all
    return Standings(comparison, main)


def codes_in(match: Match) -> set[Code]:
    """How each report's code stands to the first one's."""
    return {code_in(match.pair(index)) for index in match.ratios}
