"""How long does a new process take to give its first result, and in how much memory?"""

from pathlib import Path

import pytest

from monte import Tally
from monte.checking.timed_games import OddsVerifier
from monte.measure.cold_start import in_new_process

JITTED = ["numba", "numba-tuned"]
SCRIPT = str(Path(__file__).with_name("first_game.py"))

# That tests the backend, and so also fills Numba's cache.
pytestmark = pytest.mark.usefixtures("simulator")


def numba_keeps_a_cache() -> bool:
    from monte.backends.numba_plain import play_games

    return play_games.stats.cache_path is not None


@pytest.mark.visits(count=1.4, if_quick=0.4)
def test_startup(benchmark, backend, new_seed, odds):
    note = "warm cache" if backend in JITTED else ""
    if note and not numba_keeps_a_cache():
        pytest.skip(
            "Numba keeps no cache here; set NUMBA_CACHE_DIR, and no other setting"
        )
    benchmark.group = "startup"
    benchmark.extra_info.update(method=f"startup {note}".strip(), note=note, games=1)
    result = benchmark.pedantic(in_new_process, (SCRIPT, backend, 1, new_seed()))
    benchmark.extra_info["peak_memory"] = result.peak_memory
    odds.check([Tally(*result.value)])


@pytest.mark.parametrize("backend", JITTED)
@pytest.mark.visits(count=0.4, if_quick=0.2)
def test_startup_cold(benchmark, backend, new_seed, odds, tmp_path, sweeps):
    if sweeps:
        sweeps.announce(f"Numba is compiling {backend}, to time a cold start.")
    benchmark.group = "startup"
    benchmark.extra_info.update(
        method="startup cold cache", note="cold cache", games=1, cold=True
    )
    empty_cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    arguments = (SCRIPT, backend, 1, new_seed())
    result = benchmark.pedantic(in_new_process, arguments, empty_cache)
    benchmark.extra_info["peak_memory"] = result.peak_memory
    odds.check([Tally(*result.value)])


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numba-tuned", "cython-tuned"])
def test_memory_does_not_grow(backend):
    peaks = []
    for games in (10**9, 10**10):
        result = in_new_process(SCRIPT, backend, games, 1)
        verifier = OddsVerifier("puzzle", games, "simulate()")
        verifier.take(Tally(*result.value))
        verifier.verdict()
        print(f"{backend}: {result.peak_memory / 1e6:.1f} MB at {games:,} games")
        peaks.append(result.peak_memory)
    assert peaks[1] <= 1.1 * peaks[0]
