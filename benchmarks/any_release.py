"""The fixtures that `monte versus` gives to test_throughput.py, as its conftest.py.

A side may be any release, so these use only public names. The tallies are tested by the
monte that compares the sides, and not by the side that played them.
"""

import json
import os
import secrets
from types import SimpleNamespace

import pytest

import monte

# For each backend and workload, the rules and the games in a call.
PLANS = json.loads(os.environ["MONTE_PLANS"])
WARM_UP_CALLS = 4


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "contender: has no effect here")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    metafunc.parametrize("backend", PLANS)


@pytest.fixture
def rounds() -> int:
    return 40


@pytest.fixture
def games(backend: str, workload: str) -> int:
    return PLANS[backend][workload]["games"]


@pytest.fixture
def simulator(backend: str, workload: str, games: int) -> monte.Simulator:
    try:
        simulator_class = monte.load_backend(backend)
    except monte.BackendError as error:
        pytest.skip(str(error))
    game = monte.Game(**PLANS[backend][workload]["rules"])
    warm = simulator_class(game, secrets.randbits(48))
    for _ in range(WARM_UP_CALLS):
        warm.run(games)
    return warm


@pytest.fixture
def odds(benchmark: object) -> SimpleNamespace:
    tallies = benchmark.extra_info["monte"] = []
    return SimpleNamespace(check=lambda played: tallies.extend(map(vars, played)))
