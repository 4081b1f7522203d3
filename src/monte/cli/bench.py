"""`monte bench`."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

from monte.checking.preflight import require_loadable
from monte.cli import FINDING, FINE, NO_ANSWER
from monte.cli.options import Full, PytestArguments, Seed, checked_pytest_arguments
from monte.cli.output import emit_answer
from monte.cli.saving import Destination, Label, ReportFile, Runs
from monte.display.progress import duration, progress, tell
from monte.measure.interpreters import identify
from monte.measure.runs import Run, in_workers
from monte.schema import Document, Header, Workload
from monte.system.arguments import MAX_RUNS, chosen_seed, whole_number
from monte.system.errors import UsageError
from monte.system.isolation import Progress

if TYPE_CHECKING:
    from monte.reports.model import Report

Backends = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="Time only these built-in backends and python, or add my_module:MyClass; "
        "repeatable.",
    ),
]
Suites = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PATH",
        help="Time your own pytest-benchmark tests, as named to pytest; repeatable.",
    ),
]
Pythons = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PATH",
        help="Also time the plain loop in this Python; repeatable. With --suite, the "
        "project's own environment.",
    ),
]
SpareRuns = Annotated[
    int,
    typer.Option(
        metavar="N",
        help="Extra processes, at most, to replace any that other work slowed.",
    ),
]
Quick = Annotated[bool, typer.Option("--quick", help="About a minute: fewer rounds.")]
Peers = Annotated[bool, typer.Option("--peers", help="Also time R, Rcpp and C++.")]


# Given the first run and where to tell of progress, it yields each run's report.
Runner = Callable[[Run, Progress], Iterator[Document]]


def bench(
    pytest_arguments: PytestArguments = None,
    suite: Suites = None,
    backend: Backends = None,
    runs: Runs = 5,
    spare_runs: SpareRuns = 3,
    quick: Quick = False,
    peers: Peers = False,
    python: Pythons = None,
    seed: Seed = None,
    label: Label = "",
    output: ReportFile = None,
    full: Full = False,
) -> None:
    """Time the backends, or your own tests, and save a report.

    It runs pytest in several fresh processes, which gives every figure a 95% confidence
    interval. Arguments after -- are passed on to pytest.
    """
    whole_number("--runs", runs, 1, MAX_RUNS)
    whole_number("--spare-runs", spare_runs, 0, MAX_RUNS)
    arguments = checked_pytest_arguments(pytest_arguments)
    if suite and (backend or peers or seed is not None):
        raise UsageError("--backend, --peers and --seed are not for use with --suite")
    destination = Destination(output)
    first_run = Run(total=runs)

    with ExitStack() as stack:
        if suite:
            from monte.versus.any_suite import prepare

            header = Header(label=label, quick=quick, workload=Workload(noun="test"))
            runner: Runner = prepare(stack, suite, python or [], arguments, header).runs
        else:
            options = [f"--label={label}", f"--seed={chosen_seed('--seed', seed)}"]
            options += [f"--backend={name}" for name in backend or []]
            options += [
                f"--python={each.path}" for each in identify(python or []).values()
            ]
            options += ["--quick"] * quick + ["--peers"] * peers
            first_run.failures = require_loadable(backend or [])
            runner = _of_our_suite(options + arguments)
        report = _time(runner, first_run, spare_runs, destination, full or peers)
    if report.header.failures:
        raise typer.Exit(FINDING)
    raise typer.Exit(FINE if report.rows else NO_ANSWER)


def _of_our_suite(options: list[str]) -> Runner:
    from monte.measure.own_suite import run_suite

    return partial(in_workers, partial(run_suite, options))


def _time(
    runner: Runner, first: Run, spare_runs: int, destination: Destination, full: bool
) -> "Report":
    from monte.pages.bench import answer
    from monte.reports.analyse.comparison import Comparison
    from monte.reports.spare_runs import replace_disturbed
    from monte.reports.write import merged

    finished = []
    readings = [time.monotonic()]  # of the clock, now and as each process ends
    try:
        with progress("Timing", first.total, is_steady=False) as advance:
            for document in runner(first, advance):
                finished.append(document)
                readings.append(time.monotonic())
                tell(process_is_done(readings, first.total))
        replace_disturbed(finished, spare_runs, partial(_run_again, runner))
    finally:  # whatever stopped us, Ctrl-C included, the finished runs are kept
        if finished:
            report = merged(finished)
            with destination.saving(report):
                emit_answer(
                    answer(Comparison([report])), full, "monte compare REPORT --full"
                )
    return report


def process_is_done(readings: list[float], total: int) -> str:
    """The first process may have had to compile, so only the others give a forecast."""
    seconds = [end - start for start, end in pairwise(readings)]
    done = len(seconds)
    said = f"Process {done} of {total} is done, in {duration(seconds[-1])}."
    if 1 < done < total:
        left = fmean(seconds[1:]) * (total - done)
        said += f" About {duration(left)} left."
    return said


def _run_again(runner: Runner, run: Run) -> Document:
    tell(f"Other work slowed process {run.index + 1}, so it is run again.")
    with progress("Timing again", 1, is_steady=False) as advance:
        return next(runner(run, lambda done: advance(done - run.index)))
