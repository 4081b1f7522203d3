"""One run of anyone's pytest-benchmark tests, for `monte bench --suite`.

A visit runs one test for a few timed rounds, and a sweep visits the tests once each.
The first sweep is in pytest's own order, and has every test. Then those that may be
visited again are, in shuffled sweeps, so that each meets some undisturbed moments.
"""

import math
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import monte
from monte.measure import machine, run_report
from monte.measure.first_visits import FIRST_VISIT
from monte.measure.runs import Run
from monte.measure.suite_worker import Launch, SuiteWorker
from monte.measure.turns import Attempt, least_rounds, shuffled
from monte.measure.worker.messages import (
    FinishTest,
    FixedLoop,
    Ready,
    RunTest,
    TakeTurn,
    TestEnded,
    TimeFixedLoop,
)
from monte.schema import Conditions, Document, Header, RowInfo, RunShare
from monte.system.errors import Failure
from monte.system.isolation import Progress

# In each process. Five of them time a test for about as long as pytest would.
SECONDS_A_TEST = 0.25
SECONDS_A_QUICK_TEST = 0.08
LEAST_TESTS = 8  # a smaller suite gets as long, since other work lasts for seconds
MOST_SHARES = 3  # a test stops once it has had so many times an equal share of the time

VISIT_SECONDS = 0.01
ROUNDS_KEPT = 20  # of a visit, evenly spaced, so that a report stays small
# The fixed loop is work that never changes, so its time shows how busy the machine is.
SECONDS_BETWEEN_FIXED_LOOPS = 0.1


@dataclass
class _Visited:
    ready: Ready  # what the worker said of the test, once it had set it up
    rounds: list[float] = field(default_factory=list)  # seconds a call, in each
    first_visit_rounds: int = 0  # how many of those came from the first visit
    visits: int = 0


@dataclass
class AnySuite:
    launch: Launch
    header: Header  # its failures and skips are filled in on the way
    # These may hold anything that a test saw, so they reach only the terminal.
    details: dict[str, str] = field(default_factory=dict)
    warnings: dict[str, None] = field(default_factory=dict)

    def runs(self, first: Run, progress: Progress) -> Iterator[Document]:
        """Yield each run's report. `progress` gets the runs done, with fractions."""
        machine.start_gathering()
        for index in range(first.index, first.total):
            yield self._run(lambda share, done=index: progress(done + share))  # type: ignore[misc]

    def _run(self, progress: Progress) -> Document:
        """One run's report. If a test kills the worker, another starts without it.

        That test is then among the failures, which every worker leaves out.
        """
        while True:
            conditions = machine.conditions()
            with ExitStack() as stack:
                worker = SuiteWorker(stack, self.launch)
                worker.require_tests(may_fail=set())  # every file must be collected
                self.warnings |= dict.fromkeys(worker.collected.warnings)
                run = _Sweeping(self, worker, conditions)
                worker_survived = run.run_all_sweeps(progress)
                if worker_survived:
                    finished = run.document()
                    worker.end_session()
                    return finished

    def is_out(self, test: str) -> bool:
        """Whether the test has failed, been skipped, or proved impossible to time."""
        header = self.header
        return test in header.failures or test in header.skipped | header.untimed

    def fail(self, test: str, failure: Failure, earlier_visits: int) -> None:
        """Note the failure, with advice if the test had passed on an earlier visit."""
        self.header.failures[test] = failure
        self.details[f"{test} failed"] = failure.cause
        if earlier_visits:
            self.details[f"{test} had passed before"] = (
                "if it can run only once in a process, mark it with "
                "@pytest.mark.visits(count=1)"
            )


