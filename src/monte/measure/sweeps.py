"""A pytest plugin that runs ordinary pytest-benchmark tests many times, in sweeps.

A visit runs one test once, for a few timed rounds, and a sweep visits the tests in
shuffled order. The plugin gathers each test's rounds in one record, and reports each
test once, at the end. A test can tell it three things:

- `@pytest.mark.visits(...)`: how often to come. A test without it runs once, in
  pytest's order, before the sweeps.
- `@pytest.mark.contender("{backend}")`: whose code it times, in terms of its
  parameters. If one test of a contender fails, all of them lose their timings.
- `benchmark.extra_info["against"]`: the name of its rival, which is a test of
  another's code for the same work.

PYTEST_DONT_REWRITE, as a conftest.py imports this.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest

import pytest

import monte
from monte.compat import pytest_internals
from monte.display.progress import progress
from monte.display.text import printable
from monte.measure import flags, machine, records, unrun
from monte.measure.calibration import time_calibration_loop
from monte.measure.markers import asks_for_visits, visits_of
from monte.measure.outcomes import Outcomes
from monte.measure.records import Record
from monte.measure.run_report import run_document
from monte.measure.saved_json import SavedJson
from monte.measure.schedule import Schedule, Visits
from monte.measure.terms import CalibrationLoop, Terms, Visitable
from monte.schema import Document
from monte.system import heartbeat, isolation, signals
from monte.system.errors import ContenderError


class Sweeps:
    def __init__(self, config: pytest.Config, terms: Terms) -> None:
        self.terms = terms
        self.conditions = replace(machine.conditions(), seed=terms.seed)
        self.is_sweeping = False
        self.rows: list[Record] = []  # of the tests that were right, once all is over
        self._config = config
        self._outcomes = Outcomes(terms, items=[])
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
        self._outcomes.tests[item].final_check = check

    def announce(self, news: str) -> None:
        """Tell the user, even from inside a test, whose output pytest captures."""
        if isolation.is_worker() or not self._is_quiet:
            with pytest_internals.without_capture(self._config):
                isolation.notify(printable(news))

    @property
    def _is_quiet(self) -> bool:
        return self._config.get_verbosity() < 0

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
        """Run the tests, or return None to leave them to pytest's loop."""
        is_timing = not flags.why_nothing_is_timed(self._config)
        has_collection_errors = session.testsfailed > 0  # no test has run yet
        if not is_timing or self._config.option.collectonly or has_collection_errors:
            return None
        self.is_sweeping = True
        self._outcomes = Outcomes(self.terms, session.items)
        try:
            self._run_once(
                [each for each in session.items if not asks_for_visits(each)]
            )
            self._sweep([each for each in session.items if asks_for_visits(each)])
        finally:  # Ctrl-C too
            self.rows += self._outcomes.settle()
            flags.rescale(self._saved.earlier_runs, self.rows)
            if not self.rows:
                flags.spare_earlier_timings(self._config)
        for sentence in self._outcomes.other_skips():
            self.announce(sentence)
        for item, visited in self._outcomes.tests.items():
            kept_from_running = not visited.reports and self._has_reached_maxfail()
            if not kept_from_running:
                self._outcomes.tell_pytest(item)
        return True

    def _visits(self, item: pytest.Item) -> Visits:
        return visits_of(item, bool(self.terms.header.quick))

    def _run_once(self, items: list[pytest.Item]) -> None:
        """As pytest would, so that tests in a row share their fixtures."""
        for item, following in zip_longest(items, items[1:]):
            if not self._has_reached_maxfail():
                self._visit(item, following)

    def _sweep(self, items: list[pytest.Item]) -> None:
        """Make the scheduled visits, then any that --benchmark-min-rounds needs."""
        # Here --benchmark-max-time is a factor on our own time, and 1 by default.
        time_factor = float(self._config.getoption("benchmark_max_time"))
        visits = {item: self._visits(item) for item in items}
        schedule = self.terms.schedule(visits, time_factor)
        if items:
            self.announce("Verifying the results, and warming up.")
        for test in schedule.first_sweep():
            if self._has_reached_maxfail():
                return
            self._visit_as_scheduled(test, schedule)
        with self._progress() as show_progress:
            for test in schedule.later_visits():
                if self._has_reached_maxfail():
                    return
                self._visit_as_scheduled(test, schedule)
                show_progress(schedule.progress)
        for item in items:
            if record := self._outcomes.tests[item].record:
                self._visit_until_min_rounds(item, record)

    def _visit_as_scheduled(
        self, test: Visitable, schedule: Schedule[Visitable]
    ) -> None:
        if isinstance(test, CalibrationLoop):
            self.conditions.fixed_loop.extend(time_calibration_loop())
        else:
            self._visit(test)
            if not self._may_visit_again(test):
                schedule.drop(test)

    def _visit_until_min_rounds(self, item: pytest.Item, record: Record) -> None:
        """Add visits until --benchmark-min-rounds is met, or one brings no rounds."""
        min_rounds = flags.least_rounds(self._config)
        rounds_before = 0
        while rounds_before < len(record.stats.data) < min_rounds:
            rounds_before = len(record.stats.data)
            self._visit(item)

    def _visit(self, item: pytest.Item, following: pytest.Item | None = None) -> None:
        """Run the test once. pytest keeps the fixtures that `following` needs too."""
        visited = self._outcomes.tests[item]
        if visited.contender in self._outcomes.failures:
            return
        heartbeat.beat(visited.contender)  # who is to blame for a crash or a hang
        # With the session as its successor, session fixtures outlive each visit.
        item.ihook.pytest_runtest_protocol(
            item=item, nextitem=following or item.session
        )
        heartbeat.beat(contender="")  # our own code is running again
        visited.seconds += sum(r.duration for r in visited.reports if r.when == "call")
        if visited.has_failed:
            self._outcomes.fail(item, visited.error or AssertionError())

    def _may_visit_again(self, item: pytest.Item) -> bool:
        visited = self._outcomes.tests[item]
        is_still_in = visited.contender not in self._outcomes.failures
        has_passed = all(report.passed for report in visited.reports)
        has_time = visited.seconds < self._visits(item).seconds
        return is_still_in and has_passed and bool(visited.record) and has_time

    def _has_reached_maxfail(self) -> bool:
        maxfail = self._config.getoption("maxfail")  # -x makes it 1
        return bool(maxfail) and len(self._outcomes.failures) >= maxfail

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item
    ) -> bool | None:
        """Run one visit, and keep its reports back until the end.

        It is a hook so that other plugins wrap it in timeouts and warning filters.
        """
        if not self.is_sweeping:
            return None
        reports = pytest_internals.run_without_logging(item, nextitem)
        self._outcomes.tests[item].reports = reports
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Iterator[None]:
        """Add the visit's rounds to the test's record."""
        if not self.is_sweeping or "benchmark" not in item.funcargs:
            return (yield)
        visited = self._outcomes.tests[item]
        fixture: records.Fixture = item.funcargs["benchmark"]
        if visited.record:
            fixture.cprofile = False  # one profile is enough
        try:
            with unrun.watching_the_fixture() as usage:
                yield
            if usage.why_unrun:
                raise ContenderError(usage.why_unrun)
        except BaseException:  # so these rounds were never checked
            records.discard(fixture.stats)
            raise
        warms_up = asks_for_visits(item) and flags.warms_up(self._config)
        visited.record = records.gather(visited.record, fixture.stats, warms_up)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> None:
        if self.is_sweeping and call.excinfo:
            self._outcomes.tests[item].error = call.excinfo.value

    def pytest_warning_recorded(
        self, warning_message: warnings.WarningMessage, nodeid: str
    ) -> None:
        """Fail a test that made a coroutine, and dropped it."""
        if unrun.NEVER_AWAITED_WARNING in str(warning_message.message):
            for item in self._outcomes.tests:
                if item.nodeid == nodeid:
                    self._outcomes.fail(item, ContenderError(unrun.NEVER_AWAITED))

    @contextmanager
    def _progress(self) -> Iterator[isolation.Progress]:
        """Yield a function to call with the fraction done, from 0 to 1.

        A worker passes that on to its parent process. Otherwise we draw a bar.
        """
        if isolation.is_worker():
            yield lambda fraction: heartbeat.beat(contender="", done=fraction)
        else:
            # One visit that starts Numba afresh takes as long as a thousand others.
            with progress(
                "Timing them", total=1, in_logs=not self._is_quiet, is_steady=False
            ) as show_progress:
                yield show_progress

    @pytest.hookimpl(tryfirst=True)
    def pytest_keyboard_interrupt(
        self, excinfo: pytest.ExceptionInfo[BaseException]
    ) -> None:
        pytest_internals.drop_frames_without_a_line(excinfo)

    def pytest_sessionfinish(self) -> None:
        self.terms.run.document = self.document()
