"""`monte check`."""

from typing import Annotated

import typer

from monte.backends import backend_names, load_backend, name_of, resolve_auto, why_unavailable
from monte.cli.options import Json, Seed, parse_games
from monte.cli.output import emit_json, emit_sections, warn
from monte.display.progress import progress
from monte.puzzle.outside import require_loadable
from monte.system.arguments import chosen_seed

BACKEND = "A built-in name or my_module:MyClass; repeatable. Default: all."
GAMES = "For each backend and game. Default: what fits the time."


def check(
    backend: Annotated[list[str] | None, typer.Option(metavar="NAME", help=BACKEND)] = None,
    games: Annotated[str | None, typer.Option(metavar="N", help=GAMES)] = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Test that the backends agree with the exact odds and each other."""
    count, seed = None if games is None else parse_games(games), chosen_seed("--seed", seed)
    from monte.puzzle import check as agreement
    from monte.puzzle import verdicts as shown

    skipped = {} if backend else {x: why for x in backend_names() if (why := why_unavailable(x))}
    warn([f"Skipped: {why}." for why in skipped.values()])
    names = [name_of(resolve_auto(x)) for x in backend or backend_names() if x not in skipped]
    for name in set(names) & set(backend_names()):
        load_backend(name)
    require_loadable(names)
    with progress("Checking", 1) as report:
        verdicts = agreement.check(names, count, seed, report)

    if json:
        emit_json(shown.as_data(verdicts, seed, skipped))
    else:
        emit_sections(shown.sections(verdicts, seed, repeats=count is not None))
    raise typer.Exit(1 if any(verdict.faults for verdict in verdicts) else 0)
