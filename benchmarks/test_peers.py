"""How do our backends stand against R, Rcpp and C++? Each pair is timed in alternating slices."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pytest
from peers import MissingToolchain, Peers

import monte
from monte.agreement import sample
from monte.timing.referee import Referee
from monte.timing.stopwatch import Entry, Stopwatch
from monte.timing.workloads import WORKLOADS, pace

pytestmark = pytest.mark.peers

Enter = Callable[..., Entry]


@pytest.fixture(scope="session")
def peers(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Peers]:
    with Peers(tmp_path_factory.mktemp("peers")) as built:
        yield built


@pytest.fixture
def enter(referee: Referee, peers: Peers) -> Enter:
    def entry(name: str, workload: str = "puzzle", note: str = "") -> Entry:
        try:
            factory = peers.factory(name) if name in peers.PACES else None
        except MissingToolchain as error:
            referee.skip(name, str(error))
        simulator = referee.admit(name, workload, factory)
        if note == "a call a game":
            return Entry(name, partial(sample, simulator, "play", 2000), 2000, note)
        games = peers.PACES.get(name) or pace(name)
        return Entry(name, partial(simulator.run, games), games, note)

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
    stopwatch.time(timed, "peers-ports", "puzzle", method, 24, rival=enter(rival))


@pytest.mark.parametrize(
    ("backend", "workload", "rival", "goal"),
    [
        ("cython-tuned", "puzzle", "c++", 30),
        ("numba-tuned", "puzzle", "c++", 15),
        ("numpy-tuned", "puzzle", "c++", 3),
        ("python-tuned", "puzzle", "python", 2.5),
        ("cython", "puzzle", "c++", 0.667),  # within 1.5 times its time
        ("cython-tuned", "packs", "c++", 10),
        ("numba-tuned", "packs", "c++", 10),
    ],
)
def test_goal(
    stopwatch: Stopwatch, enter: Enter, backend: str, workload: str, rival: str, goal: float
) -> None:
    timed, other = enter(backend, workload), enter(rival, workload)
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
def test_floor(stopwatch: Stopwatch, enter: Enter, backend: str) -> None:
    """Only the random bits: 16 for each game on each turn that its tile can last."""
    timed = enter(backend)
    from monte.backends.cython_tuned import KERNELS, simd_path

    odds = monte.solve(WORKLOADS["puzzle"])
    turns = max(turn for turn, chance in enumerate(odds.win_by_turn, 1) if chance)
    state = np.random.default_rng(1).integers(2**64, size=(4, 4), dtype=np.uint64)
    steps = timed.games * turns * 16 // 256
    bits = partial(KERNELS[simd_path()].random_bits, state, steps, np.zeros(4, np.uint64))
    floor = Entry("its random bits", bits, timed.games, plays=False)
    stopwatch.time(timed, "peers-goals", "puzzle", "against its random bits", rival=floor)
