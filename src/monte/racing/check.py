"""The agreement check: every function is sampled at once, each in a process of its own."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from monte.racing.contenders import Contender
from monte.racing.sampling import SIZES, Function, Sample, draw, read_result
from monte.simulation import derive_seed
from monte.system import fresh
from monte.system.faults import Fault, fault_of

if TYPE_CHECKING:
    from monte.racing.judging import Finding

WELL_AHEAD = 400_000  # trials
SAMPLING = 0.95  # of the budget; the rest is for the tests
LEAST = 0.3  # of the budget, for a function that took the rest to import or compile


class _Unreachable(str):
    """Why a function could not be loaded in a fresh process."""


def sample_all(
    contenders: list[Contender], seconds: float, seed: int, progress: fresh.Progress
) -> tuple[list["Finding"], list[Contender]]:
    """Each one's sample or fault, and the contenders again, with no `load` where that failed."""
    sample = partial(_sample, seed, time.time() + SAMPLING * seconds, seconds, len(contenders))
    results: dict[str, Sample | str] = {}
    with ExitStack() as stack:
        jobs = {
            x.name: stack.enter_context(fresh.started(partial(_load_and, sample, x.name, x.load)))
            for x in contenders
            if x.load
        }
        from monte.racing.judging import Finding  # SciPy loads while they start

        fresh.wait([*jobs.values()], progress)
        for name, job in jobs.items():
            try:
                results[name] = job.result()
            except Fault as lost:
                results[name] = str(lost)

    stay = [
        x
        for x in contenders
        if x.here and isinstance(results.get(x.name, _Unreachable()), _Unreachable)
    ]
    for contender in stay:
        if contender.here:
            each = seconds / len(contenders)
            results[contender.name] = _sample(
                seed, time.time() + each, each, 1, contender.name, contender.here
            )
    findings = [
        Finding(x.name, found)
        if isinstance(found := results[x.name], Sample)
        else Finding(x.name, faults=[str(found)])
        for x in contenders
    ]
    return findings, [replace(x, load=None) if x in stay else x for x in contenders]


def _load_and(
    sample: Callable[[str, Function], Sample | str], name: str, load: Callable[[], Function]
) -> Sample | str:
    fresh.pulse(name)
    try:
        function = load()
    except Exception as error:
        return _Unreachable(f"it cannot be loaded: {fault_of(error)}")
    return sample(name, function)


def _between_calls(name: str, share: float, trials: int) -> None:
    fresh.pulse(name, share)
    # The slowest function sets the check's power, so one that is well ahead makes way for it.
    if trials > WELL_AHEAD and fresh.is_worker() and hasattr(os, "nice") and not os.nice(0):
        os.nice(10)


def _sample(
    seed: int, deadline: float, budget: float, count: int, name: str, function: Function
) -> Sample | str:
    try:
        fresh.pulse(name)
        read_result(function(SIZES[0], derive_seed(seed, name, "warm") >> 32), SIZES[0])
        seconds = max(deadline - time.time(), LEAST * budget)
        tell = partial(_between_calls, name)
        return draw(function, derive_seed(seed, name), seconds, seconds / count, progress=tell)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return error.cause if isinstance(error, Fault) else f"it raised {fault_of(error)}"
