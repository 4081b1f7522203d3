"""How do our backends stand against R, Rcpp and C++? Each pair is visited together."""

from functools import partial
from unittest import mock

import numpy as np
import peers
import pytest
from card_referee import Referee, Stopwatch, playing

import monte
from monte.backends.strips import generators
from monte.puzzle.workloads import GAMES, batch
from monte.timing.visits import Measurement

pytestmark = pytest.mark.peers

PORTS = [
    ("r", "python", ""),
    ("rcpp", "r", ""),
    ("cython", "python", "a call a game"),
    ("rcpp-looped", "r", ""),
    ("cython", "python", ""),
    ("c++", "python", ""),
]
GOALS = {
    ("cython-tuned", "puzzle", "c++"): 100,
    ("numba-tuned", "puzzle", "c++"): 80,
    ("numpy-tuned", "puzzle", "c++"): 8,
    ("python-tuned", "puzzle", "python"): 40,
    ("cython", "puzzle", "c++"): 1 / 1.5,
    ("cython-tuned", "packs", "c++"): 45,
    ("numba-tuned", "packs", "c++"): 36,
    ("numba-tuned", "puzzle", "cython-tuned"): 1 / 1.35,
    ("numba-tuned", "packs", "cython-tuned"): 1 / 1.35,
}
SINGLE_GAMES = 2000  # in a round, for a backend that is called once for each


def measure(
    referee: Referee, name: str, workload: str = "puzzle", note: str = ""
) -> Measurement:
    if name not in peers.BATCHES:
        return referee.measure_run(playing(name, batch(name, workload), workload, note))
    try:
        factory = peers.factory(name, referee.folders.getbasetemp(), referee.lasting)
    except peers.MissingToolchainError as error:
        referee.skip(name, str(error))
    info = playing(name, peers.BATCHES[name], workload, note)
    return referee.measure_run(info, factory)


def measure_on_path(referee: Referee, backend: str, path: str) -> Measurement:
    referee.admit(backend)  # on the usual path; this one's games are tested once timed
    from monte.backends.cython_tuned import KERNELS

    if path not in KERNELS:
        pytest.skip(f"this CPU has no {path}")
    with mock.patch.dict("os.environ", MONTE_SIMD=path):
        return measure(referee, backend, note=path)


@pytest.mark.parametrize(("backend", "rival", "note"), PORTS)
def test_port(
    stopwatch: Stopwatch, referee: Referee, backend: str, rival: str, note: str
) -> None:
    if note:
        simulator = referee.admit(backend)
        game_by_game = partial(monte.Simulator.run, simulator, SINGLE_GAMES)
        info = playing(backend, SINGLE_GAMES, note=note)
        own = referee.measure(info, game_by_game, [simulator.seed])
    else:
        own = measure(referee, backend)
    method = f"against {rival} {note}".strip()
    stopwatch.add("peers-ports", method, own, measure(referee, rival))


@pytest.mark.parametrize(("backend", "workload", "rival"), GOALS)
def test_goal(
    stopwatch: Stopwatch, referee: Referee, backend: str, workload: str, rival: str
) -> None:
    own = measure(referee, backend, workload)
    theirs = measure(referee, rival, workload)
    goal = GOALS[backend, workload, rival]
    stopwatch.add("peers-goals", f"against {rival}", own, theirs, goal)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_goal_on_any_cpu(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    own = measure_on_path(referee, backend, "baseline")
    rival = measure(referee, "c++")
    stopwatch.add("peers-goals", "against c++ baseline", own, rival, goal=8)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_goal_over_avx2(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    own = measure_on_path(referee, backend, "avx512")
    rival = measure_on_path(referee, backend, "avx2")
    stopwatch.add("peers-goals", "avx512 against avx2", own, rival, goal=1.7)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_floor(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    """Only the random bits: 16 for each game on each turn that its strip can last."""
    own = measure(referee, backend)
    from monte.backends.cython_tuned import KERNELS, simd_path

    odds = monte.solve(GAMES["puzzle"])
    turns = max(turn for turn, chance in enumerate(odds.win_by_turn, 1) if chance)
    kernel = KERNELS[simd_path()]
    steps = own.info.games * turns * 2 // kernel.GAMES_AT_ONCE
    bits = partial(kernel.random_bits, generators(1), steps, np.zeros(16, np.uint64))
    floor = Measurement(playing("its random bits", own.info.games), bits)
    stopwatch.add("peers-goals", "against its random bits", own, floor)
