"""One process's timing. pytest-benchmark times each visit, and no wrong answer keeps a timing."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from types import SimpleNamespace
from typing import Any

from pytest_benchmark.fixture import BenchmarkFixture
from pytest_benchmark.logger import Logger
from pytest_benchmark.plugin import pytest_benchmark_generate_json
from pytest_benchmark.timers import default_timer
from pytest_benchmark.utils import NameWrapper

import monte
from monte.schema import Document, Failure, Header, Machine, Rival, RowInfo, Run, Side, Verification
from monte.system import fresh
from monte.system.faults import Fault, blaming
from monte.timing import machine
from monte.timing.fixed_loop import fixed_loop
from monte.timing.visits import Benchmark, Entry, schedule

WRONGLY_REFUSED = 1e-7  # the false-alarm rate of one test by a Judge; a report has thousands
STOCK_OPTIONS: dict[str, Any] = {
    **{"timer": NameWrapper(default_timer), "disable_gc": False, "calibration_precision": 10},
    **{"min_rounds": 5, "min_time": 5e-6, "max_time": 1.0, "precision": None, "confidence": None},
    **{"warmup": False, "warmup_iterations": 100_000},
    **{"cprofile": False, "cprofile_loops": 1, "cprofile_dump": False},
}


@dataclass
class Session:
    header: Header  # its failures and skips are filled in on the way
    seed: int
    options: dict[str, Any] = field(default_factory=STOCK_OPTIONS.copy)
    records: list[Any] = field(default_factory=list)  # of the rows that were timed and are right
    facts: Callable[[], Machine] = machine.identity  # asked last, as imports can change them
    rows: list[Benchmark] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.conditions = replace(machine.conditions(), seed=self.seed)
        self.failures = self.header.failures
        self._loop = Entry(Side(), fixed_loop)

    @contextmanager
    def watching(self, name: str) -> Iterator[None]:
        """Run a contender's code. If anything goes wrong, it loses all its rows."""
        if failure := self.failures.get(name):
            raise Fault(failure.cause, kind=failure.kind, who=name)
        fresh.pulse(name)
        try:
            with blaming(name):
                yield
        except Fault as fault:
            self.failures[name] = Failure(fault.kind, fault.cause)
            raise
        finally:
            fresh.pulse("")

    def culprit_in(self, row: Benchmark) -> str:
        return next((x.side.backend for x in row.entries if x.side.backend in self.failures), "")

    def run(self, seconds: float, progress: fresh.Progress, spare: float = 0.0) -> None:
        """Visit the rows, and then test the very results that were timed, even after Ctrl-C."""
        rows = [*self.rows, Benchmark("", "", [self._loop], weight=3)] if self.rows else []
        try:
            for row, done in schedule(rows, seconds, random.Random(self.seed), spare):
                progress(done)
                with suppress(Fault):
                    self._visit(row)
            for row in self.rows:
                with suppress(Fault):
                    self._oblige_flags(row)
        finally:
            timed = [row for row in self.rows if all(x.record is not None for x in row.entries)]
            for row in timed:
                with suppress(Fault):
                    self._confirm(row)
            self.records += [row.entries[0].record for row in timed if not self.culprit_in(row)]

    def try_once(self, row: Benchmark) -> None:
        """Call and test a row, and keep no time."""
        self._visit(replace(row, rounds=1))
        self._confirm(row)

    def document(self) -> Document:
        """The session as `--benchmark-json` would write it."""
        loop = [] if self._loop.record is None else self._loop.record.stats.data
        scrub = machine.scrub
        header = replace(
            self.header,
            version=monte.__version__,
            runs=1,
            machine=self.facts(),
            conditions=[replace(self.conditions, fixed_loop=loop)],
            failures={name: Failure(x.kind, scrub(x.cause)) for name, x in self.failures.items()},
            skipped={name: scrub(why) for name, why in self.header.skipped.items()},
        )
        facts = machine.anonymous_info(), machine.commit()
        stock: Document = pytest_benchmark_generate_json(None, self.records, True, *facts)
        return stock | {"monte": header.saved()}

    def _visit(self, row: Benchmark) -> None:
        for entry in row.entries:
            record = self._time(row, entry)
            if entry.record is None:
                entry.record = record
            else:
                entry.record.stats.data += record.stats.data

    def _time(self, row: Benchmark, entry: Entry, profiled: bool = False) -> Any:
        """pytest-benchmark's record of one visit. Its fixture is good for one use."""
        results: list[object] = []
        call, keep = entry.call, results.append

        def hand_over() -> None:
            """Between rounds, since the next one may write into the same array."""
            result = results.pop()
            if entry.judge:
                entry.judge.take(result)

        fixture = BenchmarkFixture(
            SimpleNamespace(name=row.fullname.partition("::")[2], nodeid=row.fullname),
            add_stats=lambda record: None,
            logger=Logger(Logger.QUIET),
            warner=None,
            disabled=False,
            group=row.group,
            **self.options | {"cprofile": profiled},
        )
        with self.watching(entry.side.backend):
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
        least, own = self.options["min_rounds"], row.entries[0]
        given = least != STOCK_OPTIONS["min_rounds"]
        while given and not self.culprit_in(row) and len(own.record.stats.data) < least:
            self._visit(row)
        if self.options["cprofile"]:
            own.record.cprofile_stats = self._time(row, own, profiled=True).cprofile_stats

    def _confirm(self, row: Benchmark) -> None:
        verdicts = []
        for entry in row.entries:
            with self.watching(entry.side.backend):
                verdicts.append(entry.judge.verdict() if entry.judge else Verification())
        own, *rivals = row.entries
        record, rival_rounds = own.record, [time for x in rivals for time in x.record.stats.data]
        info = RowInfo(
            **{**asdict(own.side), "verification": verdicts[0], **row.info},
            runs=[Run(0, len(record.stats.data), rival_rounds)],
            rival=Rival(**asdict(rivals[0].side), goal=row.goal) if rivals else None,
        )
        record.extra_info, record.params = asdict(info), row.params
        record.param = record.name.partition("[")[2].removesuffix("]") or None
