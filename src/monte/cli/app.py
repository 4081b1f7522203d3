"""The subcommands. Each imports its work when it runs, so that --help is quick."""

import os
from typing import Annotated

import typer

import monte
from monte.backends import why_unavailable
from monte.cli import bench, check, compare, puzzle, race, versus
from monte.system.watch import patience

SIMD_PATHS = ("baseline", "avx2", "avx512", "neon")

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_TIMING = bench.bench, compare.compare, versus.versus, race.race
for command in (puzzle.solve, puzzle.simulate, check.check, *_TIMING):
    app.command()(command)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"monte {monte.__version__}")
        raise typer.Exit


Version = Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")]


@app.callback()
def _options(context: typer.Context, version: Version = False) -> None:
    """What do NumPy, Numba and Cython buy you, on your machine?

    Exit status: 0 fine, 1 a finding, 2 bad input or no answer, 130 interrupted.
    """
    patience()
    if (path := os.environ.get("MONTE_SIMD", "")) not in ("", *SIMD_PATHS):
        raise ValueError(f"MONTE_SIMD must be one of {', '.join(SIMD_PATHS)}, not {path!r}")
    plays = context.invoked_subcommand in ("simulate", "check", "bench")
    if path and plays and not why_unavailable("cython-tuned"):
        from monte.backends.cython_tuned import simd_path

        simd_path()  # a path that this CPU lacks is bad input, and no fault of the backend
