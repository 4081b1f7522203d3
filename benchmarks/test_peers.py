"""How do our backends stand against R, Rcpp and C++?

A rival is a benchmark like any other. Each test names the one that it is set against.
"""

from functools import cache, partial
from unittest import mock

import numpy as np
import peers
import pytest

import monte
from monte.backends.tuned.strips import generators
from monte.checking.timed_games import batch

pytestmark = [pytest.mark.peers, pytest.mark.visits(weight=1)]

PORTS = [
    ("r", "python", ""),
    ("rcpp", "r", ""),
    ("cython", "python", "a call a game"),
    ("rcpp-looped", "r", ""),
    ("cython", "python", ""),
    ("c++", "python", ""),
]
# A port is set against its twin in C++, and a tuned backend against the quicker loop.
GOALS = {
    ("cython-tuned", "puzzle", "c++-branchless"): 100,
    ("numba-tuned", "puzzle", "c++-branchless"): 80,
    ("numpy-tuned", "puzzle", "c++-branchless"): 8,
    ("python-tuned", "puzzle", "python"): 40,
    ("cython", "puzzle", "c++"): 1 / 1.5,
    ("cython-tuned", "packs", "c++-branchless"): 45,
    ("numba-tuned", "packs", "c++-branchless"): 36,
    ("numba-tuned", "puzzle", "cython-tuned"): 1 / 1.35,
    ("numba-tuned", "packs", "cython-tuned"): 1 / 1.35,
}
RIVALS = sorted(
    {(rival, "puzzle") for _, rival, _ in PORTS}
    | {(rival, workload) for _, workload, rival in GOALS}
)
SINGLE_GAMES = 2000  # in a round, for a backend that is called once for each


@pytest.fixture
def simulator_class(request, contender, tmp_path_factory, lasting):
    """In place of the usual fixture, which knows only backends."""
    if contender not in peers.BATCHES:
        return request.getfixturevalue("backend_class")
    try:
        return peers.factory(contender, tmp_path_factory.getbasetemp(), lasting)
    except peers.MissingToolchainError as error:
        pytest.skip(str(error))


@pytest.fixture
def batches(contender):
    return lambda workload: peers.BATCHES.get(contender) or batch(contender, workload)


@pytest.fixture
def lines():
    """Not counted here, since R and C++ share one adapter and so one set of files."""
    return None


@cache
def on_path(simulator, path):
    """A twin of a cython-tuned simulator, which uses those SIMD instructions."""
    from monte.backends.tuned.cython_tuned import KERNELS

    if path not in KERNELS:
        pytest.skip(f"this CPU has no {path}")
    with mock.patch.dict("os.environ", MONTE_SIMD=path):
        return type(simulator)(simulator.game, simulator.seed)


@pytest.mark.parametrize(("rival", "workload"), RIVALS)
@pytest.mark.contender("{rival}")
def test_rival(benchmark, simulator, rival, games, rounds, odds):
    benchmark.group = "peers-goals"
    benchmark.extra_info.update(method="as a rival", games=games)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)


@pytest.mark.parametrize(("backend", "rival", "note"), PORTS)
@pytest.mark.contender("{backend}")
def test_port(benchmark, simulator, backend, rival, note, games, rounds, odds):
    run = simulator.run
    if note:
        run = partial(monte.Simulator.run, simulator)  # which calls play() for each
        games = SINGLE_GAMES
    benchmark.group = "peers-ports"
    method = f"against {rival} {note}".strip()
    benchmark.extra_info.update(method=method, note=note, games=games)
    benchmark.extra_info.update(against=f"test_rival[{rival}-puzzle]")
    tallies = []
    benchmark.pedantic(lambda: tallies.append(run(games)), rounds=rounds)
    odds.check(tallies)


@pytest.mark.parametrize(("backend", "workload", "rival"), GOALS)
def test_goal(benchmark, simulator, backend, workload, rival, games, rounds, odds):
    benchmark.group = "peers-goals"
    benchmark.extra_info.update(method=f"against {rival}", games=games)
    goal = GOALS[backend, workload, rival]
    benchmark.extra_info.update(against=f"test_rival[{rival}-{workload}]", goal=goal)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_goal_on_any_cpu(benchmark, simulator, backend, games, rounds, odds):
    simulator = on_path(simulator, "baseline")
    benchmark.group = "peers-goals"
    benchmark.extra_info.update(
        method="against c++-branchless baseline", note="baseline", games=games
    )
    benchmark.extra_info.update(against="test_rival[c++-branchless-puzzle]", goal=8)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_avx2(benchmark, simulator, backend, games, rounds, odds):
    on_path(simulator, "avx512")  # without which it is nobody's rival
    simulator = on_path(simulator, "avx2")
    benchmark.group = "peers-goals"
    benchmark.extra_info.update(method="avx2 as a rival", note="avx2", games=games)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_goal_over_avx2(benchmark, simulator, backend, games, rounds, odds):
    simulator = on_path(simulator, "avx512")
    benchmark.group = "peers-goals"
    benchmark.extra_info.update(
        method="avx512 against avx2", note="avx512", games=games
    )
    benchmark.extra_info.update(against=f"test_avx2[{backend}]", goal=1.7)
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_random_bits(benchmark, simulator, backend, games, rounds):
    """Only those: 16 for each game on each turn that its strip can last."""
    chances = monte.solve(simulator.game).win_by_turn
    turns = max(turn for turn, chance in enumerate(chances, 1) if chance)
    steps = games * turns * 2 // simulator.kernel.GAMES_AT_ONCE
    bits = np.zeros(16, np.uint64)
    benchmark.group = "peers-goals"
    benchmark.extra_info.update(note="its random bits", games=games, workload="puzzle")
    arguments = (generators(1), steps, bits)
    benchmark.pedantic(simulator.kernel.random_bits, arguments, rounds=rounds)
    assert bits.any()


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_floor(benchmark, simulator, backend, games, rounds, odds):
    benchmark.group = "peers-goals"
    benchmark.extra_info.update(method="against its random bits", games=games)
    benchmark.extra_info.update(against=f"test_random_bits[{backend}]")
    tallies = []
    benchmark.pedantic(lambda: tallies.append(simulator.run(games)), rounds=rounds)
    odds.check(tallies)
