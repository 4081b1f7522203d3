"""What do a second worker, and `simulate` itself, buy and cost on a long run?"""

from typing import Any

import pytest
from card_referee import TUNED, Referee, Stopwatch

import monte
from monte.puzzle.workloads import GAMES
from monte.schema import Side
from monte.system.pools import process_pool
from monte.timing.visits import Entry

pytestmark = pytest.mark.only(fifths=lambda quick, backend: 3 * (backend in TUNED and not quick))


def simulated(referee: Referee, side: Side, **how: Any) -> Entry:
    seeds = []

    def call() -> monte.Tally:
        seeds.append(referee.new_seed())
        return monte.simulate(GAMES["puzzle"], side.games, side.backend, seeds[-1], **how)

    return referee.entry(side, call, seeds)


def test_two_workers(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    simulator, pool = referee.admit(backend), None
    games = 12 * simulator.chunk_games
    if not simulator.releases_gil:  # starting the processes is no part of a long run's cost
        pool = referee.lasting.enter_context(process_pool(2))
        monte.simulate(simulator.game, games // 2, backend, 0, 2, pool)
    one = simulated(referee, Side(backend, "1 worker", games))
    two = simulated(referee, Side(backend, "2 workers", games), workers=2, executor=pool)
    stopwatch("workers", "simulate 2 workers", two, one, goal=1.7, visits=3, rounds=1)


def test_simulate_against_run(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    games = referee.admit(backend).chunk_games
    bare = referee.running(Side(backend, "run", games))
    entry = simulated(referee, Side(backend, "simulate", games))
    stopwatch("workers", "simulate", entry, bare, goal=0.9, visits=6, rounds=1)
