"""The card game's fixtures.

Our plugin runs a test many times, in short visits, and pytest makes its fixtures anew
for each. Whatever must last from one visit to the next is in its `Prepared`.
"""

import itertools
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import partial

import pytest
from card_options import FAILURES, PYTHONS, SEED
from pytest_benchmark.fixture import BenchmarkFixture

from monte import Game, Simulator, Tally
from monte.backends import BackendError, load_backend
from monte.checking.corner_cases import sample
from monte.checking.timed_games import (
    GAMES,
    OddsVerifier,
    batch,
    check_before_timing,
    fingerprint,
)
from monte.compat.numba_events import when_numba_compiles
from monte.measure.code_size import lines_of_code
from monte.measure.interpreters import Interpreter
from monte.measure.markers import asks_for_visits, contender_of
from monte.measure.revision import revision_of
from monte.measure.sweeps import Sweeps
from monte.schema import Document
from monte.simulation import derive_seed
from monte.system.errors import ContenderError, blaming

ROUNDS_A_VISIT = 4  # the first finds the caches cold
ROUNDS_IN_THE_ONLY_VISIT = 100

Factory = Callable[[Game, int], Simulator]
GamesChecked = dict[tuple[str, str], int]  # by workload and method


@dataclass
class Prepared:
    """What a test sets up on its first visit, and uses again on every later one."""

    contender: str  # whose code is timed
    workload: str
    simulator: Simulator  # warmed up
    games_checked: GamesChecked  # before any timing
    seeds: list[int]  # all that the test was given, for the report
    verifier: OddsVerifier | None = None  # it holds the tallies of all the visits


PREPARED = pytest.StashKey[Prepared]()


# What a test asks for.


@pytest.fixture
def simulator(prepared: Prepared) -> Simulator:
    """A warm one, of a backend that has passed every workload by both methods."""
    return prepared.simulator


@pytest.fixture
def games(batches: Callable[[str], int], workload: str) -> int:
    """As many as take the simulator about a millisecond."""
    return batches(workload)


@pytest.fixture
def rounds(sweeps: Sweeps | None, request: pytest.FixtureRequest) -> int:
    is_revisited = sweeps and asks_for_visits(request.node)
    return ROUNDS_A_VISIT if is_revisited else ROUNDS_IN_THE_ONLY_VISIT


@pytest.fixture
def new_seed(prepared: Prepared, seeds: Iterator[int]) -> Callable[[], int]:
    """The report records each one that a test is given."""

    def next_seed() -> int:
        seed = next(seeds)
        prepared.seeds.append(seed)
        return seed

    return next_seed


@dataclass
class OddsCheck:
    """Tests what a benchmark played against the exact odds."""

    prepared: Prepared
    info: Document  # the benchmark's `extra_info`
    request: pytest.FixtureRequest
    sweeps: Sweeps | None

    def check(self, tallies: list[Tally], games: int | None = None) -> None:
        """Each must be of so many games, or else of `extra_info["games"]`.

        A few games show little, so under our plugin those of all the test's visits are
        tested together, after the last.
        """
        verifier = self.prepared.verifier or self._begin(games or self.info["games"])
        for tally in tallies:
            verifier.take(tally)
        if not self.sweeps:
            self.info.update(_verified(verifier))

    def _begin(self, games: int) -> OddsVerifier:
        prepared = self.prepared
        method = self.info.get("method", "")
        self.info.update(
            backend=prepared.contender,
            workload=prepared.workload,
            fingerprint=fingerprint(prepared.workload, method) if method else "",
            revision=self.request.getfixturevalue("revision"),
            lines_of_code=self.request.getfixturevalue("lines"),
        )
        called = "play" if method.startswith("play") else "run"
        verifier = OddsVerifier(
            prepared.workload,
            games,
            games_before=prepared.games_checked[prepared.workload, called],
            seeds=prepared.seeds,
        )
        prepared.verifier = verifier
        if self.sweeps:
            self.sweeps.check_at_the_end(
                self.request.node, partial(_verified, verifier)
            )
        return verifier


def _verified(verifier: OddsVerifier) -> Document:
    return {"verification": asdict(verifier.verdict())}


@pytest.fixture
def odds(
    prepared: Prepared,
    benchmark: BenchmarkFixture,
    request: pytest.FixtureRequest,
    sweeps: Sweeps | None,
) -> OddsCheck:
    return OddsCheck(prepared, benchmark.extra_info, request, sweeps)


# What is timed. A test's parameter, or its file's fixture, of the same name overrides.


@pytest.fixture
def backend() -> str:
    return ""


@pytest.fixture
def workload() -> str:
    return "puzzle"


@pytest.fixture
def contender(request: pytest.FixtureRequest, backend: str) -> str:
    """Whose code is timed. One that has already failed is not run again."""
    name = contender_of(request.node)
    if failure := request.config.stash[FAILURES].get(name):
        raise ContenderError(failure.cause, kind=failure.kind, who=name)
    return name


@pytest.fixture
def backend_class(contender: str) -> Factory:
    try:
        return load_backend(contender)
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
def revision(simulator: Simulator) -> str:
    return revision_of(type(simulator))


@pytest.fixture
def lines(simulator: Simulator) -> int | None:
    return lines_of_code(type(simulator), interface=Simulator)


# The first visit.


@pytest.fixture
def prepared(
    request: pytest.FixtureRequest,
    contender: str,
    workload: str,
    simulator_class: Factory,
    batches: Callable[[str], int],
    checked: dict[str, GamesChecked],
    seeds: Iterator[int],
    quick: bool,
    sweeps: Sweeps | None,
) -> Prepared:
    stash = request.node.stash
    if PREPARED in stash:
        return stash[PREPARED]

    def announce_compiling() -> None:
        if sweeps:
            sweeps.announce(f"Numba is compiling {contender}.")

    with blaming(contender), when_numba_compiles(announce_compiling):
        if contender not in checked:
            checked[contender] = check_before_timing(
                simulator_class, batches, seeds, quick
            )
        seed = next(seeds)
        warm = simulator_class(GAMES[workload], seed)
        sample(warm, "run", 1)
    stash[PREPARED] = Prepared(contender, workload, warm, checked[contender], [seed])
    return stash[PREPARED]


# What the whole session shares.


@pytest.fixture(scope="session")
def checked() -> dict[str, GamesChecked]:
    """The contenders that have passed the check before timing."""
    return {}


@pytest.fixture(scope="session")
def seeds(pytestconfig: pytest.Config) -> Iterator[int]:
    """Of 48 bits, which survive any JSON."""
    first = pytestconfig.stash[SEED]
    return (derive_seed(first, index) >> 16 for index in itertools.count(1))


@pytest.fixture(scope="session")
def sweeps(pytestconfig: pytest.Config) -> Sweeps | None:
    """Our plugin, unless it is switched off or has nothing to time."""
    plugin = pytestconfig.pluginmanager.get_plugin("monte")
    return plugin if plugin and plugin.is_sweeping else None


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
