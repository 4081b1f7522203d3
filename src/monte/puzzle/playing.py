"""Playing every match-up, on one set of workers."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial

from monte.backends import backend_names, blame, load_backend
from monte.game import Game
from monte.puzzle.outside import require_loadable
from monte.simulation import derive_seed, empty_tally, own_pool, simulate_in_parts
from monte.system import fresh
from monte.tally import Tally


def play_here(
    games: list[Game], count: int, backend: str, seed: int, workers: int, progress: fresh.Progress
) -> list[Tally]:
    """An outside backend plays in a process of its own, so that a crash or a hang is noticed."""
    play = partial(play_all, games, count, backend, seed, workers)
    if backend in backend_names():
        return play(progress)
    require_loadable([backend])
    with blame(backend):
        return fresh.call(partial(_watched, backend, play), progress)


def _watched(backend: str, play: Callable[[fresh.Progress], list[Tally]]) -> list[Tally]:
    fresh.pulse(backend)
    return play(partial(fresh.pulse, backend))


def play_all(
    games: list[Game],
    count: int,
    backend: str,
    seed: int,
    workers: int,
    progress: fresh.Progress,
    executor: Executor | None = None,
    while_waiting: Callable[[], None] = lambda: None,
) -> list[Tally]:
    tallies = list(map(empty_tally, games))
    load_backend(backend)
    with ExitStack() as stack:
        if executor is None and workers > 1:
            executor = stack.enter_context(own_pool(backend, workers))
        for index, game in enumerate(games):
            stream = derive_seed(seed, "match-up", index)
            parts = simulate_in_parts(game, count, backend, stream, workers, executor)
            for part in stack.enter_context(closing(parts)):
                tallies[index] += part
                if part.games:
                    progress((index + tallies[index].games / count) / len(games))
                else:
                    while_waiting()
    return tallies
