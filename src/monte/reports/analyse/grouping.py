"""A comparison's rows in groups and in order, and how the ranking differs by report."""

from monte.reports.analyse import speedups
from monte.reports.analyse.comparison import RANKED, Comparison
from monte.reports.analyse.matching import Match
from monte.reports.analyse.speedups import Swap
from monte.reports.model import Row


def by_change(comparison: Comparison) -> list[Match]:
    """The most changed first, and then the slowest."""

    def change_and_time(match: Match) -> tuple[float, float]:
        changes = [abs(ratio.log) for ratio in match.ratios.values()]
        return max(changes, default=0.0), match.row.median

    return sorted(comparison.matches, key=change_and_time, reverse=True)


def ranked_groups(comparison: Comparison) -> dict[str, list[Match]]:
    """The workload's groups that have a row for each contender, in our usual order."""
    if not comparison.one_workload:
        return {}
    place = comparison.baseline.place
    in_order = sorted(comparison.matches, key=lambda match: place(match.row.contender))
    groups = {}
    for report in comparison.reports:
        for group in report.groups(*RANKED):
            matches = [match for match in in_order if match.row.group == group]
            if matches and report.rows_in(group):
                groups[group] = matches
    return groups


def named_references(comparison: Comparison, group: str) -> list[Row | None]:
    """What the speed-ups in one of our groups are over, in each report."""
    return [speedups.reference_of(report, group) for report in comparison.reports]


def slowest_as_references(group: list[Match]) -> list[Row | None]:
    """The same for another project, which names no reference."""
    slowest = max(group, key=lambda match: (all(match.rows), match.row.time.log))
    if slowest.row.group and len(group) > 1:
        return slowest.rows
    return [None] * len(slowest.rows)


def same_work(comparison: Comparison, group: str) -> list[dict[str, Row]]:
    """Each report's rows of a group, if they did the same work as the earliest."""
    in_each = [report.rows_in(group) for report in comparison.reports]
    fingerprints = (rows[0].info.fingerprint for rows in in_each if rows)
    work = next(fingerprints, "")
    return [
        {row.contender: row for row in rows if row.info.fingerprint == work}
        for rows in in_each
    ]


def swaps(comparison: Comparison) -> list[Swap]:
    groups = dict.fromkeys(
        group for report in comparison.reports for group in report.groups("throughput")
    )
    found = []
    for group in groups:
        found += speedups.swaps(group, same_work(comparison, group))
    return found
