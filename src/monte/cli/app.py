"""The subcommands. Each imports its work when it runs, so that --help is quick."""

import os
from typing import Annotated

import typer

import monte
from monte.backends import why_unavailable
from monte.cli import bench, check, compare, race, riddle, versus
from monte.system.errors import UsageError
from monte.system.watchdog import idle_timeout

SIMD_PATHS = ("baseline", "avx2", "avx512", "neon")

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(riddle.solve)
app.command()(riddle.simulate)
app.command()(check.check)
app.command()(bench.bench)
app.command()(compare.compare)
app.command()(versus.versus)
app.command()(race.race)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"monte {monte.__version__}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", callback=_show_version, help="Show the version.")
]


@app.callback()
def _before_any_command(context: typer.Context, version: Version = False) -> None:
    """What do NumPy, Numba and Cython buy you, on your machine?

    Exit status: 0 fine; 1 something is wrong or slower; 2 bad input, or no answer;
    3 a bug in monte; 130 interrupted.
    """
    idle_timeout()  # a mistyped MONTE_PATIENCE is refused here
    _check_simd_path(context.invoked_subcommand)


def _check_simd_path(command: str | None) -> None:
    path = os.environ.get("MONTE_SIMD")
    if not path:
        return
    if path not in SIMD_PATHS:
        choices = ", ".join(SIMD_PATHS)
        raise UsageError(f"MONTE_SIMD must be one of {choices}, not {path!r}")
    plays_games = command in ("simulate", "check", "bench")
    if plays_games and not why_unavailable("cython-tuned"):
        from monte.backends.cython_tuned import simd_path

        simd_path()  # a path that this CPU lacks is bad input