class _Sweeping:
    """The sweeps of one worker."""

    def __init__(
        self, suite: AnySuite, worker: SuiteWorker, conditions: Conditions
    ) -> None:
        self._suite = suite
        self._worker = worker
        self._conditions = conditions
        self._visited: dict[str, _Visited] = {}
        self._seconds_spent: dict[str, float] = defaultdict(float)
        self._fixed_loop_due_at = 0.0

    def run_all_sweeps(self, progress: Progress) -> bool:
        """Visit the tests until time is up. Return whether the worker survived."""
        tests = [t for t in self._worker.collected.tests if not self._suite.is_out(t)]
        is_quick = self._suite.header.quick
        seconds_a_test = SECONDS_A_QUICK_TEST if is_quick else SECONDS_A_TEST
        suite_seconds = seconds_a_test * max(len(tests), LEAST_TESTS)
        most_seconds_a_test = MOST_SHARES * suite_seconds / max(1, len(tests))
        while tests:
            for test, following in zip_longest(tests, tests[1:]):
                progress(min(1.0, sum(self._seconds_spent.values()) / suite_seconds))
                worker_survived = self._visit(test, following)
                if not worker_survived:
                    return False
            tests = self._next_sweep(suite_seconds, most_seconds_a_test)
        return True

    def _next_sweep(
        self, suite_seconds: float, most_seconds_a_test: float
    ) -> list[str]:
        """The tests to visit again, shuffled. There are none once the run is over."""
        suite_has_time = sum(self._seconds_spent.values()) < suite_seconds
        tests = []
        for test in self._visited:
            test_has_time = self._seconds_spent[test] < most_seconds_a_test
            if self._wants_more(test, has_time=suite_has_time and test_has_time):
                tests.append(test)
        return _shuffled_by_file(tests)

    def document(self) -> Document:
        """This run's report, with a row for each test that was timed and is not out."""
        rows = []
        for test, visited in self._visited.items():
            if visited.rounds and not self._suite.is_out(test):
                info = RowInfo(test, runs=[RunShare(run=0, rounds=len(visited.rounds))])
                ready = visited.ready
                row = run_report.saved_row(
                    test, ready.group, visited.rounds, info, ready.options
                )
                rows.append(row | {FIRST_VISIT: visited.first_visit_rounds})
        modules = {module.name: module for module in self._worker.imported_modules()}
        header = replace(
            self._suite.header,
            version=monte.__version__,
            runs=1,
            machine=run_report.machine_of(modules),
            conditions=[self._conditions],
        )
        machine_info = run_report.machine_info_of(self._worker.collected)
        return run_report.run_document(
            header, rows, machine_info, machine.commit_here()
        )

    def _wants_more(self, test: str, has_time: bool) -> bool:
        """Whether to visit the test again.

        A count in its `visits` marker decides. Without one, a test that fixes its own
        rounds, with `benchmark.pedantic`, runs only once.
        """
        visited = self._visited[test]
        if self._suite.is_out(test):
            return False
        if count_in_marker := self._worker.collected.visits.get(test):
            return visited.visits < count_in_marker
        return has_time and not visited.ready.has_fixed_rounds

    def _visit(self, test: str, following: str | None) -> bool:
        """Run the test once, and return whether the worker survived."""
        self._time_fixed_loop_if_due()
        started = time.monotonic()
        earlier_visits = self._visited[test].visits if test in self._visited else 0
        attempt = Attempt(self._worker)
        self._worker.send(
            RunTest(test, following, profile_in=[], keeps_the_session=True)
        )
        attempt.hear()  # sets its `ready`, `ended` or `crash`
        if attempt.ready:
            self._take_rounds(test, attempt, attempt.ready)
        self._seconds_spent[test] += time.monotonic() - started

        if attempt.crash:
            failure = Failure(attempt.crash.kind, attempt.crash.cause)
            self._suite.fail(test, failure, earlier_visits)
            return False
        assert attempt.ended
        self._suite.warnings |= dict.fromkeys(attempt.ended.warnings)
        # A test may ask for the `benchmark` fixture only as it runs, or never. Such an
        # "unconfirmed" test proves to be a benchmark by getting ready to be timed.
        is_benchmark = attempt.ready or test not in self._worker.collected.unconfirmed
        if is_benchmark:
            self._note_outcome(test, attempt.ended, earlier_visits)
        return True

    def _note_outcome(self, test: str, ended: TestEnded, earlier_visits: int) -> None:
        if ended.outcome == "failed":
            self._suite.fail(test, Failure("raised", ended.cause), earlier_visits)
        elif ended.outcome == "skipped":
            self._suite.header.skipped[test] = ended.cause
        elif ended.outcome == "untimed":
            self._suite.header.untimed[test] = ended.cause

    def _take_rounds(self, test: str, attempt: Attempt, ready: Ready) -> None:
        """Time and keep one visit's rounds, and then let the paused test finish."""
        visited = self._visited.setdefault(test, _Visited(ready))
        visited.visits += 1
        # Keep the most iterations yet: a cold, slow first call calibrates too few.
        iterations = max(ready.iterations, visited.ready.iterations)
        visited.ready = replace(ready, iterations=iterations)
        rounds = _rounds_a_turn(visited.ready, earlier_rounds=visited.rounds)

        request = TakeTurn(rounds, iterations, core=None, sample=ROUNDS_KEPT)
        visited.rounds += self._take_turns(attempt, request, ready.has_fixed_rounds)
        if visited.visits == 1:
            visited.first_visit_rounds = len(visited.rounds)

    def _take_turns(
        self, attempt: Attempt, request: TakeTurn, has_fixed_rounds: bool
    ) -> list[float]:
        """The rounds of one turn, or of as many as it takes to use up fixed rounds.

        In a turn, the worker times the rounds that are requested, and pauses again.
        """
        rounds: list[float] = []
        while attempt.is_waiting:
            self._worker.send(request)
            if turn := attempt.hear():
                rounds += turn.sample
                ran_out_of_rounds = turn.rounds < request.rounds
                if ran_out_of_rounds or not has_fixed_rounds:
                    self._worker.send(FinishTest())
                    attempt.hear()
        return rounds

    def _time_fixed_loop_if_due(self) -> None:
        if time.monotonic() > self._fixed_loop_due_at:
            self._worker.send(TimeFixedLoop())
            reply = self._worker.receive()
            assert isinstance(reply, FixedLoop)
            self._conditions.fixed_loop.extend(reply.rounds)
            self._fixed_loop_due_at = time.monotonic() + SECONDS_BETWEEN_FIXED_LOOPS


def _rounds_a_turn(ready: Ready, earlier_rounds: list[float]) -> int:
    """Enough rounds to fill a visit, and no fewer than the test's own `min_rounds`.

    A test with fixed rounds takes them in turns so short that every round is kept.
    """
    if ready.has_fixed_rounds:
        return ROUNDS_KEPT
    calibrated_seconds = ready.planned_seconds / ready.planned_calls
    seconds_a_call = min(earlier_rounds, default=0) or calibrated_seconds
    seconds_a_round = seconds_a_call * ready.iterations
    rounds_that_fit = math.ceil(VISIT_SECONDS / seconds_a_round)
    return max(rounds_that_fit, least_rounds([ready]))


def _shuffled_by_file(tests: list[str]) -> list[str]:
    """Shuffle, but keep a file's tests together, so its fixtures are set up once."""
    by_file = defaultdict(list)
    for test in tests:
        by_file[test.partition("::")[0]].append(test)
    return [test for file in shuffled(by_file) for test in shuffled(by_file[file])]
