"""Long runs: chunks, seeds and workers, written once for every backend.

The games are cut into fixed chunks, each with a seed made from the run's seed and its
index. Tallies add in any order, so how the workers share the chunks cannot change the
result.
"""

import hashlib
import time
from collections.abc import Generator, Iterator
from concurrent import futures
from contextlib import closing, contextmanager
from dataclasses import dataclass

import monte
from monte import backends
from monte.backends import Backend, BackendError, load_backend
from monte.backends.base import scaled_to
from monte.game import Game, require_game
from monte.system.arguments import MAX_GAMES, chosen_seed, quoted, whole_number
from monte.tally import Tally

MAX_WORKERS = 1024
TASK_SECONDS = 0.2  # enough to pay for a trip to a cluster, and little for a Ctrl-C
EXECUTOR_TASKS = 16  # in flight on an executor whose size we are not told


def simulate(
    game: Game,
    games: int = 1_000_000,
    backend: Backend = "auto",
    seed: int | None = None,
    workers: int = 1,
    executor: futures.Executor | None = None,
) -> Tally:
    """Play `games` games.

    One backend, game, count and seed give one tally on any workers. Without a `seed`,
    every call differs. With an `executor`, `workers` says how many tasks it can run at
    once, if more than eight.
    """
    require_game(game)
    parts = simulate_in_parts(game, games, backend, seed, workers, executor)
    with closing(parts):
        return sum(parts, empty_tally(game))


def empty_tally(game: Game) -> Tally:
    no_games = [0] * game.turns
    return Tally(no_games, no_games, 0)


def derive_seed(seed: int, *keys: object) -> int:
    """A seed for one part of a run, unrelated to that of any other part."""
    text = " ".join(map(str, (seed, *keys)))
    digest = hashlib.blake2b(text.encode(), digest_size=8).digest()
    return int.from_bytes(digest)


@dataclass(frozen=True)
class _Run:
    game: Game
    games: int
    backend: Backend
    seed: int
    chunk: int

    @property
    def chunks(self) -> int:
        return -(-self.games // self.chunk)


def simulate_in_parts(
    game: Game,
    games: int,
    backend: Backend,
    seed: int | None,
    workers: int,
    executor: futures.Executor | None,
) -> Generator[Tally, None, None]:
    """`simulate`, yielding each part's tally as it ends, and empty ones meanwhile."""
    games = whole_number("games", games, 0, MAX_GAMES)
    seed = chosen_seed("seed", seed)
    workers = whole_number("workers", workers, 1, MAX_WORKERS)
    if executor is not None and not isinstance(executor, futures.Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not {quoted(executor)}"
        )
    backend = backends.resolve_auto(backend)
    chunk = scaled_to(game, load_backend(backend).chunk_games)
    run = _Run(game, games, backend, seed, chunk)

    if executor is not None:
        yield from _spread(run, executor, max(2 * workers, EXECUTOR_TASKS))
    elif (workers := min(workers, run.chunks)) > 1:
        with own_pool(backend, workers) as pool:
            yield from _spread(run, pool, 2 * workers)
    else:
        for index in range(run.chunks):
            tally, _, _ = _play_chunks(run, index, index + 1)
            yield tally


def _play_chunks(run: _Run, first: int, stop: int) -> tuple[Tally, float, str]:
    """Their tally, the seconds that each took, and the release that played them.

    It is a plain tuple, so that any release on a cluster can read any other's.
    """
    try:
        new_simulator = load_backend(run.backend)
    except BackendError as error:  # it loaded where the run began
        raise BackendError(f"on a worker, though not here, {error}") from error
    started = time.perf_counter()
    tally = empty_tally(run.game)
    with backends.blame(run.backend):
        for index in range(first, stop):
            games_left = run.games - index * run.chunk
            games = min(run.chunk, games_left)
            simulator = new_simulator(run.game, derive_seed(run.seed, index))
            tally += backends.checked_run(simulator, games)
    seconds_each = (time.perf_counter() - started) / (stop - first)
    return tally, seconds_each, monte.__version__


@contextmanager
def own_pool(backend: Backend, workers: int) -> Iterator[futures.Executor]:
    """Threads for a backend that releases the GIL, and processes for the rest."""
    from monte.system import pools  # multiprocessing would slow every start-up

    releases_gil = load_backend(backend).releases_gil
    pool = futures.ThreadPoolExecutor if releases_gil else pools.process_pool
    try:
        with pool(workers) as executor:
            yield executor
    except futures.BrokenExecutor as error:
        cause = "a worker process crashed or was killed"
        raise BackendError(
            cause,
            kind="crashed",
            who=backends.name_of(backend),
        ) from error


def _spread(
    run: _Run,
    executor: futures.Executor,
    most: int,
) -> Generator[Tally, None, None]:
    """Keep up to `most` tasks in flight, each with chunks enough for TASK_SECONDS."""
    pending: set[futures.Future[tuple[Tally, float, str]]] = set()
    first = 0
    size = 1
    try:
        while pending or first < run.chunks:
            while first < run.chunks and len(pending) < most:
                # Tasks shrink towards the end, so that the workers finish together.
                even_share = (run.chunks - first) // most
                stop = first + max(1, min(size, even_share))
                pending.add(executor.submit(_play_chunks, run, first, stop))
                first = stop
            # The timeout lets Ctrl-C in on Windows, where a plain wait blocks it.
            done, pending = futures.wait(pending, 0.5, futures.FIRST_COMPLETED)
            if not done:
                yield empty_tally(run.game)
            for task in done:
                tally, seconds, release = task.result()
                _require_our_release(release)
                size = int(TASK_SECONDS / max(seconds, 1e-6))
                yield tally
    finally:
        for task in pending:
            task.cancel()


def _require_our_release(release: str) -> None:
    if release != monte.__version__:
        raise BackendError(
            f"a worker has three-deck-monte {release}, not {monte.__version__}, and "
            "would give another tally; install the same release everywhere"
        )
