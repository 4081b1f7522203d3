"""A timing session inside pytest. Each test sets up one row; then all the rows are visited.

A row can still fail while it is timed, so the tests' outcomes are held back until the end.

PYTEST_DONT_REWRITE, as a conftest.py imports this module before pytest loads it as a plugin.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from monte.display.progress import progress
from monte.display.text import printable
from monte.schema import Document, Header
from monte.system import fresh, stops
from monte.system.faults import Fault
from monte.timing import flags, machine
from monte.timing.runner import Process
from monte.timing.session import Session
from monte.timing.visits import Benchmark, Entry


class Suite:
    """The plugin that a workload's conftest.py registers."""

    seconds_a_row = 0.0  # for each visit in a sweep, over the whole run
    allowed_a_row = 0.0  # the same, set-up included; what is left of it goes to more sweeps

    def __init__(self, config: pytest.Config, header: Header) -> None:
        if not hasattr(config, "_benchmarksession"):
            raise pytest.UsageError("the suite needs the pytest-benchmark plugin")
        self.config, self.stock = config, config._benchmarksession
        flags.check(self.stock)
        # Tests ask for the fixture so that --benchmark-only and --benchmark-skip know them.
        config.addinivalue_line("filterwarnings", "ignore:Benchmark fixture was not used")
        plugins = config.invocation_params.plugins or ()
        self.process = next((x for x in plugins if isinstance(x, Process)), Process())
        if not fresh.is_worker():
            config.add_cleanup(stops.take_as_ctrl_c())
        option = config.getoption
        seed = secrets.randbits(48) if option("seed") is None else option("seed") + self.process.run
        header = replace(header, label=option("label"), quick=option("quick"))
        header.failures.update(self.process.failures)
        self.session = Session(header, seed, self.stock.options, self.stock.benchmarks)
        self.rows: dict[pytest.Item, Benchmark] = {}
        self.outcomes: dict[pytest.Item, list[pytest.TestReport]] = {}
        self.stock.save_data = True  # analysis needs the rounds, so --benchmark-autosave keeps them
        self.stock.quiet |= not (option("stock_tables") or flags.ask_for_tables(self.stock))

    def add(self, item: pytest.Item, group: str, entries: list[Entry], **how: Any) -> None:
        # The same name from a checkout, an installed wheel and any working folder.
        fullname = f"benchmarks/{item.path.name}::{item.name}"
        params = getattr(getattr(item, "callspec", None), "params", None)
        row = Benchmark(fullname, group, entries, params=params, **how)
        if self.stock.disabled:
            self.session.try_once(row)
        else:
            self.rows[item] = row
            self.session.rows.append(row)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        """A fault is the contender's, so its test fails without our traceback."""
        try:
            yield
        except Fault as fault:
            raise pytest.fail.Exception(self._failure_of(fault.who), pytrace=False) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if self.stock.disabled or self.config.option.collectonly or session.testsfailed:
            return None
        items = session.items
        with self._stage(f"Checking {len(items)} benchmarks", 0, 0.1) as tell:
            # The last item is given a successor, so that session fixtures outlive the visits.
            for item, following in zip(items, items[1:] + items[:1], strict=True):
                tell(len(self.outcomes) / len(items))
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
                failed = sum(any(x.failed for x in each) for each in self.outcomes.values())
                if 0 < (self.config.getoption("maxfail") or 0) <= failed:
                    self.session.rows.clear()  # -x: stop here, and time nothing
                    break
        sweep = sum(row.weight for row in self.rows.values() if row.visits is None)
        seconds = self.seconds_a_row * sweep * float(self.stock.options["max_time"])
        end = self.process.began + (self.process.run + 1) * self.allowed_a_row * sweep
        with self._stage("Timing them, over and over in turn", 0.1, 1) as tell:
            self.session.run(seconds, tell, spare=end - time.monotonic())
        flags.rescale_saved_runs(self.stock)
        for item, reports in self.outcomes.items():
            self._log(item, reports)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item) -> bool | None:
        """Other plugins wrap this, with their time-outs and warning filters."""
        if self.stock.disabled:
            return None
        self.outcomes[item] = runtestprotocol(item, log=False, nextitem=nextitem)
        return True

    @contextmanager
    def _stage(self, title: str, start: float, end: float) -> Iterator[fresh.Progress]:
        if fresh.is_worker():
            yield lambda share: fresh.pulse("", start + share * (end - start))
        else:
            with progress(title, 1, in_logs=self.config.get_verbosity() >= 0) as tell:
                yield tell

    def _failure_of(self, name: str) -> str:
        return printable(self.session.header.saved()["failed"][name])

    def _log(self, item: pytest.Item, reports: list[pytest.TestReport]) -> None:
        culprit = item in self.rows and self.session.culprit_in(self.rows[item])
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        for report in reports:
            if culprit and report.when == "call":
                report.outcome, report.longrepr = "failed", self._failure_of(culprit)
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        """The jump that closes a loop may have no line number, and pytest fails to show it."""
        excinfo.traceback = excinfo.traceback.filter(lambda x: bool(x._rawentry.tb_lineno))

    def pytest_sessionfinish(self) -> None:
        self.process.document = self.session.document()

    @pytest.hookimpl(optionalhook=True)
    def pytest_benchmark_update_json(self, output_json: Document) -> None:
        output_json["monte"] = self.session.document()["monte"]
        for row in output_json["benchmarks"]:
            for call in row.get("cprofile", ()):
                call["function_name"] = machine.scrub(call["function_name"])


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("monte", "three-deck-monte").addoption
    option("--quick", action="store_true", help="fewer rounds, and no long benchmarks")
    option("--label", default="", help="a name for this report in comparisons")
    option("--seed", type=int, help="repeat the seeds of an earlier run's verification")
    option("--shuffle", action="store_true", help="has no effect: visits are always shuffled")
    option("--stock-tables", action="store_true", help="show pytest-benchmark's own tables too")


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_generate_machine_info() -> Document:
    return machine.anonymous_info()


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_generate_commit_info() -> Document:
    return machine.commit()
