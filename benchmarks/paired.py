"""The throughput rows for `monte versus`.

Any release may have to run this, so it uses only public names.
"""

import json
import os
import secrets

import pytest
from pytest_benchmark.fixture import BenchmarkFixture

import monte

ROWS = json.loads(os.environ["MONTE_PAIRED_ROWS"])
WARM_UP_CALLS = 4


@pytest.mark.parametrize("row", ROWS)
def test_throughput(benchmark: BenchmarkFixture, row: str) -> None:
    backend, games, rules = ROWS[row]
    try:
        new_simulator = monte.load_backend(backend)
    except monte.BackendError as error:
        pytest.skip(str(error))
    simulator = new_simulator(monte.Game(**rules), secrets.randbits(48))
    tallies = [simulator.run(games) for _ in range(WARM_UP_CALLS)]
    benchmark.extra_info["monte"] = tallies  # they are tested once the timing ends
    benchmark(lambda: tallies.append(simulator.run(games)))
