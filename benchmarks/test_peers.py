"""How do our backends stand against R, Rcpp and C++? Each pair is visited together."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import numpy as np
import pytest
from card_referee import Referee, Stopwatch
from peers import MissingToolchain, Peers

import monte
from monte.backends.strips import generators
from monte.puzzle.workloads import GAMES, batch
from monte.schema import Side
from monte.timing.visits import Entry

pytestmark = pytest.mark.peers

Enter = Callable[..., Entry]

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


@pytest.fixture(scope="session")
def enter(referee: Referee, lasting: ExitStack, tmp_path_factory: pytest.TempPathFactory) -> Enter:
    peers = lasting.enter_context(Peers(tmp_path_factory.mktemp("peers")))

    def entry(name: str, workload: str = "puzzle", note: str = "") -> Entry:
        try:
            factory = peers.factory(name) if name in peers.BATCHES else None
        except MissingToolchain as error:
            referee.skip(name, str(error))
        games = peers.BATCHES.get(name) or batch(name, workload)
        return referee.running(Side(name, note, games), workload, factory)

    return entry


@pytest.mark.parametrize(
    ("backend", "rival", "note"),
    [
        ("r", "python", ""),
        ("rcpp", "r", ""),
        ("cython", "python", "a call a game"),
        ("rcpp-looped", "r", ""),
        ("cython", "python", ""),
        ("c++", "python", ""),
    ],
)
def test_port(
    stopwatch: Stopwatch, referee: Referee, enter: Enter, backend: str, rival: str, note: str
) -> None:
    entry = enter(backend)
    if note:
        simulator = referee.admit(backend)
        call = partial(monte.Simulator.run, simulator, 2000)
        entry = referee.entry(Side(backend, note, 2000), call, [simulator.seed])
    stopwatch("peers-ports", f"against {rival} {note}".strip(), entry, enter(rival))


@pytest.mark.parametrize(("backend", "workload", "rival"), GOALS)
def test_goal(stopwatch: Stopwatch, enter: Enter, backend: str, workload: str, rival: str) -> None:
    pair = enter(backend, workload), enter(rival, workload)
    stopwatch("peers-goals", f"against {rival}", *pair, goal=GOALS[backend, workload, rival])


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_goal_on_any_cpu(
    stopwatch: Stopwatch, enter: Enter, backend: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    other = enter("c++")
    enter(backend)  # verified on the path that the other benchmarks use; this one is, once timed
    monkeypatch.setenv("MONTE_SIMD", "baseline")
    stopwatch("peers-goals", "against c++ baseline", enter(backend, note="baseline"), other, goal=8)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_goal_over_avx2(
    stopwatch: Stopwatch, enter: Enter, backend: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    timed = enter(backend, note="avx512")
    from monte.backends.cython_tuned import simd_path

    if simd_path() != "avx512":
        pytest.skip("this CPU has no AVX-512")
    monkeypatch.setenv("MONTE_SIMD", "avx2")
    stopwatch("peers-goals", "avx512 against avx2", timed, enter(backend, note="avx2"), goal=1.7)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_floor(stopwatch: Stopwatch, enter: Enter, backend: str) -> None:
    """Only the random bits: 16 for each game on each turn that its strip can last."""
    timed = enter(backend)
    from monte.backends.cython_tuned import KERNELS, simd_path

    odds = monte.solve(GAMES["puzzle"])
    turns = max(turn for turn, chance in enumerate(odds.win_by_turn, 1) if chance)
    kernel = KERNELS[simd_path()]
    steps = timed.side.games * turns * 2 // kernel.GAMES_AT_ONCE
    bits = partial(kernel.random_bits, generators(1), steps, np.zeros(16, np.uint64))
    floor = Entry(Side("its random bits", games=timed.side.games), bits)
    stopwatch("peers-goals", "against its random bits", timed, floor)
