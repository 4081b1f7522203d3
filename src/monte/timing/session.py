"""One process's timing. pytest-benchmark times each visit, and no wrong answer keeps a timing."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from types import SimpleNamespace
from typing import Any, Protocol

from pytest_benchmark.fixture import BenchmarkFixture
from pytest_benchmark.logger import Logger
from pytest_benchmark.plugin import pytest_benchmark_generate_json
from pytest_benchmark.timers import default_timer
from pytest_benchmark.utils import NameWrapper

import monte
from monte import fresh
from monte.display.text import printable
from monte.faults import Fault, blaming
from monte.schema import Header, Machine, RowInfo, Run, Verification, Workload
from monte.timing import machine
from monte.timing.fixed_loop import fixed_loop
from monte.timing.visits import schedule

WRONGLY_REFUSED = 1e-7  # the false-alarm rate of one test by a Judge; a report has thousands
STOCK_OPTIONS: dict[str, Any] = {
    **{"timer": NameWrapper(default_timer), "disable_gc": False, "calibration_precision": 10},
    **{"min_rounds": 5, "min_time": 5e-6, "max_time": 1.0, "precision": None, "confidence": None},
    **{"warmup": False, "warmup_iterations": 100_000},
    **{"cprofile": False, "cprofile_loops": 1, "cprofile_dump": False},
}


class Judge(Protocol):
    """Tests what was timed. Either method raises a Fault for a wrong answer."""

    def take(self, result: Any) -> None: ...

    def verdict(self) -> Verification: ...


@dataclass(frozen=True)
class Entry:
    """Something to time."""

    call: Callable[[], object]
    judge: Judge | None = None
    bare: bool = False  # so short that keeping its results would show in its time


@dataclass(eq=False)
class Benchmark:
    """One row of the report."""

    name: str
    fullname: str
    group: str
    info: RowInfo
    entry: Entry
    rival: Entry | None = None  # visited right after it
    params: dict[str, Any] | None = None
    rounds: int = 2  # a visit; the first finds the caches cold
    iterations: int = 1  # a round
    visits: int | None = None
    weight: int = 1
    extras: dict[str, float] = field(default_factory=dict)  # fields of `info` that a call learns
    record: Any = None  # pytest-benchmark's
    rival_rounds: list[float] = field(default_factory=list)

    @property
    def entrants(self) -> set[str]:
        return {side.backend for side in (self.info, self.info.rival) if side}


@dataclass
class Session:
    workload: Workload
    seed: int
    failed: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=STOCK_OPTIONS.copy)
    skipped: dict[str, str] = field(default_factory=dict)
    rows: list[Benchmark] = field(default_factory=list)
    records: list[Any] = field(default_factory=list)  # of the rows that were timed and are right

    def __post_init__(self) -> None:
        self.conditions = replace(machine.conditions(), seed=self.seed)
        self._loop = Benchmark("", "", "", RowInfo(), Entry(fixed_loop), weight=3)

    @contextmanager
    def watching(self, name: str) -> Iterator[None]:
        """Run a contender's code. If anything goes wrong, it loses all its rows."""
        if name in self.failed:
            raise Fault(self.failed[name])
        fresh.pulse(name)
        try:
            with blaming(f"{self.workload.noun} {name}"):
                yield
        except Fault as fault:
            self.failed[name] = printable(str(fault))
            raise
        finally:
            fresh.pulse("")

    def fault_in(self, row: Benchmark) -> str:
        return next((self.failed[name] for name in row.entrants & self.failed.keys()), "")

    def run(self, seconds: float, progress: fresh.Progress, spare: float = 0.0) -> None:
        """Visit the rows, and then test the very results that were timed, even after Ctrl-C."""
        try:
            rows = [*self.rows, self._loop] if self.rows else []
            for row, done in schedule(rows, seconds, random.Random(self.seed), spare):
                progress(done)
                with suppress(Fault):
                    self._visit(row)
            for row in self.rows:
                with suppress(Fault):
                    self._oblige_flags(row)
        finally:
            self._conclude()

    def try_once(self, row: Benchmark) -> None:
        """Call and test a row without timing it."""
        for name, entry in _entries(row):
            with self.watching(name):
                result = entry.call()
                if entry.judge:
                    if not entry.bare:
                        entry.judge.take(result)
                    entry.judge.verdict()

    def header(self, label: str, quick: bool, facts: Machine) -> dict[str, Any]:
        loop = self._loop.record.stats.data if self._loop.record else []
        header = Header(
            version=monte.__version__,
            label=label,
            quick=quick,
            runs=1,
            workload=self.workload,
            machine=facts,
            conditions=[replace(self.conditions, fixed_loop=loop)],
            failed={name: machine.scrub(why) for name, why in self.failed.items()},
            skipped={name: machine.scrub(why) for name, why in self.skipped.items()},
        )
        return asdict(header)

    def report(self, label: str, quick: bool, facts: Machine) -> dict[str, Any]:
        """The session as `--benchmark-json` would write it."""
        stock: dict[str, Any] = pytest_benchmark_generate_json(
            None, self.records, True, machine.anonymous_info(), machine.commit()
        )
        return stock | {"monte": self.header(label, quick, facts)}

    def _visit(self, row: Benchmark) -> None:
        if self.fault_in(row):
            return
        record = self._time(row, row.info.backend, row.entry)
        if row.rival and row.info.rival:
            row.rival_rounds += self._time(row, row.info.rival.backend, row.rival).stats.data
        if row.record is None:
            row.record = record
        else:
            row.record.stats.data += record.stats.data

    def _time(self, row: Benchmark, name: str, entry: Entry, profiled: bool = False) -> Any:
        """pytest-benchmark's record of one visit. Its fixture is good for one use."""
        results: list[object] = []
        call, keep = entry.call, results.append

        def hand_over() -> None:
            """Between rounds, since the next one may write into the same array."""
            result = results.pop()
            if entry.judge:
                entry.judge.take(result)

        node = SimpleNamespace(name=row.name, nodeid=row.fullname)
        fixture = BenchmarkFixture(
            node,
            add_stats=lambda record: None,
            logger=Logger(Logger.QUIET),
            warner=None,
            disabled=False,
            group=row.group,
            **self.options | {"cprofile": profiled},
        )
        with self.watching(name):
            fixture.pedantic(
                call if entry.bare else lambda: keep(call()),
                teardown=None if entry.bare else hand_over,
                rounds=row.rounds,
                iterations=row.iterations,
                warmup_rounds=int(self.options["warmup"] and row.rounds > 1),
            )
        return fixture.stats

    def _oblige_flags(self, row: Benchmark) -> None:
        """--benchmark-min-rounds, where it was given, and --benchmark-cprofile."""
        least = self.options["min_rounds"]
        while least != STOCK_OPTIONS["min_rounds"] and not self.fault_in(row):
            if len(row.record.stats.data) >= least:
                break
            self._visit(row)
        if self.options["cprofile"] and not self.fault_in(row):
            profiled = self._time(row, row.info.backend, row.entry, profiled=True)
            row.record.cprofile_stats = profiled.cprofile_stats

    def _conclude(self) -> None:
        timed = [row for row in self.rows if row.record is not None]
        for row in timed:
            with suppress(Fault):
                self._confirm(row)
        self.records += [row.record for row in timed if not self.fault_in(row)]

    def _confirm(self, row: Benchmark) -> None:
        verdicts = []
        for name, entry in _entries(row):
            with self.watching(name):
                verdicts.append(entry.judge.verdict() if entry.judge else Verification())
        run = Run(0, len(row.record.stats.data), row.rival_rounds)
        info = replace(row.info, verification=verdicts[0], runs=[run])
        row.record.extra_info = asdict(info) | row.extras
        row.record.params = row.params
        row.record.param = row.name.partition("[")[2].removesuffix("]") or None


def _entries(row: Benchmark) -> list[tuple[str, Entry]]:
    rival = [(row.info.rival.backend, row.rival)] if row.rival and row.info.rival else []
    return [(row.info.backend, row.entry), *rival]
