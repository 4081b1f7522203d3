"""Running a report's disturbed processes again.

A run, which is one process, is disturbed if other work slowed it throughout. It is
judged by the fixed loop alone, a piece of work that never changes, so that the times
of the code under test never decide which runs are kept.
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
    """Run the most disturbed again, up to `spare_runs` times, and update `runs`.

    The new run replaces the old one if it is quieter, or if it found a new failure.
    """
    for _ in range(spare_runs):
        index = most_disturbed(runs)
        if index is None:
            return
        run = _spare_run(index, runs)
        again = run_again(run)
        # A wrong answer counts, however disturbed the process that saw it.
        found_a_failure = failures_in(again).keys() > run.failures.keys()
        if found_a_failure or _is_quieter(again, runs[index]):
            runs[index] = again


def _spare_run(index: int, runs: list[Document]) -> Run:
    """A stand-in for run `index`. It is told what has failed, to leave that out."""
    # As the first of its series, it has a time allowance of its own, starting now.
    run = Run(index, total=len(runs), first_index=index)
    for document in runs:
        run.failures |= failures_in(document)
    return run


def most_disturbed(runs: list[Document]) -> int | None:
    """The index of the most disturbed run, or None if all met enough quiet moments.

    It is None too if some run timed nothing, and so cannot be judged.
    """
    if not all(map(_fixed_loop_rounds, runs)):
        return None
    quickest_round = min(min(_fixed_loop_rounds(run)) for run in runs)
    slowest_run = max(runs, key=_undisturbed_seconds)
    if _undisturbed_seconds(slowest_run) > DISTURBED_RATIO * quickest_round:
        return runs.index(slowest_run)
    return None


def _is_quieter(run: Document, other: Document) -> bool:
    if not _fixed_loop_rounds(run):  # it had no test left to time
        return False
    return _undisturbed_seconds(run) < _undisturbed_seconds(other)


def _undisturbed_seconds(run: Document) -> float:
    """The fixed loop's undisturbed time: a low quantile of its rounds."""
    log_seconds = log_quantile(_fixed_loop_rounds(run))
    return math.exp(log_seconds)


def _fixed_loop_rounds(run: Document) -> list[float]:
    [conditions] = run["monte"]["conditions"]
    rounds: list[float] = conditions["fixed_loop"]
    return rounds
