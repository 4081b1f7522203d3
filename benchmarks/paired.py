"""The throughput rows for `monte versus`. Any release runs it, so it uses only public names."""

import json
import os
import secrets
from typing import Any

import pytest

import monte

ROWS = json.loads(os.environ["MONTE_PAIRED_ROWS"])


@pytest.mark.parametrize("row", ROWS)
def test_throughput(benchmark: Any, row: str) -> None:
    name, games, rules = ROWS[row]
    try:
        simulator = monte.load_backend(name)(monte.Game(**rules), secrets.randbits(48))
    except monte.BackendError as error:
        pytest.skip(str(error))
    # These are tested before the timing starts, and all of them once it has ended.
    tallies = benchmark.extra_info["monte"] = [simulator.run(games) for _ in range(4)]
    benchmark(lambda: tallies.append(simulator.run(games)))
