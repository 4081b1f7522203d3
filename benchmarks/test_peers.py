"""How do our backends stand against R, Rcpp and C++? Each pair is visited together."""

from functools import partial
from unittest import mock

import numpy as np
import peers
import pytest
from card_referee import Referee, Stopwatch

import monte
from monte.backends.strips import generators
from monte.puzzle.workloads import GAMES, batch
from monte.schema import Side
from monte.timing.visits import Entry

pytestmark = pytest.mark.peers

PORTS = [("r", "python", ""), ("rcpp", "r", ""), ("cython", "python", "a call a game")]
PORTS += [("rcpp-looped", "r", ""), ("cython", "python", ""), ("c++", "python", "")]
GOALS = {
    ("cython-tuned", "puzzle", "c++"): 100,
    ("numba-tuned", "puzzle", "c++"): 80,
    ("numpy-tuned", "puzzle", "c++"): 8,
    ("python-tuned", "puzzle", "python"): 2.5,
    ("cython", "puzzle", "c++"): 1 / 1.5,
    ("cython-tuned", "packs", "c++"): 45,
    ("numba-tuned", "packs", "c++"): 36,
    ("numba-tuned", "puzzle", "cython-tuned"): 1 / 1.35,
    ("numba-tuned", "packs", "cython-tuned"): 1 / 1.35,
}


def enter(referee: Referee, name: str, workload: str = "puzzle", note: str = "") -> Entry:
    if name not in peers.BATCHES:
        return referee.running(Side(name, note, batch(name, workload)), workload)
    try:
        factory = peers.factory(name, referee.folders.getbasetemp(), referee.lasting)
    except peers.MissingToolchain as error:
        referee.skip(name, str(error))
    return referee.running(Side(name, note, peers.BATCHES[name]), workload, factory)


def on_path(referee: Referee, backend: str, path: str) -> Entry:
    enter(referee, backend)  # verified on the path that the other rows use; this one is, once timed
    from monte.backends.cython_tuned import KERNELS

    if path not in KERNELS:
        pytest.skip(f"this CPU has no {path}")
    with mock.patch.dict("os.environ", MONTE_SIMD=path):
        return enter(referee, backend, note=path)


@pytest.mark.parametrize(("backend", "rival", "note"), PORTS)
def test_port(stopwatch: Stopwatch, referee: Referee, backend: str, rival: str, note: str) -> None:
    entry = enter(referee, backend)
    if note:
        simulator = referee.admit(backend)
        call = partial(monte.Simulator.run, simulator, 2000)
        entry = referee.entry(Side(backend, note, 2000), call, [simulator.seed])
    stopwatch("peers-ports", f"against {rival} {note}".strip(), entry, enter(referee, rival))


@pytest.mark.parametrize(("backend", "workload", "rival"), GOALS)
def test_goal(
    stopwatch: Stopwatch, referee: Referee, backend: str, workload: str, rival: str
) -> None:
    pair = enter(referee, backend, workload), enter(referee, rival, workload)
    stopwatch("peers-goals", f"against {rival}", *pair, goal=GOALS[backend, workload, rival])


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_goal_on_any_cpu(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    pair = on_path(referee, backend, "baseline"), enter(referee, "c++")
    stopwatch("peers-goals", "against c++ baseline", *pair, goal=8)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_goal_over_avx2(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    pair = on_path(referee, backend, "avx512"), on_path(referee, backend, "avx2")
    stopwatch("peers-goals", "avx512 against avx2", *pair, goal=1.7)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_floor(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    """Only the random bits: 16 for each game on each turn that its strip can last."""
    timed = enter(referee, backend)
    from monte.backends.cython_tuned import KERNELS, simd_path

    odds = monte.solve(GAMES["puzzle"])
    turns = max(turn for turn, chance in enumerate(odds.win_by_turn, 1) if chance)
    kernel = KERNELS[simd_path()]
    steps = timed.side.games * turns * 2 // kernel.GAMES_AT_ONCE
    bits = partial(kernel.random_bits, generators(1), steps, np.zeros(16, np.uint64))
    floor = Entry(Side("its random bits", games=timed.side.games), bits)
    stopwatch("peers-goals", "against its random bits", timed, floor)
