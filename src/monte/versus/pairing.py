"""Timing two sides in pairs of fresh workers.

A pair is one observation, since a process can be unlucky for its whole life.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

from monte.compat.benchmark_internals import Metadata
from monte.schema import Document, Failure, Header, Machine, RunShare
from monte.system.errors import ContenderError
from monte.system.fresh import Progress
from monte.timing import machine
from monte.timing.document import new_record, run_document
from monte.versus import origins
from monte.versus.origins import Imports
from monte.versus.preparing import Versions
from monte.versus.sides import Side, public_labels
from monte.versus.suites import PairedSuite
from monte.versus.turns import Attempt, TurnTaking, shuffled
from monte.versus.workers import SideWorker

# For the turns of both sides. A large suite gives each test less.
SECONDS_A_PAIR = 2.4
MOST_SECONDS_A_TEST = 0.4
LEAST_SECONDS_A_TEST = 0.1
QUICK_SHARE = 1 / 3

Records = dict[Side, list[Metadata]]


class Pairing:
    def __init__(self, versions: Versions, suite: PairedSuite, quick: bool) -> None:
        self._versions = versions
        self._suite = suite
        self._quick = quick
        self._tests: dict[str, TurnTaking] = {}
        self._not_benchmarks: set[str] = set()
        self._imports: list[Imports] = []
        token = os.urandom(8).hex()
        self._headers = {}
        for side, label in zip(
            versions.sides,
            public_labels(versions.sides),
            strict=True,
        ):
            self._headers[side] = Header(
                label=label,
                quick=quick,
                pairing=token,
                workload=suite.workload,
                suite_changes=versions.suite_changes,
                dependency_changes=versions.dependency_changes,
            )

    def run(self, runs: int, progress: Progress) -> Iterator[list[Document]]:
        """Yield the two reports of each pair."""
        done = 0

        def report(share: float) -> None:
            progress(done + share)

        while done < runs:
            with ExitStack() as stack:
                documents = self._run_pair(self._start_workers(stack), report)
            if documents:
                done += 1
                yield documents

    def origins_in_words(self) -> list[str]:
        before, after = self._imports
        return [origins.in_words(before, after), origins.in_words(after, before)]

    def _start_workers(self, stack: ExitStack) -> list[SideWorker]:
        sides = self._versions.sides
        started = {
            side: SideWorker(stack, side, self._suite) for side in shuffled(sides)
        }
        workers = [started[side] for side in sides]
        for worker in workers:
            worker.wait_until_collected(worker.side is self._versions.borrower)
            for file, cause in worker.collected.errors.items():
                failures = self._headers[worker.side].failures
                failures[file] = Failure("raised", cause)
        return workers

    def _run_pair(
        self,
        workers: list[SideWorker],
        progress: Progress,
    ) -> list[Document] | None:
        """None if a test took its worker down. The pair must then start again."""
        self._check_imports(workers)
        collected = [test for worker in workers for test in worker.collected.tests]
        tests = [*dict.fromkeys(collected)]
        queues = {worker: self._to_run(worker, tests) for worker in workers}
        seconds = self._seconds_a_test(workers)
        records: Records = {worker.side: [] for worker in workers}

        for index, test in enumerate(tests):
            progress(index / len(tests))
            attempts = _next_attempts(queues, test)
            turn_taking = self._tests.setdefault(test, TurnTaking(test))
            turn_taking.run(attempts, seconds)
            self._take_outcomes(test, attempts, records)
            if any(attempt.crash for attempt in attempts):
                return None

        self._check_imports(workers)  # a test may import more
        return [
            self._document(worker, imports, records[worker.side])
            for worker, imports in zip(workers, self._imports, strict=True)
        ]

    def _to_run(self, worker: SideWorker, tests: list[str]) -> list[str]:
        failures = self._headers[worker.side].failures
        own = set(worker.collected.tests) - self._not_benchmarks
        return [
            test
            for test in tests
            if test in own and self._contender(test) not in failures
        ]

    def _seconds_a_test(self, workers: list[SideWorker]) -> float:
        benchmarks = set()
        for worker in workers:
            collected = worker.collected
            benchmarks |= set(collected.tests) - set(collected.maybe)
        share = SECONDS_A_PAIR / max(1, len(benchmarks))
        seconds = max(LEAST_SECONDS_A_TEST, min(MOST_SECONDS_A_TEST, share))
        if self._quick:
            return seconds * QUICK_SHARE
        return seconds

    def _contender(self, test: str) -> str:
        """The name under which its failure or skip is recorded."""
        return self._suite.row_of(test).info.backend

    def _take_outcomes(
        self,
        test: str,
        attempts: list[Attempt],
        records: Records,
    ) -> None:
        if not any(_is_benchmark(test, attempt) for attempt in attempts):
            self._not_benchmarks.add(test)
            return
        for attempt in attempts:
            side = attempt.worker.side
            try:
                if record := self._record_of(test, attempt):
                    records[side].append(record)
            except ContenderError as error:
                failure = Failure(error.kind, error.cause)
                self._headers[side].failures[self._contender(test)] = failure

    def _record_of(self, test: str, attempt: Attempt) -> Metadata | None:
        """Its timings, if it has any. A failure is raised."""
        if attempt.crash:
            raise attempt.crash
        ended = attempt.ended
        if ended is None:  # the other side crashed
            return None
        if ended.outcome == "failed":
            raise ContenderError(ended.cause, kind="raised")
        if ended.outcome == "skipped":
            skipped = self._headers[attempt.worker.side].skipped
            skipped[self._contender(test)] = ended.cause
            return None
        if not attempt.ready or not attempt.times:
            return None

        row = self._suite.row_of(test, attempt.ready.group)
        info = replace(
            row.info,
            verification=self._suite.verify(test, ended.results),
            runs=[RunShare(0, len(attempt.times), mean=attempt.mean)],
        )
        record = new_record(row.fullname, row.group, attempt.times, info)
        record.options = attempt.ready.options
        return record

    def _check_imports(self, workers: list[SideWorker]) -> None:
        self._imports = []
        for worker in workers:
            modules = {module.name: module for module in worker.imported_modules()}
            self._imports.append(Imports(worker.side, modules))
        before, after = self._imports
        origins.require_own_code(before, after)
        origins.require_own_code(after, before)

    def _document(
        self,
        worker: SideWorker,
        imports: Imports,
        records: list[Metadata],
    ) -> Document:
        facts = Machine(
            usable_cores=machine.usable_cores(),
            numpy=imports.version_of("numpy"),
            numba=imports.version_of("numba"),
        )
        version = imports.version_of("monte") or ""
        header = replace(self._headers[worker.side], machine=facts, version=version)
        machine_info = machine.anonymous_info() | {
            "python_implementation": worker.collected.implementation,
            "python_implementation_version": worker.collected.version,
            "python_version": worker.collected.version,
        }
        return run_document(header, records, machine_info, worker.side.commit_info)


def _next_attempts(
    queues: dict[SideWorker, list[str]],
    test: str,
) -> list[Attempt]:
    """Take the test from the front of each queue that has it."""
    attempts = []
    for worker, queue in queues.items():
        if queue and queue[0] == test:
            del queue[0]
            following = queue[0] if queue else None
            attempts.append(Attempt(worker, following=following))
    return attempts


def _is_benchmark(test: str, attempt: Attempt) -> bool:
    return attempt.ready is not None or test not in attempt.worker.collected.maybe
