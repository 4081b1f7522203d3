"""`monte bench`."""

import sys
from contextlib import closing
from typing import Annotated, Any

import typer

from monte.checking.loading import require_loadable
from monte.cli.options import Seed, chosen_seed
from monte.cli.output import emit_outline, tell
from monte.cli.saving import Destination, Label, Output, Runs
from monte.display.progress import progress
from monte.timing.interpreters import identify


def bench(
    backend: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Time only these built-in backends and python, or add my_module:MyClass to "
            "ours; repeatable.",
        ),
    ] = None,
    runs: Runs = 5,
    quick: Annotated[bool, typer.Option("--quick", help="Under a minute: fewer rounds.")] = False,
    peers: Annotated[bool, typer.Option("--peers", help="Also time R, Rcpp and C++.")] = False,
    python: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Also time the unchanged loop under it; repeatable."),
    ] = None,
    seed: Seed = None,
    label: Label = "",
    output: Output = None,
) -> None:
    """Time the backends in several processes, and save a report."""
    destination = Destination(output, runs)
    options = [f"--backend={name}" for name in backend or ()]
    options += [f"--label={label}", f"--seed={chosen_seed(seed)}"]
    options += ["--quick"] * quick + ["--peers"] * peers
    options += [f"--python={each.path}" for each in identify(python or []).values()]
    failed = require_loadable(backend or [])

    from monte.timing.suite import run_suite

    finished: list[dict[str, Any]] = []
    try:
        with (
            progress("Timing", runs) as report,
            closing(run_suite(options, runs, failed, report)) as reports,
        ):
            for each in reports:
                finished.append(each)
                if not sys.stderr.isatty():
                    tell(f"Process {len(finished)} of {runs} is done.")
    finally:  # whatever stopped us, Ctrl-C included, the finished runs are kept
        any_failed = finished and _save_and_show(finished, destination, peers)
    raise typer.Exit(1 if any_failed else 0)


def _save_and_show(finished: list[dict[str, Any]], destination: Destination, goals: bool) -> bool:
    """Return whether a backend failed."""
    from monte.timing.merge import merge

    merged = merge(finished)
    destination.save(merged)

    from monte.reports.analyse.comparison import Comparison
    from monte.reports.read.parse import parse
    from monte.reports.render import outline

    report = parse(merged, "this machine")
    emit_outline(outline.for_terminal(Comparison([report]), goals=goals))
    destination.conclude()
    return bool(report.failed)
