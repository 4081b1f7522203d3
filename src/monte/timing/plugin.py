"""A timing session inside pytest. Each test sets up one row; then all are visited.

A row can still fail while it is timed, so the tests' outcomes are held back until the
end.

PYTEST_DONT_REWRITE, as a conftest.py imports this before pytest loads it as a plugin.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import pytest

from monte.compat import benchmark_internals, pytest_internals
from monte.display.progress import progress
from monte.display.text import printable
from monte.schema import Document, Header
from monte.system import fresh, heartbeat, signals
from monte.system.errors import ContenderError
from monte.system.privacy import public_document, public_sentence
from monte.timing import flags, machine
from monte.timing.runs import Run
from monte.timing.session import Session
from monte.timing.visits import Benchmark

CHECKING_SHARE = 0.1  # of the progress that a worker reports


class Suite:
    """The plugin that a workload's conftest.py registers."""

    # Both are for each visit in a sweep, over the whole run.
    seconds_a_row = 0.0  # of timing
    allowed_a_row = 0.0  # set-up included; what is left of it goes to more sweeps

    def __init__(self, config: pytest.Config, header: Header) -> None:
        benchmark_session = benchmark_internals.session_of(config)
        if benchmark_session is None:
            raise pytest.UsageError("the suite needs the pytest-benchmark plugin")
        flags.check(benchmark_session)
        self.config = config
        self.benchmark_session = benchmark_session
        self.run = _run_of(config)
        self.session = self._new_session(header)
        self.rows: dict[pytest.Item, Benchmark] = {}
        self.outcomes: dict[pytest.Item, list[pytest.TestReport]] = {}

        # Tests ask for the fixture only so that --benchmark-only and -skip know them.
        config.addinivalue_line(
            "filterwarnings", "ignore:Benchmark fixture was not used"
        )
        if not fresh.is_worker():
            config.add_cleanup(signals.treat_as_ctrl_c())
        benchmark_session.save_data = True  # analysis needs the rounds
        wants_tables = flags.ask_for_tables(benchmark_session)
        if not wants_tables and not config.getoption("stock_tables"):
            benchmark_session.quiet = True

    def _new_session(self, header: Header) -> Session:
        option = self.config.getoption
        header = replace(header, label=option("label"), quick=option("quick"))
        header.failures.update(self.run.failures)
        seed = secrets.randbits(48)
        if option("seed") is not None:
            seed = option("seed") + self.run.index
        records = self.benchmark_session.benchmarks
        return Session(
            header,
            seed,
            options=self.benchmark_session.options,
            records=records,
        )

    def add(self, item: pytest.Item, row: Benchmark) -> None:
        if self.benchmark_session.disabled:
            self.session.try_once(row)
        else:
            self.rows[item] = row
            self.session.rows.append(row)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        """A contender's fault fails its test without our traceback."""
        try:
            yield
        except ContenderError as error:
            message = self._failure_of(error.who)
            raise pytest.fail.Exception(message, pytrace=False) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        only_collects = self.config.option.collectonly
        if self.benchmark_session.disabled or only_collects or session.testsfailed:
            return None
        self._set_up_rows(session.items)
        self._time_rows()
        flags.rescale_saved_runs(self.benchmark_session)
        for item, reports in self.outcomes.items():
            self._log(item, reports)
        return True

    def _set_up_rows(self, items: list[pytest.Item]) -> None:
        title = f"Checking {len(items)} benchmarks"
        with self._stage(title, 0, CHECKING_SHARE) as report:
            for index, item in enumerate(items):
                report(index / len(items))
                # Even the last has a successor, so session fixtures outlive the visits.
                successor = items[(index + 1) % len(items)]
                item.ihook.pytest_runtest_protocol(item=item, nextitem=successor)
                if self._has_failed_enough():
                    self.session.rows.clear()
                    break

    def _has_failed_enough(self) -> bool:
        """As -x and --maxfail ask."""
        most = self.config.getoption("maxfail")
        failed = []
        for item, reports in self.outcomes.items():
            if any(report.failed for report in reports):
                failed.append(item)
        return bool(most) and len(failed) >= most

    def _time_rows(self) -> None:
        visits_a_sweep = sum(row.visits.in_a_sweep for row in self.rows.values())
        max_time = float(self.benchmark_session.options["max_time"])
        seconds = self.seconds_a_row * visits_a_sweep * max_time
        allowed_a_run = self.allowed_a_row * visits_a_sweep
        runs_so_far = self.run.index - self.run.first_index + 1
        deadline = self.run.first_began + runs_so_far * allowed_a_run
        title = "Timing them, over and over in turn"
        with self._stage(title, CHECKING_SHARE, 1) as report:
            self.session.run(seconds, report, spare=deadline - time.monotonic())

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(
        self,
        item: pytest.Item,
        nextitem: pytest.Item,
    ) -> bool | None:
        """Other plugins wrap this, with their timeouts and warning filters."""
        if self.benchmark_session.disabled:
            return None
        self.outcomes[item] = pytest_internals.run_without_logging(item, nextitem)
        return True

    @contextmanager
    def _stage(self, title: str, start: float, end: float) -> Iterator[fresh.Progress]:
        if fresh.is_worker():
            yield lambda share: heartbeat.beat("", start + share * (end - start))
        else:
            with progress(title, 1, in_logs=self.config.get_verbosity() >= 0) as report:
                yield report

    def _failure_of(self, contender: str) -> str:
        return printable(self.session.header.failures_in_words()[contender])

    def _log(self, item: pytest.Item, reports: list[pytest.TestReport]) -> None:
        culprit = ""
        if item in self.rows:
            culprit = self.session.culprit_in(self.rows[item])
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        for report in reports:
            if culprit and report.when == "call":
                report.outcome = "failed"
                report.longrepr = self._failure_of(culprit)
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)

    def pytest_keyboard_interrupt(
        self,
        excinfo: pytest.ExceptionInfo[BaseException],
    ) -> None:
        pytest_internals.drop_frames_without_a_line(excinfo)

    def pytest_sessionfinish(self) -> None:
        self.run.document = self.session.document()

    @pytest.hookimpl(optionalhook=True)
    def pytest_benchmark_update_json(self, output_json: Document) -> None:
        header = self.session.document()["monte"]
        output_json |= public_document(output_json | {"monte": header})
        for row in output_json["benchmarks"]:
            for call in row.get("cprofile", ()):
                call["function_name"] = public_sentence(call["function_name"])


def _run_of(config: pytest.Config) -> Run:
    """`monte bench` hands its Run to pytest as a plugin."""
    for plugin in config.invocation_params.plugins or ():
        if isinstance(plugin, Run):
            return plugin
    return Run()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("monte", "three-deck-monte").addoption
    add("--quick", action="store_true", help="fewer rounds, and no long benchmarks")
    add("--label", default="", help="a name for this report in comparisons")
    add("--seed", type=int, help="repeat the seeds of an earlier run's verification")
    add(
        "--shuffle",
        action="store_true",
        help="has no effect: the order is always shuffled",
    )
    add(
        "--stock-tables",
        action="store_true",
        help="show pytest-benchmark's own tables too",
    )


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_generate_machine_info() -> Document:
    return machine.anonymous_info()


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_generate_commit_info() -> Document:
    return machine.commit()
