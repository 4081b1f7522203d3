"""How each report stands against the first."""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from statistics import fmean

from monte.reports.analyse import cautions, speedups
from monte.reports.analyse.matching import Match, code_between, match_rows, name_of_test
from monte.reports.analyse.ratios import Pair, for_the_gate, mean_ratio
from monte.reports.model import NOT_RECORDED, Finding, Report, Row, Topic
from monte.reports.read.facts import ROUND_OPTIONS
from monte.schema import Kind
from monte.stats.estimates import Estimate, Time, geometric_mean, ratio_between, typical

RANKED: tuple[Kind, ...] = ("throughput", "unchanged", "single")  # one row for each contender
IN_THE_CPU = ("CPU family", "CPU model")


@dataclass(frozen=True)
class Comparison:
    reports: list[Report]
    strays: list[Finding] = field(default_factory=list)  # files that were skipped
    gated: bool = False

    def narrowed(self, text: str) -> "Comparison":
        """With only the rows whose name holds the text."""
        kept = [match for match in self.matches if text.casefold() in match.name.casefold()]
        reports = [
            replace(report, rows=[row for match in kept if (row := match.rows[index])])
            for index, report in enumerate(self.reports)
        ]
        return replace(self, reports=reports)

    @cached_property
    def matches(self) -> list[Match]:
        matches = match_rows(self.reports)
        count = sum(bool(row) for match in matches for row in match.rows[1:])
        for match, (index, report) in product(matches, enumerate(self.reports)):
            base, row, ratio = match.rows[match.base], match.rows[index], None
            if base and row and base.median and row.median:
                ratio = mean_ratio([(base, row)])
                if self.gated and row is not base:
                    reports = self.reports[match.base], report
                    ratio = for_the_gate(ratio, (base, row), reports, count)
            match.ratios.append(ratio)
        return matches

    @cached_property
    def paired(self) -> bool:
        tokens = {report.header.pairing for report in self.reports}
        return len(self.reports) > 1 and len(tokens) == 1 and tokens != {""}

    @cached_property
    def by_change(self) -> list[Match]:
        most = {x.name: max((abs(r.log) for r in x.ratios if r), default=0.0) for x in self.matches}
        return sorted(self.matches, key=lambda match: (-most[match.name], -match.row.median))

    @cached_property
    def one_workload(self) -> bool:
        """Whether all are our own reports of the same work, which describes its groups."""
        kinds = *RANKED, "scaling", "startup", "duel"
        rows = any(report.of_kind(kind) for report in self.reports for kind in kinds)
        titles = {report.workload.title for report in self.reports}
        return len(titles) == 1 and all(report.ours for report in self.reports) and rows

    @cached_property
    def ranked_groups(self) -> dict[str, list[Match]]:
        """The workload's groups of contenders, each in our usual order."""
        ordered = sorted(self.matches, key=lambda match: self.reports[0].place(match.row.backend))
        groups = [x for report in self.reports for x in report.groups(*RANKED) if report.group(x)]
        found = {group: [x for x in ordered if x.row.group == group] for group in groups}
        return {group: x for group, x in found.items() if x and self.one_workload}

    def references(self, group: list[Match]) -> list[Row | None]:
        """What a group's speed-ups are over in each report: ours name it, or else the slowest."""
        if self.ranked_groups:
            return [speedups.reference_of(x, group[0].row.group) for x in self.reports]
        slowest = max(group, key=lambda match: (all(match.rows), match.row.median))
        return [row if slowest.row.group and group[1:] else None for row in slowest.rows]

    @cached_property
    def every_fact(self) -> dict[str, list[str]]:
        keys = [*dict.fromkeys(key for report in self.reports for key in report.facts)]
        if any(report.header.format == 1 for report in self.reports):  # it ignored these
            keys = [key for key in keys if key not in ROUND_OPTIONS.values()]
        return {key: [x.facts.get(key, NOT_RECORDED) for x in self.reports] for key in keys}

    @cached_property
    def facts(self) -> dict[str, list[str]]:
        """The same, with the CPU's name, family and model as one."""
        found = {key: x for key, x in self.every_fact.items() if key not in IN_THE_CPU}
        return found | {"CPU": [report.cpu for report in self.reports]}

    @cached_property
    def causes(self) -> list[str]:
        """The facts that are known to differ, the likeliest cause of a change first."""
        engines = {report.interpreter for report in self.reports} - {""}
        order = dict.fromkeys([*["Python"] * (len(engines) > 1), *self.facts])
        return [key for key in order if len({*self.facts.get(key, ())} - {NOT_RECORDED}) > 1]

    def differ_in(self, key: str) -> bool:
        return len({*self.every_fact.get(key, ())} - {NOT_RECORDED}) > 1

    def common(self, index: int) -> list[Pair]:
        pairs = ((match.rows[0], match.rows[index]) for match in self.matches)
        return [(a, b) for a, b in pairs if a and b and a.median and b.median]

    def main_pairs(self, index: int) -> list[Pair]:
        """The throughput rows in common, or failing those, any."""
        pairs = self.common(index)
        return [pair for pair in pairs if self.reports[0].is_throughput(pair[0])] or pairs

    def headline_pairs(self, index: int) -> list[Pair]:
        """Of those, the ones that timed the same code, if any did."""
        pairs = self.main_pairs(index)
        return [pair for pair in pairs if code_between(*pair) == "same"] or pairs

    @cached_property
    def time_ratios(self) -> list[Estimate | None]:
        """The headline: each report's time over the first's."""
        pairs = map(self.headline_pairs, range(len(self.reports)))
        return [mean_ratio(each) if each else None for each in pairs]

    def mean_times(self) -> dict[str, Time]:
        """By label, over the rows that the first report shares with all that share any."""
        pairs = {x.label: dict(self.headline_pairs(i)) for i, x in enumerate(self.reports)}
        pairs = {label: each for label, each in pairs.items() if each}
        shared = [row for row in self.reports[0].rows if all(row in x for x in pairs.values())]
        times = {label: [each[row].time for row in shared] for label, each in pairs.items()}
        return {label: geometric_mean(each) for label, each in times.items() if each}

    def by_contender(self, index: int) -> dict[str, list[Pair]]:
        pairs = defaultdict(list)
        for pair in self.main_pairs(index):
            pairs[pair[0].backend].append(pair)
        return {x: pairs[x] for x in sorted(filter(None, pairs), key=self.reports[0].place)}

    def mean_of_medians(self, index: int) -> Estimate | None:
        """The geometric mean of the ratios of medians, over every row in common."""
        if not (pairs := self.common(index)):
            return None
        times = [[typical(x.rounds or x.medians, x.info.games) for x in pair] for pair in pairs]
        first, other = (geometric_mean([pair[i] for pair in times]) for i in (0, 1))
        log = fmean(math.log(b.median / a.median) for a, b in pairs)
        known = index and first.between_processes and other.between_processes
        return replace(ratio_between(other, first), log=log) if known else Estimate(log)

    def same_work(self, group: str) -> list[dict[str, Row]]:
        """Each report's rows of a group, without any whose work differs from the earliest's."""
        groups = [report.by_backend(group) for report in self.reports]
        work = next((row.info.fingerprint for rows in groups for row in rows.values()), "")
        return [{k: x for k, x in rows.items() if x.info.fingerprint == work} for rows in groups]

    @cached_property
    def swaps(self) -> list[tuple[str, speedups.Swap]]:
        groups = dict.fromkeys(x for report in self.reports for x in report.groups("throughput"))
        return [(x, swap) for x in groups for swap in speedups.swaps(self.same_work(x))]

    @cached_property
    def warnings(self) -> list[Finding]:
        found = self.strays + [x for report in self.reports for x in cautions.about(report)]
        for index, (report, ratio) in enumerate(zip(self.reports, self.time_ratios, strict=True)):
            if not report.rows:
                found.append(Finding("empty", (report,)))
            elif index and not ratio:
                found.append(Finding("apart", (report,), (self.reports[0].label,)))
        loose = tuple(match.name for match in self.matches if match.loose)
        return found + [Finding("loose", names=loose)] * bool(loose)

    @cached_property
    def unmatched(self) -> list[Finding]:
        """Why some rows have no ratio. Reports that lack the same ones for one reason share it."""
        lacking = defaultdict(list)
        for index, report in enumerate(self.reports):
            reasons, tests = defaultdict(list), {*map(name_of_test, report.rows)}
            for match in self.matches:
                if not ((row := match.rows[index]) and row.median):
                    reasons[_why_not(report, row, match.row, tests)].append(match.name)
            for (topic, who), names in reasons.items():
                lacking[topic, tuple(names), who].append(report)
        return [Finding(x, tuple(each), names, 0, who) for (x, names, who), each in lacking.items()]


def _why_not(report: Report, own: Row | None, some: Row, tests: set[str]) -> tuple[Topic, str]:
    if own:
        return "zero", ""
    if some.backend in report.header.failures:
        return "no timings", some.backend
    if some.backend in report.header.skipped:
        return "not loaded", some.backend
    return "other work" if report.ours and name_of_test(some) in tests else "not run", ""
