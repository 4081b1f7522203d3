"""The race: the functions that passed the check, as rows for timing/ to visit."""

import hashlib
import json
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from monte.racing.batches import LONGEST_CALL
from monte.racing.checking import Entrant
from monte.racing.drawing import SIZES, seeds
from monte.racing.functions import UserFunction
from monte.racing.terms import Terms
from monte.racing.tracebacks import explained
from monte.racing.verifier import SampleVerifier
from monte.schema import Document, Header, RowInfo, Verification
from monte.simulation import derive_seed
from monte.system import fresh, heartbeat
from monte.system.errors import ContenderError
from monte.timing.probe import in_new_process
from monte.timing.runs import Run, in_workers
from monte.timing.session import Session
from monte.timing.visits import Benchmark, Measurement, Visits

SIZES_GROUP = "sizes"
STARTUP_GROUP = "startup"

SECONDS_A_ROW = 1.0  # in each run
SECONDS_A_QUICK_ROW = 0.3
SECONDS_A_SIZE = 0.1
LONGEST_IN_A_SWEEP = 0.02  # seconds; a longer call at some size gets a set few visits

_FIRST_CALL = """
import pickle, sys, time
saved, *sys.path[:] = sys.argv[1:]
with open(saved, "rb") as file:
    load, call, n = pickle.load(file)
function = load()
started = time.perf_counter()
call.bound(function, n, 1)()
result = time.perf_counter() - started
"""


@dataclass(frozen=True)
class Heat:
    """The functions that are timed with one set of parameters."""

    group: str
    entrants: list[Entrant]
    work: str
    settings: list[str]

    def fingerprint(self, method: str) -> str:
        text = json.dumps([self.work, method, *self.settings])
        return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Race:
    header: Header
    heats: list[Heat]
    terms: Terms

    @property
    def has_entrants(self) -> bool:
        return any(heat.entrants for heat in self.heats)

    def in_workers(self) -> "Race":
        """Only the functions that can be sent to one."""
        heats = []
        for heat in self.heats:
            entrants = []
            for entrant in heat.entrants:
                if entrant.function.load:
                    function = entrant.function.for_a_worker()
                    entrants.append(replace(entrant, function=function))
            heats.append(replace(heat, entrants=entrants))
        return replace(self, heats=heats)

    def in_this_process(self) -> "Race":
        heats = []
        for heat in self.heats:
            entrants = [each for each in heat.entrants if not each.function.load]
            heats.append(replace(heat, entrants=entrants))
        return replace(self, heats=heats)


def run(race: Race, progress: fresh.Progress) -> Iterator[Document]:
    """Yield each run's report."""
    measure = partial(_measure, race.in_workers())
    staying = race.in_this_process()
    documents = in_workers(measure, Run(total=race.terms.runs), progress)
    for index, document in enumerate(documents):
        if staying.has_entrants:
            local = _measure(staying, Run(index))
            document["benchmarks"] += local["benchmarks"]
            document["monte"]["failures"] |= local["monte"]["failures"]
        yield document


def fits(entrant: Entrant, n: int) -> bool:
    """Whether a call of that size is short enough to time."""
    assert entrant.batch
    return entrant.batch.cost.at(n) <= LONGEST_CALL


def _measure(race: Race, run: Run) -> Document:
    terms = race.terms
    session = Session(
        replace(race.header, failures=run.failures), terms.seed + run.index
    )
    for heat in race.heats:
        for entrant in heat.entrants:
            with suppress(ContenderError), session.watching(entrant.function.name):
                session.rows += _rows(terms, heat, entrant, session.seed, run)

    seconds = 0.0
    for row in session.rows:
        if row.group == SIZES_GROUP:
            seconds += SECONDS_A_SIZE
        elif row.group != STARTUP_GROUP:
            seconds += SECONDS_A_QUICK_ROW if terms.quick else SECONDS_A_ROW
    session.run(seconds, partial(heartbeat.beat, ""))
    return session.document()


def _rows(
    terms: Terms,
    heat: Heat,
    entrant: Entrant,
    run_seed: int,
    run: Run,
) -> list[Benchmark]:
    batch = entrant.batch
    assert batch
    name = entrant.function.name
    seed = derive_seed(run_seed, name) >> 16  # 48 bits survive any JSON
    caller = _Caller(entrant.function, seed)
    verification = Verification(
        passed=True if entrant.check.has_enough_evidence else None,
        games_before=entrant.check.trials,
        seeds=[seed],
        expected=terms.expected,
        smallest_bias=entrant.check.smallest_bias,
    )

    def row(
        group: str,
        method: str,
        n: int,
        label: str,
    ) -> Benchmark:
        note = "" if entrant.function.load else "in this process"
        info = RowInfo(
            name,
            note,
            n,
            method=method,
            fingerprint=heat.fingerprint(method),
        )
        verifier = SampleVerifier(entrant, n, verification)
        own = Measurement(
            info,
            call=caller.call,
            verifier=verifier,
            prepare=partial(caller.prepare, n),
        )
        return Benchmark(
            f"race::{group}[{label}]",
            group,
            own,
            params={"function": name},
        )

    main = row(heat.group, "throughput", batch.n, name)
    main.own.note(cores=batch.cores, still_falling=batch.still_falling)
    rows = [main]
    for n in terms.sizes:
        if fits(entrant, n):
            sized = row(SIZES_GROUP, f"n={n}", n, f"{name}-{n}")
            if batch.cost.at(n) > LONGEST_IN_A_SWEEP:
                sized.visits = Visits(count=2, rounds=1)
            rows.append(sized)
    startup_runs = 2 if terms.quick else 3
    times_startup = run.is_among(startup_runs) and not terms.sweep
    if entrant.function.load and times_startup:
        rows.append(_startup_row(heat, entrant.function, verification.passed))
    return rows


class _Caller:
    """Calls a function in two steps, so that only the second is timed."""

    def __init__(self, function: UserFunction, seed: int) -> None:
        self._how = function.call
        self._function = function.loaded()
        self._seeds = seeds(seed)
        self._prepared: Callable[[], object]
        self.prepare(SIZES[0])
        self.call()  # any compiling is no part of its speed

    def prepare(self, n: int) -> None:
        seed = next(self._seeds)
        self._prepared = self._how.prepared(self._function, n, seed)

    def call(self) -> object:
        return explained(self._prepared)


def _startup_row(heat: Heat, function: UserFunction, passed: bool | None) -> Benchmark:
    saved = Path(tempfile.mkdtemp(), "call")  # inside the folder that `fresh` removes
    first_call = (function.load_alone, function.call, SIZES[0])
    saved.write_bytes(pickle.dumps(first_call))

    def first_result() -> None:
        result = in_new_process(_FIRST_CALL, saved, *sys.path)
        own.note(first_call=result.value, peak_memory=result.peak_memory)

    info = RowInfo(
        function.name,
        method=STARTUP_GROUP,
        fingerprint=heat.fingerprint(STARTUP_GROUP),
        verification=Verification(passed),
    )
    own = Measurement(info, first_result)
    return Benchmark(
        f"race::{STARTUP_GROUP}[{function.name}]",
        STARTUP_GROUP,
        own,
        visits=Visits(count=1, rounds=1),
        params={"function": function.name},
    )
