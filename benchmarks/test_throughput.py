"""How many games a second does each backend play, given enough of them at once?

A test that takes `simulator` is run for each backend. `games` take it about a
millisecond, and `odds` tests what was played against the exact answer.
"""

import pytest

WORKLOADS = [
    pytest.param("puzzle", marks=pytest.mark.visits(weight=2)),  # for the headline
    pytest.param("packs", marks=pytest.mark.visits(weight=1)),
    pytest.param("long", marks=pytest.mark.visits(weight=1)),
]


@pytest.mark.parametrize("workload", WORKLOADS)
def test_throughput(benchmark, simulator, workload, games, rounds, odds):
    benchmark.group = f"throughput-{workload}"
    benchmark.extra_info.update(method="run", games=games)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)


@pytest.mark.visits(weight=2)
@pytest.mark.contender("python")
def test_control(benchmark, simulator, games, rounds, odds):
    """`python` a second time. Its speed-up over itself is this run's noise floor."""
    benchmark.group = "throughput-control"
    benchmark.extra_info.update(method="control", games=games)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)
