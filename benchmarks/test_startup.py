"""How long does a new process take to give its first result, and in how much memory?"""

import pytest
from card_referee import Referee, Stopwatch, playing

from monte import Tally
from monte.puzzle.workloads import OddsVerifier
from monte.timing.probe import in_new_process
from monte.timing.visits import Visits

JITTED = ["numba", "numba-tuned"]
SCRIPT = """
import sys
import monte

backend, games, seed = sys.argv[1:]
tally = monte.simulate(monte.Game("red", "blue"), int(games), backend, int(seed))
result = tally.wins_by_turn, tally.losses_by_turn, tally.draws
"""


def time_startup(
    stopwatch: Stopwatch, referee: Referee, backend: str, note: str, cold: bool = False
) -> None:
    seeds = []

    def first_result() -> Tally:
        seeds.append(referee.new_seed())
        environment = {}
        if cold:
            environment["NUMBA_CACHE_DIR"] = str(referee.folders.mktemp("cache"))
        result = in_new_process(SCRIPT, backend, 1, seeds[-1], **environment)
        own.note(peak_memory=result.peak_memory)
        return Tally(*result.value)

    own = referee.measure(playing(backend, note=note), first_result, seeds)
    own.note(cold=cold)
    count = 1 if referee.quick or backend in JITTED else 3
    method = f"startup {note}".strip()
    stopwatch.add("startup", method, own, visits=Visits(count, rounds=1))


@pytest.mark.only(fifths=lambda quick, backend: 2 if quick else 3)
def test_startup(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    referee.admit(backend)  # which also fills Numba's cache
    note = ""
    if backend in JITTED:
        from monte.backends.numba_plain import play_games

        note = "warm cache"
        if play_games.stats.cache_path is None:
            referee.skip(
                note,
                "Numba keeps no cache here; set NUMBA_CACHE_DIR, and no other NUMBA_ "
                "setting",
            )
    time_startup(stopwatch, referee, backend, note)


@pytest.mark.parametrize("backend", JITTED)
@pytest.mark.only(fifths=lambda quick, backend: 1 if quick else 2)
def test_startup_cold(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    referee.admit(backend)
    time_startup(stopwatch, referee, backend, "cold cache", cold=True)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numba-tuned", "cython-tuned"])
def test_memory_does_not_grow(referee: Referee, backend: str) -> None:
    referee.admit(backend)
    peaks = []
    for games in (10**9, 10**10):
        result = in_new_process(SCRIPT, backend, games, 1)
        verifier = OddsVerifier("puzzle", games, "simulate()")
        verifier.take(Tally(*result.value))
        verifier.verdict()
        print(f"{backend}: {result.peak_memory / 1e6:.1f} MB at {games:,} games")
        peaks.append(result.peak_memory)
    assert peaks[1] <= 1.1 * peaks[0]
