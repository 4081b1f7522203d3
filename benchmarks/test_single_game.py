"""What does one game cost when Python asks for one at a time? The R post's microbenchmark."""

import pytest

from monte.timing.referee import Referee
from monte.timing.stopwatch import Stopwatch


@pytest.mark.only(rule=lambda quick, backend: not backend.endswith("-tuned"))
def test_single_game(stopwatch: Stopwatch, referee: Referee, backend: str) -> None:
    stopwatch.time_play(backend, referee.admit(backend, "puzzle"), rounds=1000)
