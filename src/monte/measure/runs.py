"""A report's runs, each in a fresh worker process.

A contender is the code under test, such as a backend. One that ends a run is left out.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from monte.schema import Document
from monte.system import isolation
from monte.system.errors import ContenderError, Failure, UsageError


@dataclass(eq=False)  # it is also a pytest plugin, and pytest may keep those in a set
class Run:
    """One worker's place among those of a report."""

    index: int = 0
    total: int = 1
    failures: dict[str, Failure] = field(default_factory=dict)  # in the earlier ones
    # The runs from this index on share a time allowance, which starts then.
    first_index: int = 0
    first_began: float = field(default_factory=time.monotonic)
    document: Document | None = None


def in_workers(
    measure: Callable[[Run], Document],
    first: Run,
    progress: isolation.Progress,
) -> Iterator[Document]:
    """Yield each run's report. `progress` gets the runs done, with fractions.

    A run that a contender ends starts again without it. Any other failure is raised.
    """
    run = replace(first, failures=dict(first.failures))

    def show_progress(fraction_of_run: float) -> None:
        progress(run.index + fraction_of_run)

    while run.index < run.total:
        try:
            document = isolation.call(partial(measure, run), show_progress)
        except ContenderError as error:
            blames_a_new_contender = error.who and error.who not in run.failures
            if not blames_a_new_contender:
                cause = f"timing process {run.index + 1} failed: {error}"
                raise UsageError(cause) from None
            run.failures[error.who] = Failure(error.kind, error.cause)
            continue
        run.failures |= failures_in(document)
        run.index += 1
        yield document


def failures_in(document: Document) -> dict[str, Failure]:
    saved = document["monte"]["failures"]
    return {name: Failure(**failure) for name, failure in saved.items()}
