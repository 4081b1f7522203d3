"""Trying outside backends in a fresh process, where even their import cannot take us down."""

from collections.abc import Sequence
from functools import partial

from monte import fresh
from monte.backends import backend_names, load_backend
from monte.game import Game


def require_loadable(names: list[str], games: Sequence[Game] = ()) -> dict[str, str]:
    """Refuse a name that does not load. Return why any crashed or hung, there or on `games`."""
    failed = {}
    for name in dict.fromkeys(names):
        if name not in backend_names():
            try:
                refusal = fresh.call(partial(_try, name, games))
            except fresh.Lost as lost:
                failed[name] = f"backend {name} failed: {lost}"
            else:
                if refusal:
                    raise ValueError(refusal)
    return failed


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
