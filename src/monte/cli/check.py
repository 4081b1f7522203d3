"""`monte check`."""

from typing import Annotated

import typer

from monte import backends
from monte.checking.preflight import require_loadable
from monte.cli import FINDING, FINE
from monte.cli.options import Json, Seed, parse_count
from monte.cli.output import emit_json, emit_sections, warn
from monte.display.progress import progress
from monte.system.arguments import chosen_seed

Backends = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="A built-in name or my_module:MyClass; repeatable. Default: all.",
    ),
]
Games = Annotated[
    str | None,
    typer.Option(
        metavar="N",
        help="Games for each backend and kind of game. Default: a minute in all.",
    ),
]


def check(
    backend: Backends = None,
    games: Games = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Check that the backends agree with the exact odds.

    Each plays many kinds of game. Its outcomes are tested against the exact odds, and
    against those of the other backends.
    """
    count = None if games is None else parse_count("--games", games)
    seed = chosen_seed("--seed", seed)
    skipped = {} if backend else _unavailable()
    warn([f"Skipped: {reason}." for reason in skipped.values()])
    wanted = backend or [
        name for name in backends.backend_names() if name not in skipped
    ]
    names = _loadable(wanted)

    from monte.checking.all_backends import check as check_backends
    from monte.pages import check as page

    with progress("Checking", 1, in_logs=True, is_steady=False) as report:
        checks = check_backends(names, count, seed, report)
    if json:
        emit_json(page.as_data(checks, seed, skipped))
    else:
        emit_sections(page.sections(checks, seed, repeats=count is not None))
    if any(result.faults for result in checks):
        raise typer.Exit(FINDING)
    raise typer.Exit(FINE)


def _unavailable() -> dict[str, str]:
    reasons = {
        name: backends.why_unavailable(name) for name in backends.backend_names()
    }
    return {name: reason for name, reason in reasons.items() if reason}


def _loadable(wanted: list[str]) -> list[str]:
    """Their real names. One that does not load is bad input, and no finding."""
    names = [backends.name_of(backends.resolve_auto(name)) for name in wanted]
    for name in names:
        if name in backends.backend_names():
            backends.load_backend(name)
    require_loadable(names)
    return names
