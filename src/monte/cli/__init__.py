"""The `monte` command. Each subcommand imports its work when it runs, so that --help is quick."""

import contextlib
import io
import os
import sys
from typing import Annotated

import typer

import monte
from monte.cli import bench, check, compare, puzzle
from monte.cli.output import emit
from monte.text import printable

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (puzzle.solve, puzzle.simulate, check.check, bench.bench, compare.compare):
    app.command()(command)


def _version(wanted: bool) -> None:
    if wanted:
        emit(f"monte {monte.__version__}\n")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """What do NumPy, Numba and Cython buy you, on your machine?

    Exit status: 0 fine, 1 a finding, 2 bad input or no answer, 130 interrupted.
    """
    if (path := os.environ.get("MONTE_SIMD", "")) not in ("", "baseline", "avx2"):
        raise ValueError(f"MONTE_SIMD must be baseline or avx2, not {path!r}")


def main() -> None:
    with contextlib.suppress(AttributeError, io.UnsupportedOperation):
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="monte")
    except KeyboardInterrupt:
        sys.exit(130)
    except (ValueError, OSError) as error:
        print(f"monte: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
