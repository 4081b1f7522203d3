"""Trying outside backends in a fresh process, where even their import cannot take us down."""

from collections.abc import Sequence
from functools import partial

from monte.backends import backend_names, load_backend
from monte.game import Game
from monte.schema import Failure
from monte.system import fresh
from monte.system.faults import Fault


def require_loadable(names: list[str], games: Sequence[Game] = ()) -> dict[str, Failure]:
    """Refuse a name that does not load. Return how any crashed or hung, there or on `games`."""
    failures = {}
    for name in (name for name in dict.fromkeys(names) if name not in backend_names()):
        try:
            if refusal := fresh.call(partial(_try, name, games)):
                raise ValueError(refusal)
        except Fault as fault:
            failures[name] = Failure(fault.kind, fault.cause)
    return failures


def _try(name: str, games: Sequence[Game]) -> str:
    fresh.pulse(name)
    try:
        backend = load_backend(name)
    except (ValueError, TypeError) as error:
        return str(error)
    for game in games:
        fresh.pulse()
        simulator = backend(game, 0)
        simulator.play(), simulator.run(100)
    return ""
