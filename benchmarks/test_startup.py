"""How long does a fresh process take to give its first result, and in how much memory?"""

import pytest
from card_referee import Referee, Stopwatch

from monte import Tally
from monte.puzzle.workloads import OddsJudge
from monte.schema import Side
from monte.timing.probe import in_fresh_process

JITTED = ["numba", "numba-tuned"]
SCRIPT = """
import sys
import monte

tally = monte.simulate(monte.Game("red", "blue"), int(sys.argv[2]), sys.argv[1], int(sys.argv[3]))
result = tally.wins_by_turn, tally.losses_by_turn, tally.draws
"""


def time_startup(stopwatch: Stopwatch, referee: Referee, side: Side, cold: bool = False) -> None:
    seeds, info = [], {"cold": cold}

    def first_result() -> Tally:
        seeds.append(referee.new_seed())
        cache = {"NUMBA_CACHE_DIR": str(referee.folders.mktemp("cache"))} if cold else {}
        counts, info["peak_memory"] = in_fresh_process(SCRIPT, side.backend, 1, seeds[-1], **cache)
        return Tally(*counts)

    visits = 1 if referee.quick or side.backend in JITTED else 3
    entry = referee.entry(side, first_result, seeds)
    stopwatch("startup", f"startup {side.note}".strip(), entry, info=info, visits=visits, rounds=1)


@pytest.mark.only(fifths=lambda quick, backend: 2 if quick else 3)
def test_startup(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    referee.admit(backend)  # which also fills Numba's cache
    if backend in JITTED:
        from monte.backends.numba_plain import play_games

        if play_games.stats.cache_path is None:
            why = "Numba keeps no cache here; set NUMBA_CACHE_DIR, and no other NUMBA_ setting"
            referee.skip("warm cache", why)
    time_startup(stopwatch, referee, Side(backend, "warm cache" if backend in JITTED else ""))


@pytest.mark.parametrize("backend", JITTED)
@pytest.mark.only(fifths=lambda quick, backend: 1 if quick else 2)
def test_startup_cold(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    referee.admit(backend)
    time_startup(stopwatch, referee, Side(backend, "cold cache"), cold=True)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numba-tuned", "cython-tuned"])
def test_memory_does_not_grow(referee: Referee, backend: str) -> None:
    referee.admit(backend)
    peaks = []
    for games in (10**9, 10**10):
        counts, peak = in_fresh_process(SCRIPT, backend, games, 1)
        judge = OddsJudge("puzzle", games, "simulate()")
        judge.take(Tally(*counts))
        judge.verdict()
        print(f"{backend}: {peak / 1e6:.1f} MB at {games:,} games")
        peaks.append(peak)
    assert peaks[1] <= 1.1 * peaks[0]
