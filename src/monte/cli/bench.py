"""`monte bench`."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from monte.cli import FINDING, FINE
from monte.cli.options import Full, Seed
from monte.cli.output import emit_outline, warn
from monte.cli.saving import Destination, Label, ReportFile, Runs
from monte.display.progress import progress, tell
from monte.puzzle.outside import require_loadable
from monte.schema import Document
from monte.system.arguments import MAX_RUNS, chosen_seed, whole_number
from monte.timing.interpreters import identify
from monte.timing.runs import Run, in_workers

Backends = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="Time only these built-in backends and python, or add my_module:MyClass; "
        "repeatable.",
    ),
]
Pythons = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PATH", help="Also time the plain loop in this Python; repeatable."
    ),
]
SpareRuns = Annotated[
    int,
    typer.Option(
        metavar="N",
        help="At most so many more processes, to replace any that other work slowed.",
    ),
]
Quick = Annotated[bool, typer.Option("--quick", help="About a minute: fewer rounds.")]
Peers = Annotated[bool, typer.Option("--peers", help="Also time R, Rcpp and C++.")]


def bench(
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
    """Time the backends in several processes, and save a report."""
    whole_number("--runs", runs, 1, MAX_RUNS)
    whole_number("--spare-runs", spare_runs, 0, MAX_RUNS)
    destination = Destination(output)
    seed = chosen_seed("--seed", seed)
    options = [f"--label={label}", f"--seed={seed}"]
    options += [f"--backend={name}" for name in backend or []]
    for found in identify(python or []).values():
        options.append(f"--python={found.path}")
    if quick:
        options.append("--quick")
    if peers:
        options.append("--peers")
    first_run = Run(total=runs, failures=require_loadable(backend or []))

    from monte.reports.analyse.comparison import Comparison
    from monte.reports.render import notes, outline
    from monte.reports.write import merged
    from monte.timing.disturbance import replace_disturbed
    from monte.timing.machine import conditions
    from monte.timing.suite import run_suite

    warn(notes.before_timing(conditions()))
    measure = partial(run_suite, options)
    finished = []
    try:
        with progress("Timing", runs) as advance:
            for document in in_workers(measure, first_run, advance):
                finished.append(document)
                if not sys.stderr.isatty():
                    tell(f"Process {len(finished)} of {runs} is done.")
        replace_disturbed(finished, spare_runs, partial(_run_again, measure))
    finally:  # whatever stopped us, Ctrl-C included, the finished runs are kept
        if finished:
            report = merged(finished)
            with destination.saving(report):
                summary = outline.for_terminal(
                    Comparison([report]),
                    full=full or peers,
                    full_option="monte compare REPORT --full",
                )
                emit_outline(summary)
    raise typer.Exit(FINDING if report.header.failures else FINE)


def _run_again(measure: Callable[[Run], Document], run: Run) -> Document:
    tell(f"Other work slowed process {run.index + 1}, so it is run again.")
    with progress("Timing again", 1) as advance:
        documents = in_workers(measure, run, lambda done: advance(done - run.index))
        return next(documents)
