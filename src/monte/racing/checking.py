"""Running the check: all the functions are sampled at once, each in its own worker."""

import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial

from monte.racing import agreement, batches, drawing
from monte.racing.batches import Batch
from monte.racing.checks import FunctionCheck
from monte.racing.functions import Seeded, UserFunction
from monte.racing.samples import Sample
from monte.racing.signatures import missing_parameter
from monte.racing.terms import Terms
from monte.racing.tracebacks import in_one_line
from monte.simulation import derive_seed
from monte.stats.counts import FALSE_ALARM
from monte.system import cpu, fresh, heartbeat
from monte.system.errors import ContenderError, blaming

SAMPLING = 0.9  # of the budget; the rest is for the tests

STAYED = (
    "it could not be sent to a fresh process, so it ran in this process; any interval "
    "on its time is too narrow, and its start-up is not timed"
)
NO_REPEAT = "it does not repeat for a seed, as with threads or its own generator"


@dataclass(frozen=True)
class Entrant:
    """A function that ran to the end of its check."""

    function: UserFunction
    check: FunctionCheck
    sample: Sample
    batch: Batch | None  # None if nothing is to be timed


@dataclass(frozen=True)
class CheckResults:
    checks: list[FunctionCheck]
    remarks: list[str]
    entrants: list[Entrant]


@dataclass(frozen=True)
class _Drawn:
    sample: Sample
    batch: Batch | None


@dataclass(frozen=True)
class _NotLoaded:
    cause: str


def check_all(
    functions: list[UserFunction],
    terms: Terms,
    progress: fresh.Progress,
) -> CheckResults:
    fair_share = SAMPLING * terms.seconds / len(functions)
    checks = [FunctionCheck(function.name) for function in functions]
    entrants = []
    with ExitStack() as stack:
        jobs = {}
        for function in functions:
            if function.load:
                work = partial(
                    _draw_in_worker,
                    function.for_a_worker(),
                    terms,
                    fair_share,
                )
                jobs[function.name] = fresh.Job(stack, work)
        fresh.wait(list(jobs.values()), progress)
        for function, check in zip(functions, checks, strict=True):
            job = jobs.get(function.name)
            try:
                entrants.append(_entrant(function, check, job, terms, fair_share))
            except ContenderError as error:
                check.fail(error)

    stages = 1
    if terms.sweep:
        stages = len(terms.sweep.values)
    samples = {entrant.check.name: entrant.sample for entrant in entrants}
    remarks = agreement.judge(
        checks,
        samples,
        terms.expected,
        terms.estimators,
        FALSE_ALARM / stages,
    )
    light = [replace(each, sample=each.sample.without_outcomes()) for each in entrants]
    return CheckResults(checks, remarks, light)


def confirm_seeding(
    function: UserFunction,
    check: FunctionCheck,
    sample: Sample,
) -> None:
    if sample.repeats:
        return
    if function.call.guessed:
        raise missing_parameter(function.name, function.call.guessed)
    check.notes.append(NO_REPEAT)


def _entrant(
    function: UserFunction,
    check: FunctionCheck,
    job: "fresh.Job[_Drawn | _NotLoaded] | None",
    terms: Terms,
    fair_share: float,
) -> Entrant:
    drawn = job.result() if job else _NotLoaded("it cannot be pickled")
    if isinstance(drawn, _NotLoaded):
        if function.original is None:
            raise ContenderError(f"it cannot be loaded: {drawn.cause}")
        function = replace(function, load=None)
        with blaming(function.name):
            drawn = _draw(
                function.name,
                function.seeded(),
                terms,
                fair_share,
                fair_share,
            )
        check.notes.append(STAYED)
    confirm_seeding(function, check, drawn.sample)
    return Entrant(
        function,
        check,
        sample=drawn.sample,
        batch=drawn.batch,
    )


def _draw_in_worker(
    function: UserFunction,
    terms: Terms,
    fair_share: float,
) -> _Drawn | _NotLoaded:
    heartbeat.beat(function.name)
    try:
        seeded = function.seeded()
    except Exception as error:
        return _NotLoaded(in_one_line(error))
    seconds = SAMPLING * terms.seconds
    return _draw(function.name, seeded, terms, seconds, fair_share, _Throttle())


def _draw(
    name: str,
    function: Seeded,
    terms: Terms,
    seconds: float,
    fair_share: float,
    progress: fresh.Progress = fresh.ignore_progress,
) -> _Drawn:
    seed = derive_seed(terms.seed, name)
    sample = drawing.draw_for_a_time(
        function,
        seed,
        seconds,
        fair_share,
        terms.estimators,
        progress=progress,
    )
    if not terms.runs:
        return _Drawn(sample, None)
    seeds = drawing.seeds(derive_seed(seed, "batch"))

    def call(n: int) -> object:
        heartbeat.beat()
        return function(n, next(seeds))

    return _Drawn(sample, batches.choose(call, sample, as_checked=terms.estimators))


class _Throttle:
    """Between calls, it sees that no function takes more than one core's time."""

    INTERVAL = 0.1  # seconds
    ALLOWED_CORES = 1.2

    def __init__(self) -> None:
        self._last_look = 0.0
        self._cpu_seconds = 0.0

    def __call__(self, done: float) -> None:
        passed = time.monotonic() - self._last_look
        if passed < self.INTERVAL:
            return
        heartbeat.beat(done=done)
        before = self._cpu_seconds
        self._cpu_seconds = cpu.own_cpu_seconds()
        excess = self._cpu_seconds - before - self.ALLOWED_CORES * passed
        time.sleep(max(0.0, excess))
        self._last_look = time.monotonic()
