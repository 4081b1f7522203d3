"""The card game's fixtures. A test may be visited many times, so most of them last."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import pytest
from card_options import FAILURES, PYTHONS, SEED
from pytest_benchmark.fixture import BenchmarkFixture

from monte import Game, Simulator, Tally
from monte.backends import BackendError, load_backend
from monte.backends.code_size import lines_of_code
from monte.backends.revision import revision_of
from monte.checking.backends.corner_cases import sample
from monte.checking.backends.timed_games import (
    GAMES,
    OddsVerifier,
    batch,
    check_before_timing,
    fingerprint,
)
from monte.measure.interpreters import Interpreter
from monte.measure.markers import asks_for_visits, contender_of
from monte.measure.sweeps import Sweeps
from monte.schema import Document
from monte.simulation import derive_seed
from monte.system.errors import ContenderError, blaming
from monte.system.numba_compiling import when_numba_compiles

ROUNDS_A_VISIT = 4  # the first finds the caches cold
ROUNDS_IN_THE_ONLY_VISIT = 100

Factory = Callable[[Game, int], Simulator]
Once = Callable[[str, Callable[[], Any]], Any]


@pytest.fixture(scope="session")
def sweeps(pytestconfig: pytest.Config) -> Sweeps | None:
    """Our plugin, unless it is switched off or has nothing to time."""
    plugin = pytestconfig.pluginmanager.get_plugin("monte")
    return plugin if plugin and plugin.is_sweeping else None


@pytest.fixture
def rounds(sweeps: Sweeps | None, request: pytest.FixtureRequest) -> int:
    is_revisited = sweeps and asks_for_visits(request.node)
    return ROUNDS_A_VISIT if is_revisited else ROUNDS_IN_THE_ONLY_VISIT


@pytest.fixture(scope="session")
def quick(pytestconfig: pytest.Config) -> bool:
    return pytestconfig.getoption("quick")


@pytest.fixture(scope="session")
def pythons(pytestconfig: pytest.Config) -> dict[str, Interpreter]:
    return pytestconfig.stash[PYTHONS]


@pytest.fixture(scope="session")
def lasting() -> Iterator[ExitStack]:
    """For pools and other programs, which must outlive each visit."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture(scope="session")
def memory() -> dict[str, dict[str, Any]]:
    """By the test, or the contender, that it is kept for."""
    return defaultdict(dict)


@pytest.fixture
def once(memory: dict[str, dict[str, Any]], request: pytest.FixtureRequest) -> Once:
    """`once(name, make)` gives the same thing on each of this test's visits."""
    kept = memory[request.node.nodeid]

    def made(name: str, make: Callable[[], Any]) -> Any:  # noqa: ANN401
        if name not in kept:
            kept[name] = make()
        return kept[name]

    return made


@pytest.fixture(scope="session")
def seeds(pytestconfig: pytest.Config) -> Iterator[int]:
    """Of 48 bits, which survive any JSON."""
    first = pytestconfig.stash[SEED]
    return (derive_seed(first, index) >> 16 for index in itertools.count(1))


@pytest.fixture
def new_seed(seeds: Iterator[int], once: Once) -> Callable[[], int]:
    """The report records each one that a test is given."""
    given = once("seeds", list)

    def next_seed() -> int:
        given.append(next(seeds))
        return given[-1]

    return next_seed


@pytest.fixture
def backend() -> str:
    """Unless the test has a parameter of this name, as it usually has."""
    return ""


@pytest.fixture
def contender(request: pytest.FixtureRequest, backend: str) -> str:
    """Whose code is timed. One that has already failed is not run again."""
    name = contender_of(request.node)
    if failure := request.config.stash[FAILURES].get(name):
        raise ContenderError(failure.cause, kind=failure.kind, who=name)
    return name


@pytest.fixture
def workload() -> str:
    """Unless the test has a parameter of this name."""
    return "puzzle"


@pytest.fixture
def backend_class(contender: str, once: Once) -> Factory:
    try:
        return once("class", lambda: load_backend(contender))
    except BackendError as error:
        pytest.skip(str(error))


@pytest.fixture
def simulator_class(backend_class: Factory) -> Factory:
    return backend_class


@pytest.fixture
def batches(contender: str) -> Callable[[str], int]:
    """For a workload, the games that take about a millisecond."""
    return partial(batch, contender)


@pytest.fixture
def games(batches: Callable[[str], int], workload: str, once: Once) -> int:
    return once("games", lambda: batches(workload))


@pytest.fixture
def simulator(
    request: pytest.FixtureRequest,
    contender: str,
    simulator_class: Factory,
    batches: Callable[[str], int],
    workload: str,
    once: Once,
    sweeps: Sweeps | None,
) -> Simulator:
    """A warm one, of a contender that has passed every workload by both methods."""

    def announce_compiling() -> None:
        if sweeps:
            sweeps.announce(f"Numba is compiling {contender}.")

    def make() -> Simulator:
        value_of = request.getfixturevalue
        kept = value_of("memory")[contender]
        with blaming(contender), when_numba_compiles(announce_compiling):
            if "tested" not in kept:
                kept["tested"] = check_before_timing(
                    simulator_class, batches, value_of("seeds"), value_of("quick")
                )
            warm = simulator_class(GAMES[workload], value_of("new_seed")())
            sample(warm, "run", 1)
        return warm

    return once("simulator", make)


@pytest.fixture
def revision(simulator: Simulator, once: Once) -> str:
    return once("revision", lambda: revision_of(type(simulator)))


@pytest.fixture
def lines(simulator: Simulator) -> int | None:
    return lines_of_code(type(simulator))


@dataclass
class Odds:
    """Tests what a benchmark played against the exact odds."""

    request: pytest.FixtureRequest
    info: Document  # the benchmark's `extra_info`
    once: Once

    def check(self, tallies: list[Tally], games: int | None = None) -> None:
        """Each must be of so many games, or else of `extra_info["games"]`.

        A few games show little, so under our plugin those of all the test's visits are
        tested together, after the last.
        """
        verifier = self.once(
            "verifier", lambda: self._begin(games or self.info["games"])
        )
        for tally in tallies:
            verifier.take(tally)
        if not self.once("checks later", lambda: self._check_later(verifier)):
            self.info.update(_verified(verifier))

    def _begin(self, games: int) -> OddsVerifier:
        value_of = self.request.getfixturevalue
        contender = value_of("contender")
        workload = value_of("workload")
        method = self.info.get("method", "")
        self.info.update(
            backend=contender,
            workload=workload,
            fingerprint=fingerprint(workload, method) if method else "",
            revision=value_of("revision"),
            lines_of_code=value_of("lines"),
        )
        tested = value_of("memory")[contender]["tested"]
        before = tested[workload, "play" if method.startswith("play") else "run"]
        seeds = self.once("seeds", list)
        return OddsVerifier(workload, games, games_before=before, seeds=seeds)

    def _check_later(self, verifier: OddsVerifier) -> bool:
        sweeps = self.request.getfixturevalue("sweeps")
        if sweeps:
            sweeps.check_at_the_end(self.request.node, lambda: _verified(verifier))
        return bool(sweeps)


def _verified(verifier: OddsVerifier) -> Document:
    return {"verification": asdict(verifier.verdict())}


@pytest.fixture
def odds(
    request: pytest.FixtureRequest, benchmark: BenchmarkFixture, once: Once
) -> Odds:
    return Odds(request, benchmark.extra_info, once)
