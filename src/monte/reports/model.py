"""A report once read: ours, or any other project's pytest-benchmark file."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, median

TOOLS = ("python", "numpy", "numba", "cython")
SHORTEST = 1e-12  # seconds; a coarse timer can read zero, which has no logarithm


@dataclass(frozen=True)
class Run:
    """One process's rounds. Each yardstick or rival time belongs to an equal block of them."""

    process: int
    rounds: list[float]
    yardstick: list[float]
    rival: list[float]

    @cached_property
    def blocks(self) -> list[float]:
        size = len(self.rounds) // len(self.yardstick)
        if size == 1:
            return self.rounds
        return [median(self.rounds[i : i + size]) for i in range(0, len(self.rounds), size)]


@dataclass(frozen=True)
class Side:
    """What was timed."""

    backend: str = ""
    note: str = ""
    games: int = 1

    @property
    def title(self) -> str:
        return f"{self.backend}, {self.note}" if self.note else self.backend


@dataclass(frozen=True)
class Row:
    fullname: str
    group: str
    stats: dict[str, float]  # seconds a call, as saved, and the number of "rounds"
    side: Side = field(default_factory=Side)
    workload: str = ""
    fingerprint: str = ""
    runs: tuple[Run, ...] = ()
    rival: Side | None = None
    goal: float | None = None
    peak_memory: float | None = None
    games_tested: int = 0

    @property
    def backend(self) -> str:
        return self.side.backend

    @property
    def median(self) -> float:
        """Seconds a game, or a call where the report does not count games."""
        return self.stats["median"] / self.side.games

    @cached_property
    def times(self) -> "Samples":
        """Seconds a game."""
        return self._samples([[time / self.side.games for time in r.blocks] for r in self.runs])

    @cached_property
    def relative(self) -> "Samples":
        """Time per game in yardsticks, which takes out the machine's changes of speed."""
        return self._over([run.yardstick for run in self.runs], 1)

    @cached_property
    def over_rival(self) -> "Samples":
        return self._over([run.rival for run in self.runs], self.rival.games if self.rival else 1)

    def _over(self, others: list[list[float]], their_games: int) -> "Samples":
        scale = their_games / self.side.games
        return self._samples(
            [
                [scale * a / max(b, SHORTEST) for a, b in zip(run.blocks, other, strict=True)]
                for run, other in zip(self.runs, others, strict=True)
            ]
        )

    def _samples(self, series: list[list[float]]) -> "Samples":
        if len(series) == 1:  # five stretches of the one process stand in for five processes
            (values,) = series
            parts = min(5, len(values))
            cuts = [len(values) * part // parts for part in range(parts + 1)]
            stretches = {part: values[cuts[part] : cuts[part + 1]] for part in range(parts)}
        else:
            stretches = {run.process: values for run, values in zip(self.runs, series, strict=True)}
        logs = {key: math.log(max(median(x), SHORTEST**2)) for key, x in stretches.items()}
        return Samples(logs, between_processes=len(series) > 1)


@dataclass(frozen=True)
class Samples:
    """The logarithm of a median for each process, by the process's number."""

    logs: dict[int, float]
    between_processes: bool

    @property
    def mean(self) -> float:
        return fmean(self.logs.values())


@dataclass(frozen=True)
class Report:
    label: str
    rows: list[Row]
    facts: dict[str, str]  # what the machine and set-up are, by display name
    processes: int = 1
    ours: bool = False
    failed: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    busy: float = 0.0
    traced: bool = False
    debug_build: bool = False

    def group(self, name: str) -> list[Row]:
        """A group's rows in our usual order, which implies no ranking."""
        rows = (row for row in self.rows if row.group == name and row.runs)
        return sorted(rows, key=lambda r: (backend_order(r.backend), r.side.note, r.side.games))

    def by_backend(self, group: str) -> dict[str, Row]:
        return {row.backend: row for row in self.group(group)}


def backend_order(name: str) -> tuple[int, str]:
    tool = name.removesuffix("-tuned")
    return TOOLS.index(tool) if tool in TOOLS else len(TOOLS), name
