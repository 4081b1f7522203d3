"""Timing in fresh processes, one after another. A contender that takes one down is left out."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from monte import fresh

Document = dict[str, Any]
Measure = Callable[[int, dict[str, str]], Document]  # of the run's number, and who has failed


def in_processes(
    measure: Measure, runs: int, noun: str, failed: dict[str, str], progress: fresh.Progress
) -> Iterator[Document]:
    """Yield each process's report. `progress` is told how many runs are done, with fractions."""
    # Nothing that the user has set up for other pytest projects may change what is measured.
    environment = {key: x for key, x in os.environ.items() if not key.startswith("PYTEST_")}
    environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    failed, finished = dict(failed), 0
    while finished < runs:
        try:
            report = fresh.call(
                partial(measure, finished, failed),
                lambda share: progress(finished + share),  # noqa: B023 (called at once)
                environment,
            )
        except fresh.Lost as lost:
            if not lost.who or lost.who in failed:
                raise ValueError(f"timing process {finished + 1} failed: {lost}") from None
            failed[lost.who] = f"{noun} {lost.who} failed: {lost}"
        else:
            failed |= report["monte"]["failed"]
            finished += 1
            yield report
