"""What does a game cost when Python asks for one at a time, as in the R post?"""

import pytest

from monte.checking.corner_cases import sample

# Reading the clock takes a third as long as the quickest game, so a round has many.
CALLS_A_ROUND = 200
GAMES_TESTED = 200


@pytest.mark.backends(where=lambda name: not name.endswith("-tuned"))
@pytest.mark.visits(count=16, if_quick=8)
def test_single_game(benchmark, simulator, rounds, odds):
    benchmark.group = "single-game"
    benchmark.extra_info.update(method="play in a loop", games=1)
    benchmark.pedantic(simulator.play, rounds=rounds, iterations=CALLS_A_ROUND)
    # To keep each result would cost as much as the call, so the next games are tested.
    odds.check([sample(simulator, "play", GAMES_TESTED)], games=GAMES_TESTED)
