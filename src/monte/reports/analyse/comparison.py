"""How each report stands against the first."""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

from monte.arguments import quoted
from monte.display.text import counted, few
from monte.reports.analyse import cautions
from monte.reports.analyse.estimates import Estimate, geometric_mean, ratio_between
from monte.reports.analyse.matching import Match, code_between, match_rows, name_of_test
from monte.reports.model import NOT_RECORDED, Report, Row
from monte.reports.read.facts import ROUND_OPTIONS
from monte.schema import Kind

Pair = tuple[Row, Row]  # the first report's row, and another's

_LAID_OUT: tuple[Kind, ...] = ("throughput", "unchanged", "single", "scaling", "startup", "duel")


@dataclass(frozen=True)
class Comparison:
    reports: list[Report]
    strays: list[str] = field(default_factory=list)  # why files were skipped

    def narrowed(self, text: str) -> "Comparison":
        """With only the rows whose name holds the text."""
        kept = [match for match in self.matches if text.casefold() in match.name.casefold()]
        if not kept:
            names = few([match.name for match in self.matches]) or "none"
            raise ValueError(f"no row's name holds {quoted(text)}; the names are {names}")
        reports = [
            replace(report, rows=[row for match in kept if (row := match.rows[index])])
            for index, report in enumerate(self.reports)
        ]
        return replace(self, reports=reports)

    @cached_property
    def matches(self) -> list[Match]:
        return match_rows(self.reports)

    @cached_property
    def one_workload(self) -> bool:
        """Whether all are our own reports of the same work, which have a layout of their own."""
        titles = {report.workload.title for report in self.reports}
        rows = any(report.of_kind(kind) for report in self.reports for kind in _LAID_OUT)
        return len(titles) == 1 and all(report.ours for report in self.reports) and rows

    @cached_property
    def differences(self) -> dict[str, list[str]]:
        """The facts that are not known to be the same in all the reports."""
        facts = {name: values for name, values in self._facts.items() if len(set(values)) > 1}
        if facts.keys() & {"CPU family", "CPU model"} & set(self.known_differences):
            facts = {"CPU": []} | facts | {"CPU": list(map(cpu_of, self.reports))}
        return facts

    @cached_property
    def known_differences(self) -> list[str]:
        return [name for name, values in self._facts.items() if len({*values} - {NOT_RECORDED}) > 1]

    @cached_property
    def in_common(self) -> dict[str, str]:
        return {
            name: values[0]
            for name, values in self._facts.items()
            if name not in self.differences and values[0] != NOT_RECORDED
        }

    @cached_property
    def _facts(self) -> dict[str, list[str]]:
        names = [*dict.fromkeys(name for report in self.reports for name in report.facts)]
        if any(report.format == 1 for report in self.reports):  # it recorded but ignored these
            names = [name for name in names if name not in ROUND_OPTIONS.values()]
        return {name: [r.facts.get(name, NOT_RECORDED) for r in self.reports] for name in names}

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

    def by_contender(self, index: int) -> dict[str, list[Pair]]:
        pairs = defaultdict(list)
        for pair in self.main_pairs(index):
            pairs[pair[0].backend].append(pair)
        return {
            name: pairs[name] for name in sorted(filter(None, pairs), key=self.reports[0].place)
        }

    def mean_of_medians(self, index: int) -> Estimate | None:
        """The geometric mean of the ratios of medians, over every row in common."""
        if not (pairs := self.common(index)):
            return None
        first, other = (
            geometric_mean([row.typical_time for row in rows]) for rows in zip(*pairs, strict=True)
        )
        log = fmean(math.log(b.median / a.median) for a, b in pairs)
        known = index and first.between_processes and other.between_processes
        return replace(ratio_between(other, first), log=log) if known else Estimate(log, 0, 0)

    def same_work(self, group: str) -> list[dict[str, Row]]:
        """Each report's rows of a group, without any whose work differs from the earliest's."""
        groups = [report.by_backend(group) for report in self.reports]
        work = next((row.info.fingerprint for rows in groups for row in rows.values()), "")
        return [
            {k: row for k, row in rows.items() if row.info.fingerprint == work} for rows in groups
        ]

    @cached_property
    def cautions(self) -> list[str]:
        return self.strays + cautions.about(self.reports)

    @cached_property
    def warnings(self) -> list[str]:
        notes, first = [*self.cautions], self.reports[0]
        if empty := [report.label for report in self.reports if not report.rows]:
            notes.append(f"{few(empty)}: It holds no timings.")
        pairs = list(zip(self.reports, self.time_ratios, strict=True))[1:]
        if apart := [report.label for report, ratio in pairs if report.rows and not ratio]:
            who = "It has" if len(apart) == 1 else "They have"
            notes.append(f"{few(apart)}: {who} no row in common with {first.label}.")
        if loose := [match.name for match in self.matches if match.loose]:
            notes.append(
                f"Matched loosely, by test name alone, as the file or class differs: {few(loose)}."
            )
        return notes

    @cached_property
    def unmatched(self) -> list[tuple[str, list[Match]]]:
        """Why some rows have no ratio, and those rows."""
        reasons = defaultdict(list)
        names = [{name_of_test(x) for x in r.rows if x.info.fingerprint} for r in self.reports]
        for match in self.matches:
            some = match.row
            for report, row, known in zip(self.reports, match.rows, names, strict=True):
                if row and row.median:
                    continue
                if row:
                    why = "had a median of zero for"
                elif some.backend in report.failed:
                    why = f"kept no timings of {some.backend}, which failed verification, for"
                elif some.backend in report.skipped:
                    why = f"could not load {some.backend} for"
                elif name_of_test(some) in known:
                    why = "measured other work under the name of"
                else:
                    why = "did not run"
                reasons[report.label, why].append(match)
        labels = defaultdict(list)  # reports that lack the same rows for the same reason
        for (label, why), rows in reasons.items():
            labels[why, *(match.name for match in rows)].append(label)
        return [
            (f"{few(who, 8)} {why} {counted(len(rows), 'row')}", reasons[who[0], why])
            for (why, *rows), who in labels.items()
        ]


def mean_ratio(pairs: list[Pair]) -> Estimate:
    """The geometric mean of the second times over the first."""
    first, other = (geometric_mean([row.time for row in rows]) for rows in zip(*pairs, strict=True))
    return ratio_between(other, first)


def cpu_of(report: Report) -> str:
    """Cloud machines give one name to many CPUs, which only family and model tell apart."""
    facts = report.facts
    details = [
        f"{key} {facts[f'CPU {key}']}" for key in ("family", "model") if f"CPU {key}" in facts
    ]
    return facts["CPU"] + (f" ({', '.join(details)})" if details else "")
