"""How do our backends stand against R, Rcpp and C++? Each pair is visited together."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pytest
from card_referee import Referee
from card_stopwatch import Stopwatch, Timed, running
from card_work import GAMES, batch
from peers import MissingToolchain, Peers

import monte
from monte.schema import Side

pytestmark = pytest.mark.peers

Enter = Callable[..., Timed]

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


def cpu_path() -> str:
    from monte.backends.cython_tuned import simd_path

    return simd_path()


@pytest.fixture(scope="session")
def peers(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Peers]:
    with Peers(tmp_path_factory.mktemp("peers")) as built:
        yield built


@pytest.fixture
def enter(referee: Referee, peers: Peers) -> Enter:
    def entry(name: str, workload: str = "puzzle", note: str = "") -> Timed:
        try:
            factory = peers.factory(name) if name in peers.BATCHES else None
        except MissingToolchain as error:
            referee.skip(name, str(error))
        games = peers.BATCHES.get(name) or batch(name, workload)
        simulator = referee.admit(name, workload, factory, games if factory else 0)
        if note == "a call a game":
            call = partial(monte.Simulator.run, simulator, 2000)
            return Timed(Side(name, note, 2000), call, [simulator.seed])
        return running(name, simulator, games, note)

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
def test_port(stopwatch: Stopwatch, enter: Enter, backend: str, rival: str, note: str) -> None:
    timed, method = enter(backend, note=note), f"against {rival} {note}".strip()
    stopwatch.time(timed, "peers-ports", "puzzle", method, rival=enter(rival))


@pytest.mark.parametrize(("backend", "workload", "rival"), GOALS)
def test_goal(stopwatch: Stopwatch, enter: Enter, backend: str, workload: str, rival: str) -> None:
    timed, other = enter(backend, workload), enter(rival, workload)
    goal = GOALS[backend, workload, rival]
    stopwatch.time(timed, "peers-goals", workload, f"against {rival}", rival=other, goal=goal)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_goal_on_any_cpu(
    stopwatch: Stopwatch, enter: Enter, backend: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    other = enter("c++")
    enter(backend)  # verified on the path that the other benchmarks use; this one is, once timed
    monkeypatch.setenv("MONTE_SIMD", "baseline")
    timed = enter(backend, note="baseline")
    stopwatch.time(timed, "peers-goals", "puzzle", "against c++ baseline", rival=other, goal=8)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_goal_over_avx2(
    stopwatch: Stopwatch, enter: Enter, backend: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    timed = enter(backend, note="avx512")
    if cpu_path() != "avx512":
        pytest.skip("this CPU has no AVX-512")
    monkeypatch.setenv("MONTE_SIMD", "avx2")
    other = enter(backend, note="avx2")
    stopwatch.time(timed, "peers-goals", "puzzle", "avx512 against avx2", rival=other, goal=1.7)


@pytest.mark.parametrize("backend", ["cython-tuned"])
def test_floor(stopwatch: Stopwatch, enter: Enter, backend: str) -> None:
    """Only the random bits: 16 for each game on each turn that its strip can last."""
    timed = enter(backend)
    from monte.backends.cython_tuned import KERNELS

    odds = monte.solve(GAMES["puzzle"])
    turns = max(turn for turn, chance in enumerate(odds.win_by_turn, 1) if chance)
    kernel = KERNELS[cpu_path()]
    state = np.random.default_rng(1).integers(2**64, size=(4, 16), dtype=np.uint64)
    steps = timed.side.games * turns * 2 // kernel.GAMES_AT_ONCE
    bits = partial(kernel.random_bits, state, steps, np.zeros(16, np.uint64))
    floor = Timed(Side("its random bits", games=timed.side.games), bits, plays=False)
    stopwatch.time(timed, "peers-goals", "puzzle", "against its random bits", rival=floor)
