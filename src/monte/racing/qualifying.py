"""Running the check: all the functions are sampled at once, each in its own worker."""

import io
import time
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial

from monte.display.progress import tell
from monte.racing.checking import agreement, drawing
from monte.racing.checking.samples import Sample
from monte.racing.checking.verdicts import FunctionCheck
from monte.racing.functions.calling import Counting
from monte.racing.functions.lineup import Seeded, UserFunction
from monte.racing.functions.signatures import missing_parameter
from monte.racing.functions.tracebacks import in_one_line
from monte.racing.ladder import FIRST_LOOK, LONGEST_CALL, Ladder
from monte.racing.terms import Terms
from monte.racing.timer import Timer
from monte.simulation import derive_seed
from monte.stats.counts import FALSE_ALARM
from monte.system import cpu, heartbeat, isolation
from monte.system.errors import ContenderError, blaming

SAMPLING = 0.9  # of the budget; the rest is for the tests
LOOKS = 2  # the check, and any retest
RETEST = 3  # times the budget

STAYED = (
    "it could not be sent to a fresh process, so it ran in this process; any interval "
    "on its time is too narrow, and its start-up is not timed"
)
ONE_A_CALL = "it has no parameter that --trials-arg names, so each call is one trial"
NO_REPEAT = "it does not repeat for a seed, as with threads or its own generator"


@dataclass(frozen=True)
class Costs:
    """What a first look at a function's speed found."""

    ladder: Ladder
    sizes: list[int]  # of those that the user asked for, the ones that can be timed
    cores: int


@dataclass(frozen=True)
class CheckedFunction:
    """A function that ran to the end of its check."""

    function: UserFunction
    check: FunctionCheck
    sample: Sample
    costs: Costs | None  # None if nothing is to be timed


@dataclass(frozen=True)
class CheckResults:
    checks: list[FunctionCheck]
    remarks: list[str]
    functions: list[CheckedFunction]


@dataclass(frozen=True)
class _Drawn:
    sample: Sample
    costs: Costs | None


@dataclass(frozen=True)
class _NotLoaded:
    cause: str


def check_all(
    functions: list[UserFunction], terms: Terms, progress: isolation.Progress
) -> CheckResults:
    """A result that nearly fails is retested on a larger, fresh sample, which decides.

    The two checks share the rate of false alarms.
    """
    checks = [FunctionCheck(function.name) for function in functions]
    first = _check(functions, checks, terms, progress)
    if not any(check.nearly_failed for check in checks):
        return first
    seconds = RETEST * terms.seconds
    tell(f"A result nearly failed, so they are retested, for {seconds:g} s.")
    longer = replace(terms, seconds=seconds, seed=derive_seed(terms.seed, "again"))
    checks = [check if check.failure else FunctionCheck(check.name) for check in checks]
    second = _check(functions, checks, longer, progress)
    for check in checks:
        check.shortfall *= RETEST
    return second


def _check(
    functions: list[UserFunction],
    checks: list[FunctionCheck],
    terms: Terms,
    progress: isolation.Progress,
) -> CheckResults:
    """Fill in each function's check. One that has already failed is not run again."""
    to_run = [
        (function, check)
        for function, check in zip(functions, checks, strict=True)
        if not check.failure
    ]
    fair_share = SAMPLING * terms.seconds / len(to_run)
    finished = []
    with ExitStack() as stack:
        jobs: dict[str, isolation.Job[_Drawn | _NotLoaded]] = {}
        for function, _ in to_run:
            if function.load:
                work = partial(
                    _draw_in_worker,
                    function.for_a_worker(),
                    terms,
                    fair_share,
                )
                jobs[function.name] = isolation.Job(stack, quiet=True)
                jobs[function.name].start(work)
        isolation.wait(list(jobs.values()), progress)
        for function, check in to_run:
            job = jobs.get(function.name)
            try:
                finished.append(
                    _checked_function(function, check, job, terms, fair_share)
                )
            except ContenderError as error:
                check.fail(error)

    stages = 1
    if terms.sweep:
        stages = len(terms.sweep.values)
    samples = {checked.check.name: checked.sample for checked in finished}
    remarks = agreement.judge(
        checks,
        samples,
        terms.expected,
        terms.estimators,
        FALSE_ALARM / stages / LOOKS,
        terms.sizes,
    )
    light = [replace(each, sample=each.sample.without_outcomes()) for each in finished]
    return CheckResults(checks, remarks, light)


def confirm_seeding(
    function: UserFunction,
    check: FunctionCheck,
    sample: Sample,
) -> None:
    if function.call.counting is Counting.ONE_A_CALL:
        check.is_one_a_call = True
        check.notes.append(ONE_A_CALL)
    if sample.repeats:
        return
    if function.call.guessed:
        raise missing_parameter(function.name, function.call.guessed)
    check.notes.append(NO_REPEAT)


def _checked_function(
    function: UserFunction,
    check: FunctionCheck,
    job: "isolation.Job[_Drawn | _NotLoaded] | None",
    terms: Terms,
    fair_share: float,
) -> CheckedFunction:
    drawn = job.result() if job else _NotLoaded("it cannot be pickled")
    if isinstance(drawn, _NotLoaded):
        if function.original is None:
            raise ContenderError(f"it cannot be loaded: {drawn.cause}")
        function = replace(function, load=None)
        with blaming(function.name), redirect_stdout(io.StringIO()):
            drawn = _draw(function, function.seeded(), terms, fair_share, fair_share)
        check.notes.append(STAYED)
    confirm_seeding(function, check, drawn.sample)
    return CheckedFunction(
        function,
        check,
        sample=drawn.sample,
        costs=drawn.costs,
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
    return _draw(function, seeded, terms, seconds, fair_share, _Throttle())


def _draw(
    function: UserFunction,
    seeded: Seeded,
    terms: Terms,
    seconds: float,
    fair_share: float,
    progress: isolation.Progress = isolation.ignore_progress,
) -> _Drawn:
    seed = derive_seed(terms.seed, function.name)
    sample = drawing.draw_for_a_time(
        seeded,
        seed,
        seconds,
        fair_share,
        terms.estimators,
        progress=progress,
        asked_sizes=terms.sizes,
    )
    if not terms.runs:
        return _Drawn(sample, None)
    timer = Timer(function, derive_seed(seed, "ladder"), sample.reader)
    return _Drawn(sample, _costs(timer, sample, terms))


def _costs(timer: Timer, sample: Sample, terms: Terms) -> Costs:
    timer.prepare()
    ladder = Ladder()
    ladder.climb(timer.seconds_of)
    for n in sample.first.means:  # the check may fix any of these for the timing
        ladder.look(timer.seconds_of, n, FIRST_LOOK)
    ladder.reach(timer.seconds_of, terms.sizes)
    sizes = [
        n
        for n in terms.sizes
        if n in ladder.totals and ladder.seconds_a_call(n) <= LONGEST_CALL
    ]
    n = ladder.suitable[0]
    a_turn = partial(timer.seconds_of, n, ladder.calls_a_turn(n))
    return Costs(ladder, sizes, cpu.cores_used(a_turn))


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
