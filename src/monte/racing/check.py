"""The agreement check: every function is sampled at once, each in a process of its own."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from monte.racing.contenders import Contender
from monte.racing.sampling import Sample, draw
from monte.simulation import derive_seed
from monte.system import fresh
from monte.system.faults import Fault, blaming
from monte.system.watch import cpu_seconds

if TYPE_CHECKING:
    from monte.racing.judging import Finding

WELL_AHEAD = 400_000  # trials
SAMPLING = 0.9  # of the budget; the rest is for the tests


def sample_all(
    contenders: list[Contender], seconds: float, seed: int, progress: fresh.Progress
) -> list[tuple["Finding", Contender]]:
    """Each one's sample or fault, and the contender again, with no `load` if that failed."""
    seconds, count = SAMPLING * seconds, len(contenders)
    with ExitStack() as stack:
        works = {
            x.name: partial(_there, replace(x, here=None), seed, seconds, count)
            for x in contenders
            if x.load
        }
        jobs = {name: fresh.start(stack, work) for name, work in works.items()}
        from monte.racing.judging import Finding  # SciPy loads while they start

        fresh.wait([*jobs.values()], progress)
        found = []
        for contender in contenders:
            try:
                with blaming(contender.name):
                    sample = jobs[contender.name].result() if contender.load else None
                    if isinstance(sample, Exception) and not contender.here:
                        raise sample
                    if contender.here and not isinstance(sample, Sample):
                        contender, share = replace(contender, load=None), seconds / count
                        call = contender.call.of(contender.here or print)
                        sample = draw(call, derive_seed(seed, contender.name), share, share)
                finding = Finding(contender.name, sample if isinstance(sample, Sample) else None)
            except Fault as fault:
                cause = "it raised " * (fault.kind == "raised") + fault.cause
                finding = Finding(contender.name, faults=[cause], failure=fault.kind)
            found.append((finding, contender))
    return found


def _there(contender: Contender, seed: int, seconds: float, count: int) -> Sample | Fault:
    """It returns a Fault, and does not raise it, if the function could not be loaded."""
    fresh.pulse(contender.name)
    try:
        assert contender.load
        call = contender.call.of(contender.load())
    except Exception as error:
        return Fault(f"it cannot be loaded: {type(error).__name__}: {error}")
    return draw(call, derive_seed(seed, contender.name), seconds, seconds / count, progress=_fair())


def _fair() -> Callable[[float, int], None]:
    """To call between calls. No function may take over one core's time from the others."""
    looked, used = 0.0, 0.0

    def between_calls(share: float, trials: int) -> None:
        nonlocal looked, used
        if (gap := time.monotonic() - looked) > 0.1:
            fresh.pulse(done=share)
            before, used = used, sum(cpu_seconds(os.getpid()).values())
            time.sleep(max(0.0, used - before - 1.2 * gap))
            looked = time.monotonic()
            # The slowest function sets the check's power, so one that is well ahead makes way.
            if trials > WELL_AHEAD and hasattr(os, "nice") and not os.nice(0):
                os.nice(10)

    return between_calls
