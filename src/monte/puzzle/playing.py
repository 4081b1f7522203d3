"""Playing every match-up, on one set of workers."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial

from monte.backends import backend_names, blame
from monte.game import Game
from monte.puzzle.outside import require_loadable
from monte.simulation import derive_seed, empty_tally, own_pool, simulate_in_parts
from monte.system import fresh
from monte.tally import Tally

Idle = Callable[[], None]  # called now and then while there is no news


@dataclass
class Playing:
    games: list[Game]
    count: int
    backend: str
    seed: int
    workers: int

    def here(self, progress: fresh.Progress) -> list[Tally]:
        """An outside backend plays in a process of its own, so that a crash or a hang is seen."""
        if self.backend in backend_names():
            return self.play(progress)
        require_loadable([self.backend])
        with blame(self.backend):
            return fresh.call(partial(self.play, partial(fresh.pulse, self.backend)), progress)

    def play(
        self, progress: fresh.Progress, pool: Executor | None = None, idle: Idle = lambda: None
    ) -> list[Tally]:
        tallies = list(map(empty_tally, self.games))
        progress(0)
        with ExitStack() as stack:
            if pool is None and self.workers > 1:
                pool = stack.enter_context(own_pool(self.backend, self.workers))
            for index, game in enumerate(self.games):
                seed = derive_seed(self.seed, "match-up", index)
                parts = simulate_in_parts(game, self.count, self.backend, seed, self.workers, pool)
                for part in stack.enter_context(closing(parts)):
                    tallies[index] += part
                    done = (index + tallies[index].games / self.count) / len(tallies)
                    progress(done) if part.games else idle()
        return tallies
