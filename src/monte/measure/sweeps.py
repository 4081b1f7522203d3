"""A pytest plugin that runs ordinary pytest-benchmark tests many times, in sweeps.

It decides only when and how often a test runs. It gathers each test's rounds in one
record, and reports each test once, at the end. A test can tell it three things:

- `@pytest.mark.visits(...)`: how often to come. Without that, a test that uses
  `pedantic` runs once, and any other in every sweep.
- `@pytest.mark.contender("{backend}")`: whose code it times, in terms of its
  parameters. If one test of a contender fails, all of them lose their timings.
- `benchmark.extra_info["against"]`: the name of the test that is its rival.

A visit runs one test once, for a few timed rounds, and a sweep visits the tests in
shuffled order. A contender is the code under test, such as a backend. A rival is
another's code for the same work, which it is compared with.

PYTEST_DONT_REWRITE, as a conftest.py imports this.
"""

import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import pytest

import monte
from monte.compat import pytest_internals
from monte.display.progress import progress
from monte.display.text import printable
from monte.measure import flags, machine, records
from monte.measure.markers import (
    contender_of,
    make_visits_brief,
    name_in_file,
    visits_of,
)
from monte.measure.records import Record
from monte.measure.run_report import run_document
from monte.measure.runs import Run
from monte.measure.saved_json import SavedJson
from monte.measure.schedule import Schedule, Visits
from monte.measure.worker.fixed_loop import time_fixed_loop
from monte.measure.worker.messages import NEVER_AWAITED
from monte.schema import Document, Header, Machine
from monte.system import heartbeat, isolation, signals
from monte.system.errors import ContenderError, Failure, as_contender_error, blaming

FIXED_LOOP_WEIGHT = 2  # its visits in each sweep


class TheFixedLoop:
    """Stands for the fixed loop in the schedule, where it is visited like any test.

    That is a piece of work that never changes, so it shows how busy the machine is.
    """


Visitable = pytest.Item | TheFixedLoop


@dataclass(frozen=True)
class Terms:
    """What a suite's conftest.py tells the plugin."""

    header: Header  # its failures and skips are filled in on the way
    folder: Path
    run: Run
    seed: int
    facts: Callable[[], Machine]  # asked last, after any imports
    # Both are seconds in the whole run, for a test of weight 1.
    seconds_a_test: float  # spent in the sweeps
    allowed_a_test: float = 0.0  # set-up included; what is left goes to more sweeps


@dataclass(eq=False)
class Visited:
    """All that one test's visits came to."""

    contender: str
    reports: list[pytest.TestReport] = field(default_factory=list)  # of the last one
    error: BaseException | None = None
    seconds: float = 0.0  # in the test's body, without its fixtures
    used_pedantic: bool = False
    record: Record = None  # the first visit's, which gathers the rounds of all
    final_check: Callable[[], Document] | None = None


