"""What do a second worker, and `simulate` itself, buy and cost on a long run?"""

from concurrent.futures import Executor

import pytest
from card_referee import TUNED, Referee, Stopwatch, playing

import monte
from monte.puzzle.workloads import GAMES
from monte.schema import RowInfo
from monte.system.pools import process_pool
from monte.timing.visits import Measurement, Visits


def fifths(quick: bool, backend: str) -> int:
    return 3 if backend in TUNED and not quick else 0


pytestmark = pytest.mark.only(fifths=fifths)


def measure_simulate(
    referee: Referee, info: RowInfo, workers: int = 1, pool: Executor | None = None
) -> Measurement:
    game = GAMES["puzzle"]
    seeds = []

    def call() -> monte.Tally:
        seeds.append(referee.new_seed())
        return monte.simulate(game, info.games, info.backend, seeds[-1], workers, pool)

    return referee.measure(info, call, seeds)


def test_two_workers(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    simulator = referee.admit(backend)
    games = 12 * simulator.chunk_games
    pool = None
    if not simulator.releases_gil:  # starting processes is no part of a long run's cost
        pool = referee.lasting.enter_context(process_pool(2))
        monte.simulate(simulator.game, games // 2, backend, 0, workers=2, executor=pool)
    one = measure_simulate(referee, playing(backend, games, note="1 worker"))
    two = measure_simulate(referee, playing(backend, games, note="2 workers"), 2, pool)
    visits = Visits(count=3, rounds=1)
    stopwatch.add("workers", "simulate 2 workers", two, one, goal=1.7, visits=visits)


def test_simulate_against_run(
    stopwatch: Stopwatch, referee: Referee, backend: str
) -> None:
    games = referee.admit(backend).chunk_games
    bare = referee.measure_run(playing(backend, games, note="run"))
    own = measure_simulate(referee, playing(backend, games, note="simulate"))
    visits = Visits(count=6, rounds=1)
    stopwatch.add("workers", "simulate", own, bare, goal=0.9, visits=visits)
