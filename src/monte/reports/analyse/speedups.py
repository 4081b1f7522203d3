"""What one report says about its contenders: speed-ups and the noise floor."""

import json

from monte.reports.analyse.node_ids import name_of_test
from monte.reports.model import Report, Row
from monte.stats.estimates import Estimate, ratio_within


def speedup(row: Row, over: Row) -> Estimate:
    return ratio_within(over.time, row.time)


def reference_of(report: Report, group: str) -> Row | None:
    """The row that a group's speed-ups are over.

    Unchanged code and the control (the reference, timed again) do the main group's
    work, so share its reference.
    """
    if group in report.groups("unchanged", "control"):
        group = report.main_group
    return report.by_contender(group).get(report.workload.reference)


def speedups_in(report: Report, *groups: str) -> dict[str, Estimate]:
    """How many times as fast as its reference each other row is."""
    gains = {}
    for group in groups:
        reference = reference_of(report, group)
        for row in report.rows_in(group):
            if reference and row is not reference:
                gains[row.contender] = speedup(row, reference)
    return gains


def control(report: Report) -> Estimate | None:
    """The speed-up of the reference over itself."""
    gains = speedups_in(report, *report.groups("control"))
    return next(iter(gains.values()), None)


def main_rows(report: Report) -> dict[str, Row]:
    """Everything that was timed on the main work, in the usual order."""
    rows = report.rows_in(report.main_group) + report.rows_of_kind("unchanged")
    rows.sort(key=lambda row: report.place(row.contender))
    return {row.contender: row for row in rows}


def still_falling(report: Report) -> list[Row]:
    """The throughput rows whose time per trial would be lower in a larger call."""
    return [row for row in report.rows_of_kind("throughput") if row.info.still_falling]


def unfairly_timed(report: Report, group: str) -> list[Row]:
    """The rows that are `still_falling`, and are set against calls of another size.

    Their time is mostly the cost of calling, so it compares only at the same n.
    """
    rows = report.rows_in(group)
    if len({row.info.games for row in rows}) == 1:
        return []
    return [row for row in rows if row.info.still_falling]


def fair_speedups(report: Report, group: str) -> dict[str, Estimate]:
    """A group's speed-ups, except where either side was `unfairly_timed`."""
    left_out = [row.contender for row in unfairly_timed(report, group)]
    if report.workload.reference in left_out:
        return {}
    gains = speedups_in(report, group)
    return {name: gains[name] for name in gains if name not in left_out}


def are_alternatives(rows: list[Row]) -> bool:
    """Whether a group from another project seems to be several ways to do one job.

    It does if only one thing varies: the test, or one parameter. With more, a speed-up
    of one row over another could be due to any of them.
    """
    functions = {name_of_test(row).partition("[")[0] for row in rows}
    params_by_row = [json.loads(row.params or "{}") for row in rows]
    param_names = {name for params in params_by_row for name in params}
    things_varied = 1 if len(functions) > 1 else 0
    for name in param_names:
        values = {repr(params.get(name)) for params in params_by_row}
        if len(values) > 1:
            things_varied += 1
    have_one_clock = len({row.clock for row in rows}) == 1
    return len(rows) > 1 and things_varied <= 1 and have_one_clock


def can_be_ranked(report: Report) -> bool:
    """Whether the time per trial is a fair way to order the contenders.

    It is not for estimators, where one's trial may be worth many of another's, nor
    where some were `unfairly_timed`.
    """
    groups = report.groups("throughput")
    is_unfair = any(unfairly_timed(report, group) for group in groups)
    return not report.workload.estimators and not is_unfair
