"""Running a report's disturbed processes again.

A process is judged by the fixed loop alone, so that no contender's own times decide
which of them are kept.
"""

import math
from collections.abc import Callable

from monte.measure.runs import Run, failures_in
from monte.schema import Document
from monte.stats.estimates import log_quantile

# A run is disturbed if the fixed loop's undisturbed time is over this many times its
# quickest round in any run. An idle machine stays under it.
DISTURBED_RATIO = 1.1


def replace_disturbed(
    runs: list[Document],
    spare_runs: int,
    run_again: Callable[[Run], Document],
) -> None:
    """Run the most disturbed again, and keep the quieter of the two, in place."""
    for _ in range(spare_runs):
        index = most_disturbed(runs)
        if index is None:
            return
        run = Run(index, len(runs), first_index=index)
        for document in runs:
            run.failures |= failures_in(document)
        again = run_again(run)
        # A wrong answer counts, however disturbed the process that saw it.
        found_a_failure = failures_in(again).keys() > run.failures.keys()
        is_quieter = _slowness(again) < _slowness(runs[index])
        if found_a_failure or is_quieter:
            runs[index] = again


def most_disturbed(runs: list[Document]) -> int | None:
    """The index of the most disturbed run, or None if all met enough quiet moments."""
    if not all(map(_fixed_loop_rounds, runs)):  # nothing was timed
        return None
    quickest = min(min(_fixed_loop_rounds(run)) for run in runs)
    slowest = max(runs, key=_slowness)
    if _slowness(slowest) > DISTURBED_RATIO * quickest:
        return runs.index(slowest)
    return None


def _slowness(run: Document) -> float:
    """The fixed loop's undisturbed time."""
    log_seconds = log_quantile(_fixed_loop_rounds(run))
    return math.exp(log_seconds)


def _fixed_loop_rounds(run: Document) -> list[float]:
    [conditions] = run["monte"]["conditions"]
    rounds: list[float] = conditions["fixed_loop"]
    return rounds
