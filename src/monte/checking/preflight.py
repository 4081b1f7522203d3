"""Trying outside backends in a worker, where even their import cannot take us down."""

from collections.abc import Sequence
from functools import partial

from monte.backends import backend_names, load_backend
from monte.game import Game
from monte.system import heartbeat, isolation
from monte.system.errors import ContenderError, Failure, UsageError


def require_loadable(
    names: list[str],
    games: Sequence[Game] = (),
) -> dict[str, Failure]:
    """Refuse a name that does not load. Return how any failed, then or on `games`."""
    failures = {}
    for name in dict.fromkeys(names):
        if name in backend_names():
            continue
        try:
            refusal = isolation.call(partial(_try, name, games))
        except ContenderError as error:
            failures[name] = Failure(error.kind, error.cause)
            continue
        if refusal:
            raise UsageError(refusal)
    return failures


def _try(name: str, games: Sequence[Game]) -> str:
    """Why it does not load, or "" if it does."""
    heartbeat.beat(name)
    try:
        backend = load_backend(name)
    except (ValueError, TypeError) as error:
        return str(error)
    for game in games:
        heartbeat.beat()
        simulator = backend(game, 0)
        simulator.play()
        simulator.run(100)
    return ""
