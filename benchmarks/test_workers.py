"""What do a second worker, and `simulate` itself, buy and cost on a long run?"""

from functools import cache

import pytest

import monte
from monte.system.pools import process_pool

CHUNKS = 12  # of tens of milliseconds each

pytestmark = [
    pytest.mark.benchmark(group="workers"),
    pytest.mark.backends(
        where=lambda name: name.endswith("-tuned") and ":" not in name
    ),
    pytest.mark.visits(count=2, if_quick=0),
]


@cache
def warm_pool(simulator, backend, lasting):
    started = lasting.enter_context(process_pool(2))
    games = CHUNKS * simulator.chunk_games // 2
    monte.simulate(simulator.game, games, backend, 0, workers=2, executor=started)
    return started


@pytest.fixture
def pool(simulator, backend, lasting):
    """Starting processes is no part of a long run's cost. Threads need no pool."""
    if simulator.releases_gil:
        return None
    return warm_pool(simulator, backend, lasting)


def test_one_worker(benchmark, simulator, backend, new_seed, odds):
    games = CHUNKS * simulator.chunk_games
    benchmark.extra_info.update(
        method="simulate 1 worker", note="1 worker", games=games
    )
    arguments = (simulator.game, games, backend, new_seed())
    odds.check([benchmark.pedantic(monte.simulate, arguments)])


def test_two_workers(benchmark, simulator, backend, pool, new_seed, odds):
    games = CHUNKS * simulator.chunk_games
    benchmark.extra_info.update(
        method="simulate 2 workers", note="2 workers", games=games
    )
    benchmark.extra_info.update(against=f"test_one_worker[{backend}]", goal=1.7)
    arguments = (simulator.game, games, backend, new_seed(), 2, pool)
    odds.check([benchmark.pedantic(monte.simulate, arguments)])


@pytest.mark.visits(count=5, if_quick=0)
def test_bare_run(benchmark, simulator, odds):
    games = simulator.chunk_games
    benchmark.extra_info.update(method="run a chunk", note="run", games=games)
    odds.check([benchmark.pedantic(simulator.run, (games,))])


@pytest.mark.visits(count=5, if_quick=0)
def test_simulate_against_run(benchmark, simulator, backend, new_seed, odds):
    games = simulator.chunk_games
    benchmark.extra_info.update(method="simulate", note="simulate", games=games)
    benchmark.extra_info.update(against=f"test_bare_run[{backend}]", goal=0.9)
    arguments = (simulator.game, games, backend, new_seed())
    odds.check([benchmark.pedantic(monte.simulate, arguments)])
