"""The agreement check: every function is sampled at once, each in a process of its own."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from monte.racing.contenders import Contender, needs
from monte.racing.judging import Finding
from monte.racing.sampling import Sample, draw, draw_beside_others
from monte.simulation import derive_seed
from monte.system import fresh
from monte.system.faults import Fault, blaming

SAMPLING = 0.9  # of the budget; the rest is for the tests
STAYED = (
    "it could not be sent to a fresh process, so it ran in this process; any interval on its time "
    "is too narrow, and its start-up is not timed"
)
NO_REPEAT = "it does not repeat for a seed, as with threads or its own generator"


def sample_all(
    contenders: list[Contender], seconds: float, seed: int, progress: fresh.Progress
) -> list[tuple[Finding, Contender]]:
    """Each one's sample or fault, and the contender again, with no `load` if that failed."""
    share, jobs, found = SAMPLING * seconds / len(contenders), {}, []
    with ExitStack() as stack:
        for x in (replace(x, here=None) for x in contenders if x.load):
            work = partial(draw_beside_others, x, derive_seed(seed, x.name), SAMPLING * seconds)
            jobs[x.name] = fresh.start(stack, partial(work, share))
        fresh.wait([*jobs.values()], progress)
        for contender in contenders:
            finding = Finding(name := contender.name)
            try:
                with blaming(name):
                    sample = jobs[name].result() if contender.load else None
                    if not isinstance(sample, Sample):
                        if not (function := contender.here):
                            raise Fault(f"it cannot be loaded: {sample}")
                        contender, call = replace(contender, load=None), contender.call.of(function)
                        sample = draw(call, derive_seed(seed, name), share, share)
                        finding.notes.append(STAYED)
            except Fault as fault:
                finding.faults = ["it raised " * (fault.kind == "raised") + fault.cause]
                finding.failure = fault.kind
            else:
                if contender.call.guessed and not sample.repeats:
                    raise ValueError(needs(name, contender.call.guessed))
                finding.sample = sample
                finding.notes += [] if sample.repeats else [NO_REPEAT]
            found.append((finding, contender))
    return found
