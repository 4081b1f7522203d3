"""A report once read, ours or any other project's, and what may be found about it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from monte.schema import Contender, Document, Group, Header, Kind, RowInfo, Workload
from monte.stats.estimates import Rounds, Time, typical, undisturbed

NOT_RECORDED = "not recorded"


@dataclass(frozen=True, eq=False)
class Row:
    fullname: str
    group: str
    stats: dict[str, float]  # seconds a call, as saved, and the number of "rounds"
    medians: Rounds  # each process's
    lows: Rounds  # and its undisturbed time, as far as the file tells
    info: RowInfo = field(default_factory=RowInfo)
    rounds: Rounds = field(default_factory=dict)  # only ours have them
    rival_rounds: Rounds = field(default_factory=dict)
    release: str = ""  # of the code that was timed, where that is our own
    pairing: str = ""
    saved: Document = field(default_factory=dict)

    @property
    def backend(self) -> str:
        return self.info.backend

    @property
    def median(self) -> float:
        """The typical time: seconds a game, or a call where the report does not count games."""
        return self.stats["median"] / self.info.games

    @property
    def quartiles(self) -> tuple[float, float] | None:
        low, high = (self.stats.get(key, 0) / self.info.games for key in ("q1", "q3"))
        return (low, high) if low and high and self.stats.get("rounds") != 1 else None

    @cached_property
    def time(self) -> Time:
        """The undisturbed time, or the median for a single run of another project."""
        if self.rounds:
            return undisturbed(self.rounds, self.info.games)
        return typical(self.lows if len(self.lows) > 1 else self.medians, self.info.games)

    @cached_property
    def rival_time(self) -> Time | None:
        rival = self.info.rival
        return undisturbed(self.rival_rounds, rival.games) if rival and self.rival_rounds else None


@dataclass(frozen=True, eq=False)
class Report:
    label: str
    rows: list[Row]
    header: Header  # its format is 0 for another project's
    facts: dict[str, str]  # the machine and set-up, by their keys in `monte compare --json`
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
        """Cloud machines give one name to many CPUs, which only family and model tell apart."""
        known = {key: self.facts.get(f"CPU {key}") for key in ("family", "model")}
        details = ", ".join(f"{key} {value}" for key, value in known.items() if value)
        return self.facts["CPU"] + f" ({details})" * bool(details)

    @cached_property
    def fixed_loop(self) -> list[float]:
        return sorted(time for state in self.header.conditions for time in state.fixed_loop)

    @property
    def main_group(self) -> str:
        return next(iter(self.groups("throughput")), "")

    def groups(self, *kinds: Kind) -> dict[str, Group]:
        return {name: x for name, x in self.workload.groups.items() if x.kind in kinds}

    def is_throughput(self, row: Row) -> bool:
        """Whether a row counts towards headlines. All of another project's do."""
        return not self.workload.groups or row.group in self.groups("throughput")

    def contender(self, name: str) -> Contender:
        return self.workload.contenders.get(name, Contender())

    def place(self, name: str) -> tuple[int, str]:
        """A key for our usual order of contenders, which implies no ranking."""
        known = list(self.workload.contenders)
        return known.index(name) if name in known else len(known), name

    def group(self, name: str) -> list[Row]:
        rows = (x for x in self.rows if x.rounds and name == x.group in self.workload.groups)
        return sorted(rows, key=lambda r: (self.place(r.backend), r.info.cold, r.info.games))

    def of_kind(self, kind: Kind) -> list[Row]:
        return [row for name in self.groups(kind) for row in self.group(name)]

    def by_backend(self, group: str) -> dict[str, Row]:
        return {row.backend: row for row in self.group(group)}


Topic = Literal[
    # Reasons to doubt a report
    "stray", "failed", "skipped", "disordered", "no rounds", "mixed", "format 1", "traced",
    "debug build", "busy", "disturbed", "noisy control", "short calls", "empty", "apart", "loose",
    # Why a row has no ratio
    "zero", "no timings", "not loaded", "other work", "not run",
    # Why the gate has no answer
    "alone", "other CPU", "other set-up", "unknown CPU", "nothing shared", "single run",
    "vanished", "took no time", "blind", "suspect", "all inconclusive",
]  # fmt: skip


@dataclass(frozen=True)
class Finding:
    """Something that a reader should know. render/notes.py has the words for each topic."""

    topic: Topic
    reports: tuple[Report, ...] = ()  # that it is about
    names: tuple[str, ...] = ()  # of rows, contenders or facts
    amount: float = 0.0
    detail: str = ""  # in the words of whatever went wrong
