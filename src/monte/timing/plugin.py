"""A timing session inside pytest. Each test sets up one row; then all the rows are visited.

A row can still fail while it is timed, so the tests' outcomes are held back until the end.

PYTEST_DONT_REWRITE, as a conftest.py imports this module before pytest loads it as a plugin.
"""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from monte import fresh, stops
from monte.display.progress import progress
from monte.faults import Fault
from monte.schema import Machine, RowInfo, Workload
from monte.timing import flags, machine
from monte.timing.session import Benchmark, Entry, Session


@dataclass(eq=False)  # older pytests keep their plugins in a set
class Process:
    """A plugin that tells the suite its place among several processes, and takes its report."""

    run: int = 0
    runs: int = 1
    failed: dict[str, str] = field(default_factory=dict)
    shared: Path | None = None  # a folder that all the processes of one report have
    began: float = 0.0  # when the first of them did, by time.monotonic()
    report: dict[str, Any] | None = None

    @property
    def supervised(self) -> bool:
        return self.shared is not None


@dataclass(eq=False)
class Suite:
    """The plugin that a workload's conftest.py registers."""

    config: pytest.Config
    workload: Workload
    seconds_a_row: float  # for each visit in a sweep, over the whole run
    facts: Callable[[], Machine]
    allowed_a_row: float = 0.0  # the same, set-up included; what is left of it goes to more sweeps
    rows: dict[pytest.Item, Benchmark] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.stock = flags.stock_session(self.config)
        flags.check(self.config)
        plugins = self.config.invocation_params.plugins or ()
        self.process = next((x for x in plugins if isinstance(x, Process)), Process())
        if not self.process.supervised:
            self.config.add_cleanup(stops.take_as_ctrl_c())
        seed = self.config.getoption("seed")
        seed = secrets.randbits(48) if seed is None else seed + self.process.run
        self.session = Session(self.workload, seed, self.process.failed, self.stock.options)
        self.session.records = self.stock.benchmarks
        self.stock.save_data = True  # analysis needs the rounds, so --benchmark-autosave keeps them
        tables = self.config.getoption("stock_tables") or flags.ask_for_tables(self.config)
        self.stock.quiet = self.stock.quiet or not tables

    def add(self, item: pytest.Item, group: str, info: RowInfo, entry: Entry, **how: Any) -> None:
        # The same name from a checkout, an installed wheel and any working folder.
        fullname = f"benchmarks/{item.path.name}::{item.name}"
        params = getattr(getattr(item, "callspec", None), "params", None)
        row = Benchmark(item.name, fullname, group, info, entry, params=params, **how)
        if self.stock.disabled:
            with failing_the_test():
                self.session.try_once(row)
        else:
            self.rows[item] = row
            self.session.rows.append(row)

    def report(self) -> dict[str, Any]:
        option = self.config.getoption
        return self.session.report(option("label"), option("quick"), self.facts())

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if self.stock.disabled or self.config.option.collectonly or session.testsfailed:
            return None
        items = session.items
        outcomes: dict[pytest.Item, list[pytest.TestReport]] = {}
        with self._stage(f"Checking {len(items)} benchmarks", 0, 0.1) as tell:
            # The last item is given a successor, so that session fixtures outlive the visits.
            for item, following in zip(items, items[1:] + items[:1], strict=True):
                tell(len(outcomes) / len(items))
                outcomes[item] = runtestprotocol(item, log=False, nextitem=following)
        sweep = sum(row.weight for row in self.rows.values() if row.visits is None)
        seconds = self.seconds_a_row * sweep * float(self.stock.options["max_time"])
        end = self.process.began + (self.process.run + 1) * self.allowed_a_row * sweep
        with self._stage("Timing them, over and over in turn", 0.1, 1) as tell:
            self.session.run(seconds, tell, spare=end - time.monotonic())
        flags.rescale_saved_runs(self.config)
        for item, reports in outcomes.items():
            self._log(item, reports)
        return True

    @contextmanager
    def _stage(self, title: str, start: float, end: float) -> Iterator[fresh.Progress]:
        if self.process.supervised:
            yield lambda share: fresh.pulse("", start + share * (end - start))
        else:
            with progress(title, 1, in_logs=self.config.get_verbosity() >= 0) as tell:
                yield tell

    def _log(self, item: pytest.Item, reports: list[pytest.TestReport]) -> None:
        fault = item in self.rows and self.session.fault_in(self.rows[item])
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        for report in reports:
            if fault and report.when == "call":
                report.outcome, report.longrepr = "failed", fault
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)

    def pytest_sessionfinish(self) -> None:
        if self.process.supervised:
            self.process.report = self.report()

    @pytest.hookimpl(optionalhook=True)
    def pytest_benchmark_update_json(self, output_json: dict[str, Any]) -> None:
        output_json["monte"] = self.report()["monte"]
        for row in output_json["benchmarks"]:
            for call in row.get("cprofile", ()):
                call["function_name"] = machine.scrub(call["function_name"])


@contextmanager
def failing_the_test() -> Iterator[None]:
    """A fault is the contender's, so its test fails without our traceback."""
    try:
        yield
    except Fault as fault:
        raise pytest.fail.Exception(str(fault), pytrace=False) from None


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("monte", "three-deck-monte").addoption
    option("--quick", action="store_true", help="fewer rounds, and no long benchmarks")
    option("--label", default="", help="a name for this report in comparisons")
    option("--seed", type=int, help="repeat the seeds of an earlier run's verification")
    option("--shuffle", action="store_true", help="has no effect: visits are always shuffled")
    option("--stock-tables", action="store_true", help="show pytest-benchmark's own tables too")


def pytest_configure(config: pytest.Config) -> None:
    # Tests ask for the fixture so that --benchmark-only and --benchmark-skip know them.
    config.addinivalue_line("filterwarnings", "ignore:Benchmark fixture was not used")


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_generate_machine_info() -> dict[str, Any]:
    return machine.anonymous_info()


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_generate_commit_info() -> dict[str, Any]:
    return machine.commit()
