"""The subcommands. Each imports its work when it runs, so that --help is quick."""

import os
from collections.abc import Callable
from typing import Annotated

import typer

import monte
from monte.backends import why_unavailable
from monte.cli import bench, check, compare, riddle
from monte.system.errors import UsageError
from monte.system.watchdog import idle_timeout

SIMD_PATHS = ("baseline", "avx2", "avx512", "neon")

Command = Callable[..., None]
Examples = list[str]

# The three main jobs come first. Each docstring's first line must fit in the list.
COMMANDS: dict[Command, Examples] = {
    bench.bench: [
        "monte bench --quick -o laptop.json",
        "monte bench --backend my_module:MyClass",
        "monte bench --suite tests/benchmarks -- -k parse",
    ],
    compare.compare: [
        "monte compare laptop.json server.json --html page.html",
        "monte compare before.json after.json --fail-slower 10",
    ],
    check.check: ["monte check", "monte check --backend my_module:MyClass"],
    riddle.solve: ["monte solve", 'monte solve "mine=4xA 4x9 7 7 7 7" blue'],
    riddle.simulate: ["monte simulate red blue --games 10M --backend numpy"],
}


def _extras() -> dict[Command, Examples]:
    from monte.racing.command import race
    from monte.versus.command import versus

    return {
        race: ["monte race dice.py", "monte race dice.py in_python in_numba --quick"],
        versus: ["monte versus main . --suite benchmarks --fail-slower 5"],
    }


def app_for(arguments: list[str]) -> typer.Typer:
    """The command line. A command of the card game runs without loading the extras."""
    commands = dict(COMMANDS)
    names = [command.__name__ for command in commands]
    if not arguments or arguments[0] not in names:
        commands |= _extras()

    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        epilog="Exit status: 0 fine; 1 something is wrong or slower; 2 bad input, or "
        "no answer; 3 a bug in monte; 130 interrupted.",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_before_any_command)
    for command, examples in commands.items():
        lines = [f"  {example}" for example in examples]
        # After \b, Typer leaves a paragraph's lines as they are.
        app.command(epilog="\n".join(["\b", "Examples:", *lines]))(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"monte {monte.__version__}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", callback=_show_version, help="Show the version.")
]


def _before_any_command(context: typer.Context, version: Version = False) -> None:
    """What do NumPy, Numba and Cython buy you, on your machine?

    monte plays one card game in each of them. Each version is a backend.

    \b
    The three main jobs:
      monte bench --quick -o laptop.json      time every backend
      monte compare laptop.json server.json   compare machines
      monte check                             check that the backends agree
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
        from monte.backends.tuned.cython_tuned import simd_path

        simd_path()  # a path that this CPU lacks is bad input
