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

from monte import fresh
from monte.checking import sample_tests as tests
from monte.checking.sampling import SIZES, Function, Sample, read_result, seeds
from monte.faults import Fault
from monte.racing.contenders import Contender
from monte.schema import RowInfo, Verification, Workload
from monte.simulation import derive_seed
from monte.timing import machine
from monte.timing.probe import in_fresh_process
from monte.timing.runner import Document, in_processes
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
        timed, before = tests.mean_of(Sample({self.size: means})), self.runner.mean
        p_value = tests.compare_means(timed, before, WRONGLY_REFUSED)[0]
        if p_value <= WRONGLY_REFUSED:
            raise Fault(
                f"its mean was {timed.value:.6g} in timed calls of {self.size:,} trials, but "
                f"{before.value:.6g} in the check"
            )
        alike = tests.regrouped(checked, self.size, self.size)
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
    race: Race, runs: int, failed: dict[str, str], progress: fresh.Progress
) -> Iterator[Document]:
    """Yield each process's report. Functions that cannot travel join it from this process."""
    staying = [runner for runner in race.runners if not runner.contender.load]
    travelling = [
        replace(runner, contender=replace(runner.contender, here=None))
        for runner in race.runners
        if runner.contender.load
    ]
    measure = partial(_measure, replace(race, runners=travelling))
    reports = in_processes(measure, runs, race.workload.noun, failed, progress)
    for run, report in enumerate(reports):
        if staying:
            local = _measure(replace(race, runners=staying), run, report["monte"]["failed"])
            report["benchmarks"] += local["benchmarks"]
            report["monte"]["failed"] |= local["monte"]["failed"]
        for row in report["benchmarks"]:
            if row["group"] == "throughput":
                race.batches[row["extra_info"]["backend"]] = row["extra_info"]["games"]
        yield report


def untimed_report(workload: Workload, seed: int, label: str, failed: dict[str, str]) -> Document:
    return Session(workload, seed, failed).report(label, False, machine.identity())


def _measure(race: Race, run: int, failed: dict[str, str]) -> Document:
    session = Session(race.workload, race.seed + run, dict(failed))
    with tempfile.TemporaryDirectory() as folder:
        for index, runner in enumerate(race.runners):
            with suppress(Fault), session.watching(runner.contender.name):
                session.rows.append(_throughput(race, runner, session.seed))
                if runner.contender.load and run % 5 < (2 if race.quick else 3):
                    session.rows.append(_startup(race, runner, Path(folder, str(index))))
        seconds = (0.3 if race.quick else 1.0) * len(race.runners)
        session.run(seconds, partial(fresh.pulse, ""))
    return session.report(race.label, race.quick, machine.identity())


def _throughput(race: Race, runner: Runner, seed: int) -> Benchmark:
    contender = runner.contender
    function = contender.load() if contender.load else contender.here
    assert function
    seed = derive_seed(seed, contender.name) >> 16
    supply = seeds(seed)
    function(SIZES[0], next(supply))  # any compiling is no part of its speed
    size = race.batches.get(contender.name) or suitable_batch(function, supply)
    judge = SampleJudge(runner, size, race.expected, seed)
    entry = Entry(lambda: function(size, next(supply)), judge)
    info = RowInfo(contender.name, "" if contender.load else IN_THIS_PROCESS, size)
    return _row(race, "throughput", info, entry)


def _startup(race: Race, runner: Runner, saved: Path) -> Benchmark:
    saved.write_bytes(pickle.dumps(runner.contender.load_alone))
    extras: dict[str, float] = {}

    def first_result() -> None:
        arguments = saved, SIZES[0], derive_seed(race.seed, "first") >> 32, *sys.path
        (extras["first_call"], result), extras["peak_memory"] = in_fresh_process(
            _FIRST_CALL, *arguments
        )
        read_result(np.array(result, float), SIZES[0])

    row = _row(race, "startup", RowInfo(runner.contender.name), Entry(first_result))
    return replace(row, visits=1, rounds=1, extras=extras)


def _row(race: Race, group: str, info: RowInfo, entry: Entry) -> Benchmark:
    """The fingerprint leaves out the code, since a change in that is what the gate is for."""
    work = json.dumps([race.workload.title, group]).encode()
    info = replace(info, method=group, fingerprint=hashlib.sha256(work).hexdigest()[:16])
    name = f"{group}[{info.backend}]"
    return Benchmark(name, f"race::{name}", group, info, entry, params={"function": info.backend})


def suitable_batch(
    function: Function, supply: Iterator[int], clock: Callable[[], float] = time.perf_counter
) -> int:
    """The smallest that takes a millisecond, and in which the cost of a call hardly counts."""

    def cost(size: int) -> float:
        times: list[float] = []
        while len(times) < 5 and sum(times) < LONG_CALL:
            started = clock()
            function(size, next(supply))
            times.append(clock() - started)
        return min(times)

    smallest = cost(BATCHES[0])
    if smallest > LONGEST_CALL / 5:
        return BATCHES[0]
    for size in BATCHES[1:]:
        took = cost(size)
        overhead = (smallest - took * BATCHES[0] / size) / max(took, 1e-9)
        if took > LONGEST_CALL or (
            took > SHORTEST_CALL and overhead < (0.1 if took > LONG_CALL else 0.02)
        ):
            break
    return size
