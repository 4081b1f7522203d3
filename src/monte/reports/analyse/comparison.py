"""Reports side by side: their rows matched, and each row's ratio to its baseline."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from monte.reports.analyse import ratios
from monte.reports.analyse.matching import Match, match_rows
from monte.reports.analyse.ratios import Pair
from monte.reports.findings import Finding
from monte.reports.model import Report
from monte.schema import GroupKind, Slowdown
from monte.stats.estimates import Estimate

Why = TypeVar("Why")

RANKED: tuple[GroupKind, ...] = ("throughput", "unchanged", "single")
_SHOWN: tuple[GroupKind, ...] = (*RANKED, "scaling", "startup", "duel")


@dataclass(frozen=True)
class Comparison:
    reports: list[Report]
    strays: list[Finding] = field(default_factory=list)  # files that were skipped
    limit: float | None = None  # the gate's, as a ratio of times

    @property
    def baseline(self) -> Report:
        return self.reports[0]

    @property
    def later(self) -> dict[int, Report]:
        """The reports that are set against the baseline, by their index."""
        return dict(enumerate(self.reports[1:], start=1))

    @cached_property
    def paired(self) -> bool:
        """Whether the reports took turns, as those of `monte versus` do."""
        pairings = {report.header.pairing for report in self.reports}
        have_one_token = len(pairings) == 1 and pairings != {""}
        return bool(self.later) and have_one_token

    @cached_property
    def one_workload(self) -> bool:
        """Whether all are our own reports of one workload, with some rows to show."""
        if not all(report.ours for report in self.reports):
            return False
        if len({report.workload.title for report in self.reports}) > 1:
            return False
        return any(
            report.rows_of_kind(kind) for report in self.reports for kind in _SHOWN
        )

    @cached_property
    def matches(self) -> list[Match]:
        """The main benchmarks share their false alarms. Any other is one among all."""
        matches = [self._with_ratios(match) for match in match_rows(self.reports)]
        is_main = self.baseline.is_throughput
        main = [match for match in matches if is_main(match.row)]
        among_main = _count_changes(main)
        among_all = _count_changes(matches)
        return [
            replace(match, among=among_main if is_main(match.row) else among_all)
            for match in matches
        ]

    def slowdown_in(self, match: Match) -> Slowdown | None:
        """None unless it was profiled, and is seen from the side that was faster."""
        if not self.paired or not all(match.rows):
            return None
        return self.reports[-1].header.slowdowns.get(match.row.fullname)

    def narrowed(self, text: str) -> "Comparison":
        """The comparison with only the tests whose name holds `text`, in any case."""
        wanted = text.casefold()
        kept = [match for match in self.matches if wanted in match.name.casefold()]
        contenders = {match.row.contender for match in self.matches}
        kept_contenders = {match.row.contender for match in kept}

        def is_wanted(name: str) -> bool:
            """A backend that has no rows might have had one that is wanted."""
            is_a_test = "::" in name or name.endswith(".py")
            if is_a_test:
                return wanted in name.casefold()
            return name in kept_contenders or name not in contenders

        reports = []
        for index, report in enumerate(self.reports):
            rows = [row for match in kept if (row := match.rows[index])]
            header = replace(
                report.header,
                failures=_only(is_wanted, report.header.failures),
                skipped=_only(is_wanted, report.header.skipped),
                untimed=_only(is_wanted, report.header.untimed),
            )
            reports.append(replace(report, rows=rows, header=header))
        return replace(self, reports=reports)

    def _with_ratios(self, match: Match) -> Match:
        """The match, with each report's ratio of times filled in.

        That is the typical call's ratio, unless the total times show a cost that it
        hides. Then theirs is shown, and the typical one is kept beside it.
        """
        base = match.rows[match.base]
        shown: dict[int, Estimate] = {}
        typical: dict[int, Estimate] = {}
        for index, row in enumerate(match.rows):
            if not (base and row and row.took_time):
                continue
            pair = Pair(base, row)
            ratio = ratios.typical_ratio(pair)
            if ratio_of_totals := ratios.hidden_cost(pair, ratio, self.limit):
                shown[index] = ratio_of_totals
                typical[index] = ratio
            else:
                shown[index] = ratio
        return replace(match, ratios=shown, typical_ratios=typical)


def _count_changes(matches: list[Match]) -> int:
    """The ratios between two different reports, and at least 1."""
    return max(1, sum(len(match.ratios.keys() - {match.base}) for match in matches))


def _only(is_wanted: Callable[[str], bool], named: dict[str, Why]) -> dict[str, Why]:
    return {name: why for name, why in named.items() if is_wanted(name)}
