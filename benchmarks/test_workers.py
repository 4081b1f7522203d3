"""What do a second worker, and `simulate` itself, buy and cost on a long run?"""

from collections.abc import Iterator
from concurrent.futures import Executor

import pytest
from card_referee import Referee
from card_stopwatch import Stopwatch, Timed, running
from card_work import GAMES, TUNED

import monte
from monte.pools import process_pool
from monte.schema import Side

pytestmark = pytest.mark.only(
    rule=lambda quick, run, backend: backend in TUNED and not quick and run % 5 < 3
)


@pytest.fixture(scope="session")
def pool() -> Iterator[Executor]:
    with process_pool(2) as two:
        yield two


def simulated(
    referee: Referee, side: Side, workers: int = 1, executor: Executor | None = None
) -> Timed:
    seeds = []

    def call() -> monte.Tally:
        seeds.append(referee.new_seed())
        game = GAMES["puzzle"]
        return monte.simulate(game, side.games, side.backend, seeds[-1], workers, executor)

    return Timed(side, call, seeds)


def test_two_workers(stopwatch: Stopwatch, referee: Referee, backend: str, pool: Executor) -> None:
    simulator = referee.admit(backend, "puzzle")
    games, executor = 12 * simulator.chunk_games, None if simulator.releases_gil else pool
    if executor:  # starting the processes is no part of a long run's cost
        monte.simulate(simulator.game, games // 2, backend, 0, 2, executor)
    one = simulated(referee, Side(backend, "1 worker", games))
    two = simulated(referee, Side(backend, "2 workers", games), 2, executor)
    stopwatch.time(two, "workers", "puzzle", "simulate 2 workers", one, 1.7, visits=3, rounds=1)


def test_simulate_against_run(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    simulator = referee.admit(backend, "puzzle")
    games = simulator.chunk_games
    bare = running(backend, simulator, games, "run")
    timed = simulated(referee, Side(backend, "simulate", games))
    stopwatch.time(timed, "workers", "puzzle", "simulate", bare, 0.9, visits=6, rounds=1)
