"""`monte bench`."""

import sys
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from monte import files
from monte.arguments import whole
from monte.backends import backend_names, load_backend
from monte.cli.output import emit_sections, progress, warn
from monte.text import counted, printable

MAX_RUNS = 50


def bench(
    backend: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Time only these built-in backends and python, or add my_module:MyClass to "
            "ours; repeatable.",
        ),
    ] = None,
    runs: Annotated[int, typer.Option(metavar="N", help="Fresh processes to time in.")] = 5,
    quick: Annotated[bool, typer.Option("--quick", help="About a minute: fewer rounds.")] = False,
    peers: Annotated[bool, typer.Option("--peers", help="Also time R, Rcpp and C++.")] = False,
    label: Annotated[str, typer.Option(metavar="TEXT", help="This report's name.")] = "",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: monte-DATE-TIME.json."),
    ] = None,
) -> None:
    """Time the backends in several processes, and save a report."""
    whole("--runs", runs, 1, MAX_RUNS)
    path = output or Path(time.strftime("monte-%Y%m%d-%H%M%S.json"))
    files.check_writable(path)
    if output:
        files.check_only_a_report(output)
    for name in backend or ():
        if name not in backend_names():
            load_backend(name)

    from monte.timing.runner import run_suite

    options = [f"--backend={name}" for name in backend or ()] + [f"--label={label}"]
    options += ["--quick"] * quick + ["--peers"] * peers
    finished: list[dict[str, Any]] = []
    try:
        with progress("Timing", runs) as report:
            for each in run_suite(runs, options, report):
                finished.append(each)
                if not sys.stderr.isatty():
                    print(f"Process {len(finished)} of {runs} is done.", file=sys.stderr)
    finally:  # whatever stopped us, Ctrl-C included, the finished runs are kept
        failed = finished and _save_and_show(finished, path, replace=output is not None)
    raise typer.Exit(1 if failed else 0)


def _save_and_show(finished: list[dict[str, Any]], path: Path, replace: bool) -> bool:
    """Return whether a backend failed."""
    from monte.timing.merge import encode, merge

    merged = merge(finished)
    path = path if replace else files.claim_new(path)
    files.write_whole(path, encode(merged))

    from monte.reports import cautions, read, summary

    report = read.parse(merged, path.stem)
    emit_sections(summary.closing_summary(report))
    warn(cautions.about(report))
    print(f"\nSaved {counted(len(finished), 'run')} in {printable(str(path))}", file=sys.stderr)
    return bool(report.failed)
