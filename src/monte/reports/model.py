"""A report once it is read, whether ours or any other project's.

A contender is one of the things that a report compares: a backend, or a function in a
race. A workload describes the work that they do, and its groups of benchmarks.
"""

from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, median

from monte.schema import (
    Contender,
    Document,
    Group,
    GroupKind,
    Header,
    RowInfo,
    Workload,
)
from monte.stats.estimates import (
    Estimator,
    Interval,
    Rounds,
    Time,
    combined,
    low_percentile,
    time_of,
)
from monte.stats.totals import Totals

NOT_RECORDED = "not recorded"


def estimator_for(header: Header, group: str) -> Estimator:
    """How a process's rounds give its time, which depends on the kind of work."""
    is_our_work = group in header.workload.groups and not header.pairing
    if not is_our_work:  # calls may differ in cost, and the lucky ones must not count
        return median
    if header.workload.command == "race":  # the user pays for every trial
        return fmean
    return low_percentile


@dataclass(frozen=True, eq=False)
class Row:
    """One benchmark's timings.

    A round is one timed call, which plays `info.games` games. A rival is another
    benchmark that this is set against.
    """

    fullname: str
    group: str
    stats: dict[str, float]  # seconds a call, as saved, and the number of "rounds"
    medians: Rounds  # one for each process
    params: str = ""  # as JSON, written so that equal values read alike
    clock: str = ""  # that timed it, where that is recorded
    info: RowInfo = field(default_factory=RowInfo)
    rounds: Rounds = field(default_factory=dict)  # only our reports have them
    rival_rounds: Rounds = field(default_factory=dict)
    totals: Totals = field(default_factory=dict)  # of every call, kept or not
    estimator: Estimator = median
    release: str = ""  # of the code that was timed, where that is our own
    pairing: str = ""  # a token shared by two reports whose rounds took turns
    looks: int = 1  # that were planned, if its sampling could stop early
    saved: Document = field(default_factory=dict)

    @property
    def contender(self) -> str:
        return self.info.backend

    @property
    def by_the_mean(self) -> bool:
        return self.estimator is fmean

    @property
    def by_the_median(self) -> bool:
        return self.estimator is median

    @property
    def median(self) -> float:
        """The median seconds per game, or per call where games are not counted."""
        return self.stats["median"] / self.info.games

    @property
    def took_time(self) -> bool:
        """Whether the time is above zero. A coarse timer's zero gives no ratio."""
        return self.median > 0

    @property
    def quartiles(self) -> Interval | None:
        """The quartiles in seconds per game, or None if they can show no spread."""
        low = self.stats.get("q1")
        high = self.stats.get("q3")
        if not low or not high or self.stats.get("rounds") == 1:
            return None
        games = self.info.games
        return Interval(low / games, high / games)

    @cached_property
    def time(self) -> Time:
        """The time per game that we show."""
        games = self.info.games
        if not self.rounds:  # as in another project's files
            return time_of(self.medians, median, games)
        has_each_total = self.totals.keys() == self.rounds.keys()
        if self.by_the_mean and has_each_total and len(self.totals) > 1:
            return combined({run: total.mean for run, total in self.totals.items()})
        return time_of(self.rounds, self.estimator, games)

    @cached_property
    def rival_time(self) -> Time | None:
        if self.info.rival and self.rival_rounds:
            return time_of(self.rival_rounds, self.estimator, self.info.rival.games)
        return None


@dataclass(frozen=True, eq=False)
class Report:
    label: str
    rows: list[Row]
    header: Header  # its format is 0 for another project's
    facts: dict[str, str]  # the machine and set-up, by their keys in `compare --json`
    processes: int = 1
    path: str = ""
    date: str = ""
    interpreter: str = ""  # such as CPython
    mixed: tuple[str, ...] = ()  # facts that differ between the runs pooled in it
    saved: Document = field(default_factory=dict)

    @property
    def ours(self) -> bool:
        return self.header.format > 0

    @property
    def workload(self) -> Workload:
        return self.header.workload

    @property
    def cpu(self) -> str:
        """The CPU's name, with its family and model where they are recorded.

        Cloud machines give many CPUs one name, and those two tell them apart.
        """
        name = self.facts["CPU"]
        details = [
            f"{detail} {self.facts[f'CPU {detail}']}"
            for detail in ("family", "model")
            if f"CPU {detail}" in self.facts
        ]
        if details:
            return f"{name} ({', '.join(details)})"
        return name

    @cached_property
    def calibration(self) -> Time | None:
        """The calibration loop's time, estimated as the benchmarks beside it are."""
        rounds = {
            run: conditions.fixed_loop
            for run, conditions in enumerate(self.header.conditions)
            if conditions.fixed_loop
        }
        if not rounds:
            return None
        return time_of(rounds, estimator_for(self.header, self.main_group))

    @property
    def main_group(self) -> str:
        """The name of the first throughput group, or "" if there is none."""
        return next(iter(self.groups("throughput")), "")

    def groups(self, *kinds: GroupKind) -> dict[str, Group]:
        groups = self.workload.groups
        return {name: group for name, group in groups.items() if group.kind in kinds}

    def is_throughput(self, row: Row) -> bool:
        """Whether a row counts towards headlines. All of another project's do."""
        if not self.workload.groups:
            return True
        return row.group in self.groups("throughput")

    def is_added(self, row: Row) -> bool:
        """Whether a row is a test that someone added beside the workload's own."""
        return bool(self.workload.groups) and row.group not in self.workload.groups

    def describe(self, contender: str) -> Contender:
        return self.workload.contenders.get(contender, Contender())

    def place(self, contender: str) -> tuple[int, str]:
        """A sort key for our usual order of contenders, which implies no ranking."""
        known = list(self.workload.contenders)
        index = known.index(contender) if contender in known else len(known)
        return index, contender

    def rows_in(self, group: str) -> list[Row]:
        """A workload group's rows, in our usual order.

        Any without rounds are left out, since a group's figures are made from those.
        """
        if group not in self.workload.groups:
            return []

        def usual_order(row: Row) -> tuple[object, ...]:
            return self.place(row.contender), row.info.cold, row.info.games

        rows = [row for row in self.rows if row.group == group and row.rounds]
        return sorted(rows, key=usual_order)

    def rows_of_kind(self, kind: GroupKind) -> list[Row]:
        return [row for group in self.groups(kind) for row in self.rows_in(group)]

    def by_contender(self, group: str) -> dict[str, Row]:
        return {row.contender: row for row in self.rows_in(group)}
