"""Playing every match-up, on one set of workers."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial

from monte.backends import backend_names, blame
from monte.checking.preflight import require_loadable
from monte.game import Game
from monte.simulation import derive_seed, empty_tally, own_pool, simulate_in_parts
from monte.system import heartbeat, isolation
from monte.tally import Tally


@dataclass(frozen=True)
class Tournament:
    games: list[Game]
    count: int  # of each
    backend: str
    seed: int
    workers: int

    def play_locally(self, progress: isolation.Progress) -> list[Tally]:
        """An outside backend plays in a worker, so that a crash or a hang is seen."""
        if self.backend in backend_names():
            return self.play(progress)
        require_loadable([self.backend])
        progress_in_worker = partial(heartbeat.beat, self.backend)
        with blame(self.backend):
            return isolation.call(partial(self.play, progress_in_worker), progress)

    def play(
        self,
        progress: isolation.Progress,
        pool: Executor | None = None,
        while_waiting: Callable[[], None] = lambda: None,
    ) -> list[Tally]:
        tallies = [empty_tally(game) for game in self.games]
        progress(0)
        with ExitStack() as stack:
            if pool is None and self.workers > 1:
                pool = stack.enter_context(own_pool(self.backend, self.workers))
            for index, game in enumerate(self.games):
                seed = derive_seed(self.seed, "match-up", index)
                parts = simulate_in_parts(
                    game,
                    self.count,
                    self.backend,
                    seed,
                    self.workers,
                    pool,
                )
                for part in stack.enter_context(closing(parts)):
                    if not part.games:
                        while_waiting()
                        continue
                    tallies[index] += part
                    share_of_this_game = tallies[index].games / self.count
                    progress((index + share_of_this_game) / len(self.games))
        return tallies
