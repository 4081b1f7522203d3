"""What the tests' visits came to: the rows that are kept, and what pytest is told.

A contender is the code under test, such as a backend. If one test of a contender fails,
all of them lose their timings. So nothing is settled until the last visit is over.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import pytest

from monte.display.text import counted, printable
from monte.measure import records
from monte.measure.markers import contender_of, name_in_file, names_its_contender
from monte.measure.records import Record
from monte.measure.terms import Terms
from monte.schema import REASON_NOT_SAVED, Document
from monte.system.errors import ContenderError, Failure, as_contender_error, blaming


@dataclass(eq=False)
class Visited:
    """All that one test's visits came to."""

    contender: str
    reports: list[pytest.TestReport] = field(default_factory=list)  # of the last one
    error: BaseException | None = None
    seconds: float = 0.0  # in the test's body, without its fixtures
    record: Record = None  # the first visit's, which gathers the rounds of all
    final_check: Callable[[], Document] | None = None

    @property
    def has_failed(self) -> bool:
        return any(report.failed for report in self.reports)

    @property
    def why_skipped(self) -> str:
        """A skip has a `msg`. pytest counts an xfail as skipped too."""
        return getattr(self.error, "msg", "it is expected to fail")


class Outcomes:
    def __init__(self, terms: Terms, items: list[pytest.Item]) -> None:
        self.tests = {item: Visited(contender_of(item)) for item in items}
        self.failures = terms.header.failures
        self._header = terms.header
        self._folder = terms.folder

    def fail(self, item: pytest.Item, error: BaseException) -> None:
        """Note the failure of the test's contender, unless it has one already.

        The cause is saved in the report. So for a test with no `contender` marker, it
        is only the exception's name, as the message may be private.
        """
        fault = as_contender_error(error)
        cause = fault.cause
        if not names_its_contender(item):
            cause, _, _message = cause.partition(": ")
        elif isinstance(error, AssertionError):
            # The test's own assert, not our check of the answers, so say which test.
            cause = f"AssertionError in {item.name}"
        contender = self.tests[item].contender
        self.failures.setdefault(contender, Failure(fault.kind, cause))

    def settle(self) -> list[Record]:
        """Run the final checks, and return the rows of contenders that never failed."""
        timed = {item: each for item, each in self.tests.items() if each.record}
        self._run_final_checks(timed)
        groups = self._header.workload.groups
        records.regroup_duplicates(
            [visited.record for visited in timed.values()],
            ranked_groups=[
                name for name, group in groups.items() if group.kind == "throughput"
            ],
        )
        rows = []
        for item, visited in timed.items():
            if visited.contender in self.failures:
                records.discard(visited.record)
            else:
                rows.append(self._row(item, visited))
        records.add_run_and_rival(rows)
        self._note_skips({visited.contender for visited in timed.values()})
        return rows

    def other_skips(self) -> list[str]:
        """Why tests were skipped, where the report does not say so."""
        counts: Counter[tuple[str, str]] = Counter()
        for item, visited in self.tests.items():
            is_skipped = any(report.skipped for report in visited.reports)
            is_in_the_report = (
                self._header.skipped.get(visited.contender) == visited.why_skipped
            )
            if is_skipped and not is_in_the_report:
                function = item.name.partition("[")[0]
                counts[function, visited.why_skipped] += 1
        return [
            f"Skipped {counted(count, 'case')} of {function}: {reason}."
            for (function, reason), count in counts.items()
        ]

    def tell_pytest(self, item: pytest.Item) -> None:
        """Give it one result: the contender's failure, or else the last visit's."""
        visited = self.tests[item]
        reports = visited.reports
        # A ContenderError explains itself, and any other error needs its traceback.
        has_a_traceback = visited.has_failed and not isinstance(
            visited.error, ContenderError
        )
        if visited.contender in self.failures and not has_a_traceback:
            words = self._header.failures_in_words()[visited.contender]
            reports = _failed_reports(item, printable(words))
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)

    def _run_final_checks(self, timed: dict[pytest.Item, Visited]) -> None:
        """Run each check from `check_at_the_end`. An error fails its contender."""
        for item, visited in timed.items():
            if visited.final_check and visited.contender not in self.failures:
                try:
                    with blaming(visited.contender):
                        visited.record.extra_info.update(visited.final_check())
                except ContenderError as error:
                    self.fail(item, error)

    def _row(self, item: pytest.Item, visited: Visited) -> Record:
        """The test's record, under a name that is the same wherever it was run."""
        record = visited.record
        file = item.path.relative_to(self._folder).as_posix()
        record.fullname = f"benchmarks/{file}::{name_in_file(item)}"
        if record.group in self._header.workload.groups:
            records.describe_ours(record, visited.contender)
        else:
            records.describe_added(record, visited.contender)
        return record

    def _note_skips(self, timed_contenders: set[str]) -> None:
        """Note why a contender was skipped at set-up, as when it cannot be loaded."""
        for item, visited in self.tests.items():
            is_skipped = any(
                report.skipped and report.when == "setup" for report in visited.reports
            )
            if is_skipped and visited.contender not in timed_contenders:
                reason = visited.why_skipped
                if not names_its_contender(item):
                    reason = REASON_NOT_SAVED
                self._header.skipped[visited.contender] = reason


def _failed_reports(item: pytest.Item, words: str) -> list[pytest.TestReport]:
    """Made-up reports that fail a test whose contender was wrong, in any test."""
    keywords: dict[str, Literal[1]] = dict.fromkeys(item.keywords, 1)
    where = item.nodeid, item.location, keywords
    return [
        pytest.TestReport(*where, outcome="passed", longrepr=None, when="setup"),
        pytest.TestReport(*where, outcome="failed", longrepr=words, when="call"),
        pytest.TestReport(*where, outcome="passed", longrepr=None, when="teardown"),
    ]
