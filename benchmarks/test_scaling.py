"""How many games must a call play before the cost of calling stops mattering?"""

import pytest

from monte.checking.timed_games import batch

SIZES = [10**power for power in range(8)]

# In batches, which take about a millisecond each.
LONGEST_CALL = 1280
LONGEST_QUICK_CALL = 40
MOST_CALLS_A_ROUND = 20  # of short calls, which the clock alone would read too high


@pytest.mark.parametrize("games", SIZES)
@pytest.mark.visits(count=8, if_quick=2.4, seconds=0.05)
def test_scaling(benchmark, simulator, backend, games, rounds, odds, quick):
    batches = games / batch(backend)
    if batches > (LONGEST_QUICK_CALL if quick else LONGEST_CALL):
        pytest.skip("one call of so many games would take too long")
    calls = max(1, min(MOST_CALLS_A_ROUND, int(1 / batches)))
    method = f"run {games} in a loop" if calls > 1 else f"run {games}"

    benchmark.group = "scaling"
    benchmark.extra_info.update(method=method, games=games)
    tallies = []
    benchmark.pedantic(
        lambda: tallies.append(simulator.run(games)),
        rounds=rounds if batches <= 1 else 1,
        iterations=calls,
    )
    odds.check(tallies)
