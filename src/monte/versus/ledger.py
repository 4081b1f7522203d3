"""How each test fared on each side, kept as the two reports that will tell of it."""

import os
from dataclasses import replace

from monte.measure import run_report
from monte.schema import REASON_NOT_SAVED, Document, Header, RunShare
from monte.system.errors import ContenderError, Failure
from monte.versus.preparing import Versions
from monte.versus.projects.origins import Imports
from monte.versus.projects.sides import Side, public_labels
from monte.versus.suite_worker import Remarks
from monte.versus.turns import Attempt
from monte.versus.worker.messages import Collected, TestEnded
from monte.versus.worker_report import machine_of, worker_document

NOT_IN_THE_LENT_SUITE = (
    "the change removed or renamed it; use --suite-from before, or leave it out with -k"
)


class Ledger:
    def __init__(self, versions: Versions, quick: bool, looks: int | None) -> None:
        self._versions = versions
        self._suite = versions.suite
        self._collections: dict[Side, Collected] = {}
        self._rows: dict[Side, list[Document]] = {side: [] for side in versions.sides}
        self.remarks = Remarks()

        token = os.urandom(8).hex()
        labels = public_labels(versions.sides)
        self._headers = {
            side: Header(
                label=label,
                quick=quick,
                pairing=token,
                looks=looks,
                workload=self._suite.workload,
                suite_from=versions.suite_from,
                suite_changes=versions.settlement.differing,
                dependency_changes=versions.dependency_changes,
            )
            for side, label in zip(versions.sides, labels, strict=True)
        }

    def enter_collection(self, side: Side, collected: Collected) -> None:
        self._collections[side] = collected
        self.remarks.add_collection(collected)
        for file in collected.files_skipped:
            self._headers[side].skipped[file] = REASON_NOT_SAVED
        for file, cause in collected.errors.items():
            self.remarks.causes[f"{side.label} cannot import {file}"] = cause
            self._set_aside(side, file, "it cannot be imported")
        if side is self._versions.sides[0]:
            own_benchmarks = self._versions.settlement.baseline_benchmarks
            for test in sorted(set(own_benchmarks) - set(collected.tests)):
                self._headers[side].untimed[test] = NOT_IN_THE_LENT_SUITE

    def enter(
        self, test: str, attempts: dict[Side, Attempt], keeps_times: bool
    ) -> None:
        for side, attempt in attempts.items():
            try:
                if attempt.crash:
                    raise attempt.crash
                assert attempt.ended
                self._enter_ending(test, side, attempt.ended)
                if keeps_times and attempt.ended.outcome == "passed":
                    self._enter_times(test, side, attempt, attempt.ended)
            except ContenderError as error:
                self._enter_failure(test, side, error)

    def close_run(self, imports: Imports) -> Document:
        """One side's report, with the timings that were entered since its last."""
        side = imports.side
        rows = self._rows[side]
        self._rows[side] = []
        version = imports.version_of("monte") or ""
        facts = machine_of(imports.modules.values())
        header = replace(self._headers[side], machine=facts, version=version)
        collected = self._collections[side]
        return worker_document(header, rows, collected, side.commit_info)

    def _enter_ending(self, test: str, side: Side, ended: TestEnded) -> None:
        self.remarks.add_warnings(ended.warnings)
        name = self._contender(test)
        if ended.outcome == "failed":
            raise ContenderError(ended.cause, kind="raised")
        if ended.outcome == "untimed":
            self._set_aside(side, name, ended.cause)
        elif ended.outcome == "skipped" and test in self._collections[side].benchmarks:
            self._headers[side].skipped[name] = REASON_NOT_SAVED
            self.remarks.add_skip(name, ended.cause)

    def _enter_times(
        self, test: str, side: Side, attempt: Attempt, ended: TestEnded
    ) -> None:
        if not (attempt.ready and attempt.times):  # it is no benchmark
            return
        row = self._suite.row_of(test, attempt.ready.group)
        mean = attempt.seconds / attempt.calls
        info = replace(
            row.info,
            verification=self._suite.verify(test, ended.extra_info),
            runs=[RunShare(0, len(attempt.times), mean=mean, calls=attempt.calls)],
        )
        options = attempt.ready.options
        saved = run_report.saved_row(
            row.fullname, row.group, attempt.times_by_call, info, options
        )
        self._rows[side].append(saved)

    def _enter_failure(self, test: str, side: Side, error: ContenderError) -> None:
        name = self._contender(test)
        cause = error.cause.replace(
            str(side.snapshot.root), str(side.snapshot.original)
        )
        self.remarks.causes.setdefault(f"{name} failed in {side.label}", cause)
        is_baseline = side is self._versions.sides[0]
        if is_baseline and not self._versions.settlement.baseline_had(test):
            self._set_aside(side, name, "it is new, and fails on the old code")
        else:
            self._headers[side].failures[name] = Failure(error.kind, error.cause)

    def _set_aside(self, side: Side, name: str, reason: str) -> None:
        """The gate must judge all that the baseline had, but nothing that is new."""
        header = self._headers[side]
        if self._versions.settlement.baseline_had(name):
            header.untimed[name] = reason
        else:
            header.skipped[name] = reason

    def _contender(self, test: str) -> str:
        """The name under which its failure or skip is recorded."""
        return self._suite.row_of(test).info.backend
