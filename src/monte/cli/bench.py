"""`monte bench`."""

import sys
from functools import partial
from typing import Annotated

import typer

from monte.cli.options import Full, Seed
from monte.cli.output import emit_outline, tell, warn
from monte.cli.saving import Destination, Label, Output, Runs
from monte.display.progress import progress
from monte.puzzle.outside import require_loadable
from monte.system.arguments import chosen_seed
from monte.timing.interpreters import identify
from monte.timing.runner import Process, in_processes

BACKEND = "Time only these built-in backends and python, or add my_module:MyClass; repeatable."
PYTHON = "Also time the unchanged loop under it; repeatable."


def bench(
    backend: Annotated[list[str] | None, typer.Option(metavar="NAME", help=BACKEND)] = None,
    runs: Runs = 5,
    quick: Annotated[bool, typer.Option("--quick", help="Under a minute: fewer rounds.")] = False,
    peers: Annotated[bool, typer.Option("--peers", help="Also time R, Rcpp and C++.")] = False,
    python: Annotated[list[str] | None, typer.Option(metavar="PATH", help=PYTHON)] = None,
    seed: Seed = None,
    label: Label = "",
    output: Output = None,
    full: Full = False,
) -> None:
    """Time the backends in several processes, and save a report."""
    destination = Destination(output, runs)
    options = [f"--backend={name}" for name in backend or ()]
    options += [f"--label={label}", f"--seed={chosen_seed('--seed', seed)}"]
    options += ["--quick"] * quick + ["--peers"] * peers
    options += [f"--python={each.path}" for each in identify(python or []).values()]
    first = Process(runs=runs, failures=require_loadable(backend or []))

    from monte.reports.analyse.comparison import Comparison
    from monte.reports.render import notes, outline
    from monte.reports.write import merged
    from monte.timing.machine import conditions
    from monte.timing.suite import run_suite

    warn(notes.before_timing(conditions()))
    finished, more = [], "monte compare REPORT --full"
    try:
        with progress("Timing", runs) as advance:
            for document in in_processes(partial(run_suite, options), first, advance):
                finished.append(document)
                if not sys.stderr.isatty():
                    tell(f"Process {len(finished)} of {runs} is done.")
    finally:  # whatever stopped us, Ctrl-C included, the finished runs are kept
        if finished:
            with destination.saving(report := merged(finished)):
                emit_outline(outline.for_terminal(Comparison([report]), None, full, more, peers))
    raise typer.Exit(1 if report.header.failures else 0)
