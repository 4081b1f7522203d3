"""`monte bench --suite`: anyone's pytest-benchmark tests, in several fresh processes.

Each process is an ordinary pytest session. We choose only the time for each test.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

import monte
from monte.measure import machine, run_report
from monte.measure.interpreters import checked_python
from monte.measure.runs import Run
from monte.reports.analyse.ratios import NOTABLE
from monte.schema import REASON_NOT_SAVED, Document, Header, RowInfo, RunShare
from monte.system.errors import ContenderError, Failure, UsageError
from monte.system.files import short_temporary_folder
from monte.system.isolation import Progress
from monte.versus.shortening import start_is_typical
from monte.versus.suite_worker import Launch, Remarks, SuiteWorker
from monte.versus.worker.messages import Collected, RunSession, TestEnded, Timing
from monte.versus.worker_report import machine_of, worker_document

# Shares of the time that plain pytest would give a test.
BRIEF = 0.1
QUICK = 0.06


def prepare(
    stack: ExitStack,
    targets: list[str],
    pythons: list[str],
    arguments: list[str],
    header: Header,
) -> "AnySuite":
    """Closing `stack` prints pytest's remarks, and removes what pytest left."""
    if len(pythons) > 1:
        raise UsageError("with --suite, give one --python: the project's own")
    if not all(target.strip() for target in targets):
        raise UsageError("--suite is empty; is a variable not set?")
    python = checked_python(pythons[0]) if pythons else sys.executable
    scratch = stack.enter_context(short_temporary_folder())
    launch = Launch(
        "pytest", python, Path.cwd(), scratch, dict(os.environ), targets, arguments
    )
    suite = AnySuite(launch, header)
    stack.callback(suite.remarks.tell)
    return suite


@dataclass
class AnySuite:
    launch: Launch
    header: Header  # its failures and skips are filled in on the way
    remarks: Remarks = field(default_factory=Remarks)
    crashed: set[str] = field(default_factory=set)  # or hung; they are not run again
    may_be_brief: set[str] = field(default_factory=set)

    def runs(self, first: Run, progress: Progress) -> Iterator[Document]:
        """Yield each run's report. `progress` gets the runs done, with fractions."""
        machine.start_gathering()
        for index in range(first.index, first.total):
            document = None
            while document is None:
                document = self._session(progress, runs_done=index)
            yield document
            if not document["benchmarks"]:
                return  # more runs would time nothing either

    def _shares(self, tests: list[str]) -> dict[str, float]:
        if self.header.quick:
            return dict.fromkeys(tests, QUICK)
        return {test: BRIEF for test in tests if test in self.may_be_brief}

    def _session(self, progress: Progress, runs_done: int) -> Document | None:
        """One process's report, or None if a test brought the process down."""
        conditions = machine.conditions()
        rows = []
        with ExitStack() as stack:
            worker = SuiteWorker(stack, self.launch)
            worker.require_tests(may_fail=set())  # every file must be collected
            collected = worker.collected
            self.remarks.add_collection(collected)
            for file in collected.files_skipped:
                self.header.skipped[file] = REASON_NOT_SAVED

            tests = [test for test in collected.tests if test not in self.crashed]
            worker.send(RunSession(tests, shares=self._shares(tests)))
            for tests_done, test in enumerate(tests):
                progress(runs_done + tests_done / len(tests))
                try:
                    ended = worker.receive()
                except ContenderError as crash:
                    self.crashed.add(test)
                    self._fail(test, Failure(crash.kind, crash.cause))
                    return None
                assert isinstance(ended, TestEnded)
                self._note_outcome(test, ended, collected)
                if ended.timing:
                    rows.append(self._row(test, ended.timing, ended.extra_info))
                    if start_is_typical(ended.timing.rounds, BRIEF, NOTABLE):
                        self.may_be_brief.add(test)
            over = worker.end_session()

        header = replace(
            self.header,
            version=monte.__version__,
            runs=1,
            machine=machine_of(over.modules),
            conditions=[replace(conditions, fixed_loop=over.calibration)],
        )
        return worker_document(header, rows, collected, machine.commit_here())

    def _note_outcome(self, test: str, ended: TestEnded, collected: Collected) -> None:
        self.remarks.add_warnings(ended.warnings)
        if ended.outcome == "failed":
            self._fail(test, Failure("raised", ended.cause))
        elif ended.outcome == "untimed":
            self.header.untimed[test] = ended.cause
        elif ended.outcome == "skipped" and test in collected.benchmarks:
            self.header.skipped[test] = REASON_NOT_SAVED
            self.remarks.add_skip(test, ended.cause)

    def _fail(self, test: str, failure: Failure) -> None:
        self.header.failures[test] = failure
        self.remarks.causes[f"{test} failed"] = failure.cause

    def _row(self, test: str, timing: Timing, extra_info: Document) -> Document:
        share = RunShare(0, len(timing.rounds), mean=timing.mean, calls=timing.calls)
        info = RowInfo(test, runs=[share])
        row = run_report.saved_row(
            test, timing.group, timing.rounds, info, timing.options
        )
        row["params"] = timing.params or None
        row["extra_info"] = run_report.with_users_notes(row["extra_info"], extra_info)
        return row
