"""Timing in fresh processes, one after another. A contender that takes one down is left out."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from monte.schema import Document, Failure
from monte.system import fresh
from monte.system.faults import Fault


@dataclass(eq=False)  # it is also a pytest plugin, and older pytests keep those in a set
class Process:
    """One process's place among those of a report."""

    run: int = 0
    runs: int = 1
    failures: dict[str, Failure] = field(default_factory=dict)  # in the earlier ones
    began: float = field(default_factory=time.monotonic)  # the first of them
    document: Document | None = None

    def is_among(self, fifths: int) -> bool:
        """Whether it times a costly row, which only so many processes in five do."""
        return self.run % 5 < fifths


def in_processes(
    measure: Callable[[Process], Document], first: Process, progress: fresh.Progress
) -> Iterator[Document]:
    """Yield each process's report. `progress` is told how many runs are done, with fractions."""
    process = replace(first, failures=dict(first.failures))
    while process.run < process.runs:
        try:
            document = fresh.call(partial(measure, process), lambda x: progress(process.run + x))
        except Fault as fault:
            if not fault.who or fault.who in process.failures:
                raise ValueError(f"timing process {process.run + 1} failed: {fault}") from None
            process.failures[fault.who] = Failure(fault.kind, fault.cause)
        else:
            process.failures |= {k: Failure(**x) for k, x in document["monte"]["failures"].items()}
            process.run += 1
            yield document
