"""One run: pytest-benchmark times each visit, and no wrong answer keeps a timing."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import monte
from monte.compat.benchmark_internals import DEFAULT_OPTIONS, Metadata, new_fixture
from monte.schema import (
    Document,
    Failure,
    Header,
    Machine,
    Rival,
    RowInfo,
    RunShare,
    as_json,
)
from monte.system import fresh, heartbeat
from monte.system.errors import ContenderError, blaming
from monte.timing import machine
from monte.timing.document import run_document
from monte.timing.fixed_loop import fixed_loop
from monte.timing.visits import Benchmark, Measurement, Visits, schedule

# The false-alarm rate of one test by a Verifier. A report has thousands.
WRONGLY_REFUSED = 1e-7


@dataclass
class Session:
    header: Header  # its failures and skips are filled in on the way
    seed: int
    options: dict[str, Any] = field(default_factory=DEFAULT_OPTIONS.copy)
    records: list[Metadata] = field(default_factory=list)  # of the rows that are right
    facts: Callable[[], Machine] = machine.identity  # asked last, after any imports
    rows: list[Benchmark] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.conditions = replace(machine.conditions(), seed=self.seed)
        self.failures = self.header.failures
        self._fixed_loop = Measurement(RowInfo(), fixed_loop)

    @contextmanager
    def watching(self, contender: str) -> Iterator[None]:
        """Run a contender's code. If anything goes wrong, it loses all its rows."""
        if failure := self.failures.get(contender):
            raise ContenderError(failure.cause, kind=failure.kind, who=contender)
        heartbeat.beat(contender)
        try:
            with blaming(contender):
                yield
        except ContenderError as error:
            self.failures[contender] = Failure(error.kind, error.cause)
            raise
        finally:
            heartbeat.beat("")

    def culprit_in(self, row: Benchmark) -> str:
        """The contender whose failure costs a row its timing, if there is one."""
        for measurement in row.measurements:
            if measurement.contender in self.failures:
                return measurement.contender
        return ""

    def run(self, seconds: float, progress: fresh.Progress, spare: float = 0.0) -> None:
        """Visit the rows, then test the results that were timed, even on Ctrl-C."""
        if not self.rows:
            return
        fixed_row = Benchmark(
            fullname="",
            group="",
            own=self._fixed_loop,
            visits=Visits(weight=3),
        )
        rng = random.Random(self.seed)
        try:
            rows = [*self.rows, fixed_row]
            for row, done in schedule(rows, seconds, rng, spare):
                progress(done)
                with suppress(ContenderError):
                    self._visit(row)
            for row in self.rows:
                with suppress(ContenderError):
                    self._honour_flags(row)
        finally:
            self._keep_what_is_right()

    def try_once(self, row: Benchmark) -> None:
        """Call and test a row, and keep no time."""
        self._visit(replace(row, visits=replace(row.visits, rounds=1)))
        self._verify(row)

    def document(self) -> Document:
        """The session as `--benchmark-json` would write it."""
        header = replace(
            self.header,
            version=monte.__version__,
            runs=1,
            machine=self.facts(),
            conditions=[replace(self.conditions, fixed_loop=self._fixed_loop.rounds)],
        )
        machine_info = machine.anonymous_info()
        return run_document(header, self.records, machine_info, machine.commit())

    def _visit(self, row: Benchmark) -> None:
        for measurement in row.measurements:
            record = self._time(row, measurement)
            if measurement.record is None:
                measurement.record = record
            else:
                measurement.record.stats.data += record.stats.data

    def _time(
        self,
        row: Benchmark,
        measurement: Measurement,
        profiled: bool = False,
    ) -> Metadata:
        """pytest-benchmark's record of one visit."""
        results: list[object] = []
        call = measurement.call
        keep = results.append

        def call_and_keep() -> None:
            keep(call())

        def hand_over() -> None:
            """Between rounds, since the next one may write into the same array."""
            result = results.pop()
            if measurement.verifier:
                measurement.verifier.take(result)

        options = self.options | {"cprofile": profiled}
        fixture = new_fixture(row.fullname, row.group, options)
        warms_up = self.options["warmup"] and row.visits.rounds > 1
        with self.watching(measurement.contender):
            fixture.pedantic(
                call if measurement.bare else call_and_keep,
                setup=measurement.prepare,
                teardown=None if measurement.bare else hand_over,
                rounds=row.visits.rounds,
                iterations=row.visits.iterations,
                warmup_rounds=1 if warms_up else 0,
            )
        return fixture.stats

    def _honour_flags(self, row: Benchmark) -> None:
        """--benchmark-min-rounds, where it was given, and --benchmark-cprofile."""
        min_rounds = self.options["min_rounds"]
        if min_rounds != DEFAULT_OPTIONS["min_rounds"]:
            while not self.culprit_in(row) and len(row.own.rounds) < min_rounds:
                self._visit(row)
        if self.options["cprofile"]:
            profiled = self._time(row, row.own, profiled=True)
            row.own.record.cprofile_stats = profiled.cprofile_stats

    def _keep_what_is_right(self) -> None:
        timed = [row for row in self.rows if row.was_visited]
        for row in timed:
            with suppress(ContenderError):
                self._verify(row)
        # Only now, as a contender that is wrong in its last row loses its first too.
        for row in timed:
            if not self.culprit_in(row):
                self.records.append(_completed_record(row))

    def _verify(self, row: Benchmark) -> None:
        for measurement in row.measurements:
            with self.watching(measurement.contender):
                if measurement.verifier:
                    measurement.note(verification=measurement.verifier.verdict())


def _completed_record(row: Benchmark) -> Metadata:
    share = RunShare(run=0, rounds=len(row.own.rounds))
    rival = None
    if row.rival:
        theirs = row.rival.info
        rival = Rival(
            backend=theirs.backend,
            note=theirs.note,
            games=theirs.games,
            cores=theirs.cores,
            goal=row.goal,
        )
        share = replace(share, rival=row.rival.rounds)
    record = row.own.record
    info = replace(row.own.info, runs=[share], rival=rival)
    record.extra_info = as_json(info)
    record.params = row.params
    in_brackets = record.name.partition("[")[2]
    record.param = in_brackets.removesuffix("]") or None
    return record
