"""Running a report's disturbed processes again.

A run, which is one process, is disturbed if other work slowed it throughout. It is
judged by the calibration loop alone, a piece of work that never changes, so that the
times of the code under test never decide which runs are kept.
"""

import math
from collections.abc import Callable
from statistics import median_low

from monte.measure.runs import Run, failures_in
from monte.reports.read.parse import parse
from monte.schema import Document

# A run is disturbed if its calibration loop took over this many times as long as the
# median run's. The quickest run is no standard, as it may have met a burst of speed.
DISTURBED_RATIO = 1.1


def replace_disturbed(
    runs: list[Document],
    spare_runs: int,
    run_again: Callable[[Run], Document],
) -> None:
    """Run the most disturbed again, up to `spare_runs` times, and update `runs`.

    The new run replaces the old one if it is quieter, or if it found a new failure.
    """
    seconds = [_calibration_seconds(run) for run in runs]
    if math.inf in seconds:  # some run timed nothing, and so cannot be judged
        return
    for _ in range(spare_runs):
        if max(seconds) <= DISTURBED_RATIO * median_low(seconds):
            return
        index = seconds.index(max(seconds))
        run = _spare_run(index, runs)
        again = run_again(run)
        # A wrong answer counts, however disturbed the process that saw it.
        found_a_failure = failures_in(again).keys() > run.failures.keys()
        seconds_again = _calibration_seconds(again)
        if found_a_failure or seconds_again < seconds[index]:
            runs[index] = again
            seconds[index] = min(seconds_again, seconds[index])


def _spare_run(index: int, runs: list[Document]) -> Run:
    """A stand-in for run `index`. It is told what has failed, to leave that out."""
    # As the first of its series, it has a time allowance of its own, starting now.
    run = Run(index, total=len(runs), first_index=index)
    for document in runs:
        run.failures |= failures_in(document)
    return run


def _calibration_seconds(run: Document) -> float:
    calibration = parse(run).calibration
    return calibration.value if calibration else math.inf