class Sweeps:
    def __init__(self, config: pytest.Config, terms: Terms) -> None:
        self.terms = terms
        self.failures = terms.header.failures
        self.conditions = replace(machine.conditions(), seed=terms.seed)
        self.is_sweeping = False
        self.rows: list[Record] = []  # of the tests that were right, once all is over
        self._config = config
        self._tests: dict[pytest.Item, Visited] = {}
        self._saved = SavedJson(self.rows, self.document)
        config.pluginmanager.register(self._saved)
        # Let SIGTERM and SIGHUP keep the results so far, as Ctrl-C does. For a worker,
        # the `monte` command that started it sees to that.
        if not isolation.is_worker():
            restore_signals = signals.treat_as_ctrl_c()
            config.add_cleanup(restore_signals)

    def check_at_the_end(
        self, item: pytest.Item, check: Callable[[], Document]
    ) -> None:
        """Run `check` after the last visit, and add its result to `extra_info`."""
        self._tests[item].final_check = check

    def document(self) -> Document:
        """The run, as `--benchmark-json` would write it."""
        header = replace(
            self.terms.header,
            version=monte.__version__,
            runs=1,
            machine=self.terms.facts(),
            conditions=[self.conditions],
        )
        rows = [records.as_json(record) for record in self.rows]
        return run_document(header, rows, machine.anonymous_info(), machine.commit())

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Deselect the tests that have no visit in this run."""
        run_index = self.terms.run.index
        absent = [item for item in items if self._visits(item).in_run(run_index) == 0]
        self._config.hook.pytest_deselected(items=absent)
        items[:] = [item for item in items if item not in absent]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        """Run the tests in sweeps, or return None to leave them to pytest's loop."""
        is_timing = not flags.why_nothing_is_timed(self._config)
        has_collection_errors = session.testsfailed > 0  # no test has run yet
        if not is_timing or self._config.option.collectonly or has_collection_errors:
            return None
        self.is_sweeping = True
        self._tests = {item: Visited(contender_of(item)) for item in session.items}
        try:
            self._run_all_sweeps()
        finally:  # Ctrl-C too
            self._keep_what_is_right()
        for item, visited in self._tests.items():
            self._report(item, visited)
        return True

    def _visits(self, item: pytest.Item) -> Visits:
        return visits_of(item, bool(self.terms.header.quick))

    def _schedule(self) -> Schedule[Visitable]:
        """This run's order of visits. Tests without a count share time by weight."""
        weights: dict[Visitable, int] = {}
        counts: dict[Visitable, int] = {}
        for item in self._tests:
            visits = self._visits(item)
            count = visits.in_run(self.terms.run.index)
            if count is None:
                weights[item] = visits.weight
            else:
                counts[item] = count
        weight_of_tests = sum(weights.values())
        weights[TheFixedLoop()] = FIXED_LOOP_WEIGHT
        return Schedule(
            weights,
            counts,
            seconds=self._least_seconds_of_sweeps(weight_of_tests),
            rng=random.Random(self.terms.seed),
            deadline=self._end_of_allowance(weight_of_tests),
        )

    def _least_seconds_of_sweeps(self, weight_of_tests: int) -> float:
        # Here --benchmark-max-time is a factor on our own time, and 1 by default.
        time_factor = float(self._config.getoption("benchmark_max_time"))
        return self.terms.seconds_a_test * weight_of_tests * time_factor

    def _end_of_allowance(self, weight_of_tests: int) -> float:
        """The clock's reading until which any time to spare goes to more sweeps.

        Runs share their allowance, so what one leaves over goes to the next.
        """
        run = self.terms.run
        seconds_allowed_a_run = self.terms.allowed_a_test * weight_of_tests
        runs_so_far = run.index - run.first_index + 1  # with this one
        return run.first_began + seconds_allowed_a_run * runs_so_far

    def _run_all_sweeps(self) -> None:
        """Make the scheduled visits, then any that --benchmark-min-rounds needs."""
        schedule = self._schedule()
        with self._progress() as show_progress:
            for test in schedule:
                show_progress(schedule.share_done)
                if isinstance(test, TheFixedLoop):
                    self.conditions.fixed_loop.extend(time_fixed_loop())
                else:
                    may_visit_again = self._visit(test)
                    if not may_visit_again:
                        schedule.drop(test)
                if self._has_reached_maxfail():
                    return
        for item, visited in self._tests.items():
            if visited.record and self._may_repeat(item):
                self._visit_until_min_rounds(item, visited.record)

    def _visit_until_min_rounds(self, item: pytest.Item, record: Record) -> None:
        """Add visits until --benchmark-min-rounds is met, or one brings no rounds."""
        min_rounds = flags.least_rounds(self._config)
        rounds_before = 0
        while rounds_before < len(record.stats.data) < min_rounds:
            rounds_before = len(record.stats.data)
            self._visit(item)

    def _visit(self, item: pytest.Item) -> bool:
        """Run the test once, and return whether it may be visited again."""
        visited = self._tests[item]
        if visited.contender in self.failures:
            return False
        is_marked = item.get_closest_marker("visits") is not None
        is_first_visit = not visited.reports
        if is_first_visit and not is_marked:
            make_visits_brief(item)
        heartbeat.beat(visited.contender)  # who is to blame for a crash or a hang
        # With the session as its successor, session fixtures outlive each visit.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
        heartbeat.beat(contender="")  # our own code is running again
        visited.seconds += sum(r.duration for r in visited.reports if r.when == "call")
        if any(report.failed for report in visited.reports):
            self._fail(item, visited.error or AssertionError())
        has_passed = all(report.passed for report in visited.reports)
        was_timed = bool(visited.record)
        has_time = visited.seconds < self._visits(item).seconds
        return has_passed and was_timed and self._may_repeat(item) and has_time

    def _may_repeat(self, item: pytest.Item) -> bool:
        """A test that uses `pedantic` chose its own rounds, so it must ask for more."""
        is_marked = item.get_closest_marker("visits") is not None
        return is_marked or not self._tests[item].used_pedantic

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item
    ) -> bool | None:
        """Run one visit, and keep its reports back until the end.

        It is a hook so that other plugins wrap it in timeouts and warning filters.
        """
        if not self.is_sweeping:
            return None
        self._tests[item].reports = pytest_internals.run_without_logging(item, nextitem)
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Iterator[None]:
        """Add the visit's rounds to the test's record, and note any `pedantic` call."""
        if not self.is_sweeping or "benchmark" not in item.funcargs:
            return (yield)
        visited = self._tests[item]
        fixture: records.Fixture = item.funcargs["benchmark"]
        stock_pedantic = fixture.pedantic

        def pedantic(*args: object, **kwargs: object) -> object:
            visited.used_pedantic = True
            return stock_pedantic(*args, **kwargs)

        fixture.pedantic = pedantic
        if visited.record:
            fixture.cprofile = False  # one profile is enough
        try:
            yield
        except BaseException:  # so these rounds were never checked
            records.discard(fixture.stats)
            raise
        warms_up = flags.warms_up(self._config)
        visited.record = records.gather(visited.record, fixture.stats, warms_up)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> None:
        if self.is_sweeping and call.excinfo:
            self._tests[item].error = call.excinfo.value

    def pytest_warning_recorded(
        self, warning_message: warnings.WarningMessage, nodeid: str
    ) -> None:
        """Fail the contender of a test that never awaited its coroutine."""
        if "was never awaited" in str(warning_message.message):
            for item in self._tests:
                if item.nodeid == nodeid:
                    contender = self._tests[item].contender
                    self.failures.setdefault(contender, Failure("wrong", NEVER_AWAITED))

    def _fail(self, item: pytest.Item, error: BaseException) -> None:
        """Note the failure of the test's contender, unless it has one already.

        The cause is saved in the report. So for a test with no `contender` marker, it
        is only the exception's name, as the message may be private.
        """
        fault = as_contender_error(error)
        cause = fault.cause
        if not item.get_closest_marker("contender"):
            cause, _, _message = cause.partition(": ")
        elif isinstance(error, AssertionError):
            # The test's own assert, not our check of the answers, so say which test.
            cause = f"AssertionError in {item.name}"
        contender = self._tests[item].contender
        self.failures.setdefault(contender, Failure(fault.kind, cause))

    def _has_reached_maxfail(self) -> bool:
        maxfail = self._config.getoption("maxfail")  # -x makes it 1
        return bool(maxfail) and len(self.failures) >= maxfail

    def _keep_what_is_right(self) -> None:
        """Run the final checks, and fill `rows` from the contenders that never failed.

        It also notes skips, and scales any runs that --benchmark-compare has loaded.
        """
        timed = {item: each for item, each in self._tests.items() if each.record}
        self._run_final_checks(timed)
        groups = self.terms.header.workload.groups
        records.regroup_duplicates(
            [visited.record for visited in timed.values()],
            ranked_groups=[
                name for name, group in groups.items() if group.kind == "throughput"
            ],
        )
        # Only now, as a contender that is wrong in its last test loses its first too.
        for item, visited in timed.items():
            if visited.contender in self.failures:
                records.discard(visited.record)
            else:
                self._add_row(item, visited)
        records.add_run_and_rival(self.rows)
        flags.rescale(self._saved.earlier_runs, self.rows)
        self._note_skips({visited.contender for visited in timed.values()})

    def _add_row(self, item: pytest.Item, visited: Visited) -> None:
        """Add the test's record, under a name that is the same wherever it was run."""
        record = visited.record
        file = item.path.relative_to(self.terms.folder).as_posix()
        record.fullname = f"benchmarks/{file}::{name_in_file(item)}"
        is_in_a_known_group = record.group in self.terms.header.workload.groups
        records.describe(record, visited.contender, is_in_a_known_group)
        self.rows.append(record)

    def _run_final_checks(self, timed: dict[pytest.Item, Visited]) -> None:
        """Run each check from `check_at_the_end`. An error fails its contender."""
        for item, visited in timed.items():
            if visited.final_check and visited.contender not in self.failures:
                try:
                    with blaming(visited.contender):
                        visited.record.extra_info.update(visited.final_check())
                except ContenderError as error:
                    self._fail(item, error)

    def _note_skips(self, timed_contenders: set[str]) -> None:
        """Note why a contender was skipped at set-up, as when it cannot be loaded."""
        for visited in self._tests.values():
            for report in visited.reports:
                is_skipped = report.skipped and report.when == "setup"
                if is_skipped and visited.contender not in timed_contenders:
                    # A skip has a `msg`. pytest counts an xfail as skipped too.
                    reason = getattr(visited.error, "msg", "it is expected to fail")
                    self.terms.header.skipped[visited.contender] = reason

    def _report(self, item: pytest.Item, visited: Visited) -> None:
        """Give pytest one result: the contender's failure, or else the last visit's."""
        reports = visited.reports
        contender_failed = visited.contender in self.failures
        kept_from_running = not reports and self._has_reached_maxfail()
        if contender_failed and kept_from_running:
            return
        if contender_failed and not _needs_its_traceback(visited):
            words = self.terms.header.failures_in_words()[visited.contender]
            reports = _failed_reports(item, printable(words))
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)

    @contextmanager
    def _progress(self) -> Iterator[isolation.Progress]:
        """Yield a function to call with the fraction done, from 0 to 1.

        A worker passes that on to its parent process. Otherwise we draw a bar.
        """
        if isolation.is_worker():
            yield lambda fraction: heartbeat.beat(contender="", done=fraction)
        else:
            label = "Timing them, over and over in turn"
            is_quiet = self._config.get_verbosity() < 0
            with progress(label, total=1, in_logs=not is_quiet) as show_progress:
                yield show_progress

    @pytest.hookimpl(tryfirst=True)
    def pytest_keyboard_interrupt(
        self, excinfo: pytest.ExceptionInfo[BaseException]
    ) -> None:
        pytest_internals.drop_frames_without_a_line(excinfo)

    def pytest_sessionfinish(self) -> None:
        self.terms.run.document = self.document()


def _needs_its_traceback(visited: Visited) -> bool:
    """Whether the test failed, unless by a ContenderError, which explains itself."""
    has_failed = any(report.failed for report in visited.reports)
    return has_failed and not isinstance(visited.error, ContenderError)


def _failed_reports(item: pytest.Item, words: str) -> list[pytest.TestReport]:
    """Made-up reports that fail a test whose contender was wrong, in any test."""
    keywords: dict[str, Literal[1]] = dict.fromkeys(item.keywords, 1)
    where = item.nodeid, item.location, keywords
    return [
        pytest.TestReport(*where, outcome="passed", longrepr=None, when="setup"),
        pytest.TestReport(*where, outcome="failed", longrepr=words, when="call"),
        pytest.TestReport(*where, outcome="passed", longrepr=None, when="teardown"),
    ]
