"""A report once read: ours, or any other project's pytest-benchmark file."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, median

from monte.schema import Contender, Group, Kind, RowInfo, Workload

QUANTILE = 0.02  # of a row's rounds: its undisturbed time
STRETCHES = 5  # of a single process's rounds stand in for processes
FAR_APART = 0.2  # in logarithms
SHORTEST = 1e-30  # seconds; a coarse timer can read zero, which has no logarithm
NOT_RECORDED = "not recorded"


@dataclass(frozen=True)
class Time:
    """The logarithm of the time that we show, and what each process had to do with it."""

    log: float
    pulls: dict[int, float]  # how each moved it: their spread is that of independent measurements
    between_processes: bool
    offsets: dict[int, float] = field(default_factory=dict)  # from it to each one's own time

    @property
    def value(self) -> float:
        return math.exp(self.log)


def undisturbed(rounds: dict[int, list[float]], games: int = 1) -> Time:
    """A low quantile of all the rounds, which are given by the number of their process.

    Its pulls are the jackknife's: how far the quantile moves when one process is left out. So a
    process that was disturbed throughout counts for as little in the interval as in the time.
    """
    pooled = [time for series in rounds.values() for time in series]
    parts = rounds
    if len(rounds) == 1:
        count = min(STRETCHES, len(pooled))
        cuts = [len(pooled) * part // count for part in range(count + 1)]
        parts = {part: pooled[cuts[part] : cuts[part + 1]] for part in range(count)}
    log = _log_quantile(pooled)
    offsets = {key: _log_quantile(series) - log for key, series in parts.items()}
    # How many rounds were plainly disturbed casts no doubt on the others, so they are set aside,
    # as long as two processes have others.
    slowest = math.exp(log + FAR_APART)
    calm = {key: [x for x in series if x <= slowest] for key, series in parts.items()}
    if sum(map(bool, calm.values())) > 1:
        level = QUANTILE * (len(pooled) - 1) / (sum(map(len, calm.values())) - 1)
        pulls = _jackknife(calm, min(1.0, level))
    else:  # the jackknife may then claim more doubt than all the processes hold
        pulls = min(_jackknife(parts, QUANTILE), offsets, key=lambda x: math.hypot(*x.values()))
    return Time(log - math.log(games), pulls, len(rounds) > 1, offsets)


def _jackknife(parts: dict[int, list[float]], level: float) -> dict[int, float]:
    without = {
        left_out: _log_quantile(
            [x for key in parts if key != left_out for x in parts[key]] or parts[left_out], level
        )
        for left_out in parts
    }
    centre = fmean(without.values())
    return {key: (len(parts) - 1) * (centre - x) for key, x in without.items()}


def _log_quantile(times: list[float], level: float = QUANTILE) -> float:
    ordered = sorted(times)
    index, share = divmod(level * (len(ordered) - 1), 1)
    below, above = ordered[int(index)], ordered[min(int(index) + 1, len(ordered) - 1)]
    return math.log(max(below + share * (above - below), SHORTEST))


@dataclass(frozen=True)
class Row:
    fullname: str
    group: str
    stats: dict[str, float]  # seconds a call, as saved, and the number of "rounds"
    info: RowInfo = field(default_factory=RowInfo)
    rounds: dict[int, list[float]] = field(default_factory=dict)  # by process; only ours have them
    rival_rounds: dict[int, list[float]] = field(default_factory=dict)
    medians: dict[int, float] = field(default_factory=dict)  # by process, where runs are pooled
    release: str = ""  # of the code that was timed, where that is our own

    @property
    def backend(self) -> str:
        return self.info.backend

    @property
    def median(self) -> float:
        """The typical time: seconds a game, or a call where the report does not count games."""
        return self.stats["median"] / self.info.games

    @cached_property
    def time(self) -> Time:
        """The undisturbed time. Without rounds spread over a run, the median is all there is."""
        return undisturbed(self.rounds, self.info.games) if self.rounds else self.typical_time

    @cached_property
    def typical_time(self) -> Time:
        """The geometric mean of each process's median."""
        own = {key: median(times) / self.info.games for key, times in self.rounds.items()}
        medians = own or self.medians or {0: self.median}
        logs = {key: math.log(max(x, SHORTEST)) for key, x in medians.items()}
        log = fmean(logs.values())
        offsets = {key: x - log for key, x in logs.items()}
        return Time(log, offsets, len(logs) > 1, offsets)

    @cached_property
    def disturbance(self) -> float:
        """The time that nine rounds in ten beat, over the undisturbed time."""
        pooled = [time for series in self.rounds.values() for time in series]
        return math.exp(_log_quantile(pooled, 0.9) - _log_quantile(pooled))

    @cached_property
    def rival_time(self) -> Time | None:
        rival = self.info.rival
        return undisturbed(self.rival_rounds, rival.games) if rival and self.rival_rounds else None


@dataclass(frozen=True)
class Report:
    label: str
    rows: list[Row]
    facts: dict[str, str]  # what the machine and set-up are, by display name
    path: str = ""
    date: str = ""
    format: int = 0  # 0 for another project's
    workload: Workload = field(default_factory=Workload)
    processes: int = 1
    failed: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    fixed_loop: dict[int, list[float]] = field(default_factory=dict)
    mixed: tuple[str, ...] = ()  # facts that differ between the runs pooled in it
    busy: float = 0.0
    traced: bool = False
    debug_build: bool = False
    disturbance: float = 0.0  # the most of any throughput row; a field, so that it outlives them

    def __post_init__(self) -> None:
        if not self.disturbance:
            found = (row.disturbance for row in self.of_kind("throughput"))
            object.__setattr__(self, "disturbance", max(found, default=1.0))

    @property
    def ours(self) -> bool:
        return self.format > 0

    @cached_property
    def fixed_time(self) -> Time | None:
        return undisturbed(self.fixed_loop) if self.fixed_loop else None

    @property
    def main_group(self) -> str:
        return next(iter(self.groups("throughput")), "")

    def groups(self, *kinds: Kind) -> dict[str, Group]:
        return {name: x for name, x in self.workload.groups.items() if x.kind in kinds}

    def is_throughput(self, row: Row) -> bool:
        """Whether a row counts towards headlines. All of another project's do."""
        return not self.ours or row.group in self.groups("throughput")

    def contender(self, name: str) -> Contender:
        return self.workload.contenders.get(name, Contender())

    def place(self, name: str) -> tuple[int, str]:
        """A key for our usual order of contenders, which implies no ranking."""
        known = list(self.workload.contenders)
        return known.index(name) if name in known else len(known), name

    def group(self, name: str) -> list[Row]:
        rows = (row for row in self.rows if row.group == name and row.rounds)
        return sorted(rows, key=lambda r: (self.place(r.backend), r.info.cold, r.info.games))

    def of_kind(self, kind: Kind) -> list[Row]:
        return [row for name in self.groups(kind) for row in self.group(name)]

    def by_backend(self, group: str) -> dict[str, Row]:
        return {row.backend: row for row in self.group(group)}
