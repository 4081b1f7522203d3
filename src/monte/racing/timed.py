"""The race: the functions that passed the check, as rows for the suite's own engine."""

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
from monte.racing.judging import Finding
from monte.racing.sampling import SIZES, Sample, seeds
from monte.reports.read.parse import parse
from monte.schema import Document, Header, Side, Verification
from monte.simulation import derive_seed
from monte.stats import samples as tests
from monte.system import fresh
from monte.system.faults import Fault
from monte.system.watch import cores_used
from monte.timing.batches import costs
from monte.timing.probe import in_fresh_process
from monte.timing.runner import Process, in_processes
from monte.timing.session import WRONGLY_REFUSED, Session
from monte.timing.visits import Benchmark, Entry

BATCHES = [4, 20, 40, *(digit * 10**power for power in range(2, 7) for digit in (1, 2, 4))]
SHORTEST_CALL, LONG_CALL, LONGEST_CALL = 0.001, 0.1, 3  # seconds

_FIRST_CALL = """
import pickle, sys, time
saved, sys.path[:] = sys.argv[1], sys.argv[2:]
with open(saved, "rb") as file:
    load, call, n = pickle.load(file)
function = call.of(load(), seed_globals=False)
started = time.perf_counter()
function(n, 1)
result = time.perf_counter() - started
"""


@dataclass(frozen=True)
class Race:
    header: Header
    runners: list[tuple[Finding, Contender]]
    work: list[str]  # what tells it from another race
    expected: float | None
    seed: int
    sides: dict[str, Side] = field(default_factory=dict)  # as the first process found them


@dataclass
class SampleJudge:
    """Tests the timed calls against the function's own from the check."""

    finding: Finding
    checked: Sample
    size: int
    known: Verification
    means: list[list[float]] = field(default_factory=list)

    def take(self, result: Any) -> None:
        found = self.checked.read(result, self.size)
        self.means.append([found[name].mean() for name in self.checked.outputs])

    def verdict(self) -> Verification:
        worst, columns, outputs = 1.0, np.transpose(self.means), [*self.checked.outputs.values()]
        for means, output in zip(columns, outputs, strict=True):
            n = self.size if self.size in output.means else max(output.means)
            scale = self.finding.mean.scale if self.finding.mean else 0.0
            timed, before = tests.mean_of({self.size: means}), tests.mean_of({n: output.means[n]})
            p_value = tests.compare_means(timed, replace(before, scale=scale), 1)[0]
            if (worst := min(worst, p_value)) <= WRONGLY_REFUSED:
                raise Fault(f"its mean was {timed} with n={self.size:,}, but {before} in the check")
        alike = tests.regrouped(outputs[0].means, self.size, self.size)
        ratio, p_value = tests.compare_spread(columns[0], alike, scale)
        if ratio > 1 and p_value <= WRONGLY_REFUSED and not self.finding.dependent:
            spread = f"{ratio:.2g} times the variance that n={self.size:,} allows"
            raise Fault(f"its mean had {spread}, as if trials were copied or skipped")
        games, mean = self.size * len(self.means), float(columns[0].mean())
        return replace(self.known, games_after=games, p_value=worst, observed=mean)


def run_race(race: Race, runs: int, progress: fresh.Progress) -> Iterator[Document]:
    """Yield each process's report. Functions that cannot travel join it from this process."""
    staying = [(finding, x) for finding, x in race.runners if not x.load]
    travelling = [(finding, replace(x, here=None)) for finding, x in race.runners if x.load]
    measure = partial(_measure, replace(race, runners=travelling))
    reports = in_processes(measure, Process(0, runs, race.header.failures), progress)
    for run, report in enumerate(reports):
        if staying:
            local = _measure(replace(race, runners=staying), Process(run))
            report["benchmarks"] += local["benchmarks"]
            report["monte"]["failures"] |= local["monte"]["failures"]
        race.sides.update({x.backend: x.info for x in parse(report).of_kind("throughput")})
        yield report


def _measure(race: Race, process: Process) -> Document:
    session = Session(replace(race.header, failures=process.failures), race.seed + process.run)
    for finding, contender in race.runners:
        with suppress(Fault), session.watching(contender.name):
            seed = derive_seed(session.seed, contender.name) >> 16
            session.rows.append(_throughput(race, finding, contender, seed))
            if contender.load and process.is_among(2 if race.header.quick else 3):
                session.rows.append(_startup(race, finding, contender))
    session.run((0.3 if race.header.quick else 1.0) * len(race.runners), partial(fresh.pulse, ""))
    return session.document()


def _throughput(race: Race, finding: Finding, contender: Contender, seed: int) -> Benchmark:
    assert finding.sample
    function, supply = contender.call.of(contender.function()), seeds(seed)

    def call(n: int) -> object:
        return function(n, next(supply))

    call(SIZES[0])  # any compiling is no part of its speed
    first = race.sides.get(contender.name)
    size = first.games if first else _fixed_size(finding.sample) or suitable_batch(call)
    cores = first.cores if first else cores_used(partial(call, size))
    side = Side(contender.name, "" if contender.load else "in this process", size, cores)
    known = Verification(None if finding.coarse else True, finding.trials, seeds=[seed])
    known = replace(known, expected=race.expected, smallest_bias=finding.smallest_bias)
    judge = SampleJudge(finding, finding.sample, size, known)
    return _row(race, "throughput", Entry(side, partial(call, size), judge))


def _fixed_size(sample: Sample) -> int | None:
    """A result that drifts with n, as a chain's does, can be tested only at an n of the check."""
    for output in sample.outputs.values():
        *others, largest = (tests.mean_of({n: means}) for n, means in output.means.items())
        if not others or any(tests.compare_means(x, largest, 1)[0] < 0.001 for x in others):
            return max(output.means)
    return None


def _startup(race: Race, finding: Finding, contender: Contender) -> Benchmark:
    saved = Path(tempfile.mkdtemp(), "call")  # inside the folder that `fresh` removes
    saved.write_bytes(pickle.dumps((contender.load_alone, contender.call, SIZES[0])))

    def first_result() -> None:
        found = in_fresh_process(_FIRST_CALL, saved, *sys.path)
        row.info["first_call"], row.info["peak_memory"] = found

    row = _row(race, "startup", Entry(Side(contender.name), first_result))
    row.info["verification"] = Verification(None if finding.coarse else True)
    return replace(row, visits=1, rounds=1)


def _row(race: Race, group: str, entry: Entry) -> Benchmark:
    work, name = json.dumps([race.work[0], group, *race.work[1:]]).encode(), entry.side.backend
    info = {"method": group, "fingerprint": hashlib.sha256(work).hexdigest()[:16]}
    return Benchmark(f"race::{group}[{name}]", group, [entry], info, {"function": name})


def suitable_batch(
    call: Callable[[int], object], clock: Callable[[], float] = time.perf_counter
) -> int:
    """The smallest that takes a millisecond, and in which the cost of a call hardly counts."""
    timed = costs(call, BATCHES, LONG_CALL, clock)
    size, smallest = next(timed)
    for size, took in timed if smallest <= LONGEST_CALL / 5 else ():
        overhead = (smallest - took * BATCHES[0] / size) / max(took, 1e-9)
        hidden = overhead < (0.1 if took > LONG_CALL else 0.02)
        if took > LONGEST_CALL or (took > SHORTEST_CALL and hidden):
            break
    return size
