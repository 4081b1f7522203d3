"""The race: the functions that agreed, as rows for the suite's own engine."""

import hashlib
import json
import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from monte.racing.contenders import Contender
from monte.racing.sampling import SIZES, Function, Sample, read_result, seeds
from monte.schema import Document, Failure, Header, Side, Verification, Workload
from monte.simulation import derive_seed
from monte.stats import samples as tests
from monte.system import fresh
from monte.system.faults import Fault
from monte.timing.batches import costs
from monte.timing.probe import in_fresh_process
from monte.timing.runner import Process, in_processes
from monte.timing.session import WRONGLY_REFUSED, Benchmark, Entry, Session

BATCHES = [4, 20, 40, *(digit * 10**power for power in range(2, 7) for digit in (1, 2, 4))]
SHORTEST_CALL, LONG_CALL, LONGEST_CALL = 0.001, 0.1, 3  # seconds
IN_THIS_PROCESS = "in this process"

_FIRST_CALL = """
import pickle, sys, time
load, n, seed, sys.path[:] = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:]
with open(load, "rb") as file:
    function = pickle.load(file)()
started = time.perf_counter()
outcomes = function(n, seed)
took = time.perf_counter() - started
try:
    result = took, [repr(float(x)) for x in outcomes]
except TypeError:
    result = took, repr(float(outcomes))
"""


@dataclass(frozen=True)
class Runner:
    """A function that passed the check, and what it showed there."""

    contender: Contender
    checked: Sample
    mean: tests.Mean
    smallest_bias: float | None


@dataclass(frozen=True)
class Race:
    workload: Workload
    runners: list[Runner]
    expected: float | None
    seed: int
    label: str
    quick: bool
    batches: dict[str, int] = field(default_factory=dict)  # chosen by the first process


@dataclass
class SampleJudge:
    """Tests the timed calls against the function's own sample from the check."""

    runner: Runner
    size: int
    expected: float | None
    seed: int
    means: list[float] = field(default_factory=list)

    def take(self, result: Any) -> None:
        self.means.append(read_result(result, self.size)[0])

    def verdict(self) -> Verification:
        means, checked = np.array(self.means), self.runner.checked
        timed, before = tests.mean_of({self.size: means}), self.runner.mean
        p_value = tests.compare_means(timed, before, WRONGLY_REFUSED)[0]
        if p_value <= WRONGLY_REFUSED:
            raise Fault(
                f"its mean was {timed.value:.6g} in timed calls of {self.size:,} trials, but "
                f"{before.value:.6g} in the check"
            )
        alike = tests.regrouped(checked.means, self.size, self.size)
        ratio, spread = tests.compare_spread(means, alike, before.scale)
        if ratio > 1 and spread <= WRONGLY_REFUSED:
            raise Fault(
                f"in timed calls of {self.size:,} trials, its mean had {ratio:.2g} times the "
                "variance that so many allow, as if trials were copied or skipped"
            )
        return Verification(
            games_before=checked.trials,
            games_after=self.size * len(means),
            p_value=p_value,
            seeds=[self.seed],
            expected=self.expected,
            observed=timed.value,
            smallest_bias=self.runner.smallest_bias,
        )


def run_race(
    race: Race, runs: int, failed: dict[str, Failure], progress: fresh.Progress
) -> Iterator[Document]:
    """Yield each process's report. Functions that cannot travel join it from this process."""
    staying = [runner for runner in race.runners if not runner.contender.load]
    travelling = [
        replace(runner, contender=replace(runner.contender, here=None))
        for runner in race.runners
        if runner.contender.load
    ]
    measure = partial(_measure, replace(race, runners=travelling))
    reports = in_processes(measure, Process(0, runs, failed), progress)
    for run, report in enumerate(reports):
        if staying:
            local = _measure(replace(race, runners=staying), Process(run))
            report["benchmarks"] += local["benchmarks"]
            report["monte"]["failures"] |= local["monte"]["failures"]
        for row in report["benchmarks"]:
            if row["group"] == "throughput":
                race.batches[row["extra_info"]["backend"]] = row["extra_info"]["games"]
        yield report


def _measure(race: Race, process: Process) -> Document:
    header = Header(label=race.label, quick=race.quick, workload=race.workload)
    session = Session(replace(header, failures=process.failures), race.seed + process.run)
    with tempfile.TemporaryDirectory() as folder:
        for index, runner in enumerate(race.runners):
            with suppress(Fault), session.watching(runner.contender.name):
                session.rows.append(_throughput(race, runner, session.seed))
                if runner.contender.load and process.is_among(2 if race.quick else 3):
                    session.rows.append(_startup(race, runner, Path(folder, str(index))))
        seconds = (0.3 if race.quick else 1.0) * len(race.runners)
        session.run(seconds, partial(fresh.pulse, ""))
    return session.document()


def _throughput(race: Race, runner: Runner, seed: int) -> Benchmark:
    contender = runner.contender
    function = contender.load() if contender.load else contender.here
    assert function
    seed = derive_seed(seed, contender.name) >> 16
    supply = seeds(seed)
    function(SIZES[0], next(supply))  # any compiling is no part of its speed
    size = race.batches.get(contender.name) or suitable_batch(function, supply)
    judge = SampleJudge(runner, size, race.expected, seed)
    side = Side(contender.name, "" if contender.load else IN_THIS_PROCESS, size)
    return _row(race, "throughput", Entry(side, lambda: function(size, next(supply)), judge))


def _startup(race: Race, runner: Runner, saved: Path) -> Benchmark:
    saved.write_bytes(pickle.dumps(runner.contender.load_alone))

    def first_result() -> None:
        arguments = saved, SIZES[0], derive_seed(race.seed, "first") >> 32, *sys.path
        (row.info["first_call"], result), row.info["peak_memory"] = in_fresh_process(
            _FIRST_CALL, *arguments
        )
        read_result(np.array(result, float), SIZES[0])

    row = _row(race, "startup", Entry(Side(runner.contender.name), first_result))
    return replace(row, visits=1, rounds=1)


def _row(race: Race, group: str, entry: Entry) -> Benchmark:
    """The fingerprint leaves out the code, since a change in that is what the gate is for."""
    work, name = json.dumps([race.workload.title, group]).encode(), entry.side.backend
    info = {"method": group, "fingerprint": hashlib.sha256(work).hexdigest()[:16]}
    return Benchmark(f"race::{group}[{name}]", group, [entry], info, {"function": name})


def suitable_batch(
    function: Function, supply: Iterator[int], clock: Callable[[], float] = time.perf_counter
) -> int:
    """The smallest that takes a millisecond, and in which the cost of a call hardly counts."""
    timed = costs(lambda size: function(size, next(supply)), BATCHES, LONG_CALL, clock)
    size, smallest = next(timed)
    if smallest > LONGEST_CALL / 5:
        return size
    for size, took in timed:
        overhead = (smallest - took * BATCHES[0] / size) / max(took, 1e-9)
        if took > LONGEST_CALL or (
            took > SHORTEST_CALL and overhead < (0.1 if took > LONG_CALL else 0.02)
        ):
            break
    return size
