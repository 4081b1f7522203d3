"""No timing is kept for a wrong answer: we test before timing, and after."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn

import pytest

from monte import Game, Simulator, Tally
from monte.backends import BackendError, load_backend
from monte.backends.revision import revision_of
from monte.puzzle.check_games import sample
from monte.puzzle.workloads import GAMES, OddsVerifier, batch, fingerprint
from monte.schema import RowInfo
from monte.simulation import derive_seed
from monte.timing.interpreters import Interpreter
from monte.timing.plugin import Suite
from monte.timing.session import Session
from monte.timing.visits import Benchmark, Measurement, Visits

# The least in which the test of spread has power.
SPREAD_BATCHES = 12
SPREAD_GAMES = 256

TUNED = ["python-tuned", "numpy-tuned", "numba-tuned", "cython-tuned"]

Factory = Callable[[Game, int], Simulator]


@dataclass
class Referee:
    session: Session
    quick: bool
    lasting: ExitStack  # for pools and other programs, until their rows are timed
    folders: pytest.TempPathFactory
    pythons: dict[str, Interpreter]
    # By contender, workload and method.
    games_tested: dict[tuple[str, str, str], int] = field(default_factory=dict)
    revisions: dict[str, str] = field(default_factory=dict)
    seconds_a_game: dict[str, float] = field(default_factory=dict)
    seeds_given: int = 0

    def admit(
        self,
        name: str,
        workload: str = "puzzle",
        factory: Factory | None = None,
        games: int = 0,
    ) -> Simulator:
        """A warm simulator, once it has passed every workload by both methods."""
        if not factory and name not in self.session.failures:
            try:
                factory = load_backend(name)
            except BackendError as error:
                self.skip(name, str(error))
        with self.session.watching(name):
            if name not in self.seconds_a_game:
                self._test(name, factory, games)
            simulator = factory(GAMES[workload], self.new_seed())
            sample(simulator, "run", 1)
        if name not in self.revisions:
            self.revisions[name] = revision_of(type(simulator))
        return simulator

    def measure(
        self, info: RowInfo, call: Callable[[], Tally], seeds: list[int]
    ) -> Measurement:
        """`call` plays `info.games` games and returns their tally."""
        before = self.games_tested[info.backend, info.workload, "run"]
        verifier = OddsVerifier(
            info.workload, info.games, games_before=before, seeds=seeds
        )
        return Measurement(info, call, verifier)

    def measure_run(self, info: RowInfo, factory: Factory | None = None) -> Measurement:
        """Of a simulator's `run`."""
        games_to_test = info.games if factory else 0
        simulator = self.admit(info.backend, info.workload, factory, games_to_test)
        return self.measure(info, partial(simulator.run, info.games), [simulator.seed])

    def new_seed(self) -> int:
        self.seeds_given += 1
        seed = derive_seed(self.session.seed, self.seeds_given)
        return seed >> 16  # 48 bits survive any JSON

    def skip(self, name: str, reason: str) -> NoReturn:
        self.session.header.skipped[name] = reason
        pytest.skip(reason)

    def _test(self, name: str, factory: Factory, batch_size: int) -> None:
        plays = 400 if self.quick else 1500
        for workload in GAMES:
            games = batch_size or batch(name, workload)
            calls = 4
            if workload == "puzzle":
                games = max(games // 2, SPREAD_GAMES)
                calls = SPREAD_BATCHES
            seconds = self._test_method(name, factory, workload, "run", games, calls)
            self._test_method(name, factory, workload, "play", plays, calls=1)
            if workload == "puzzle":
                self.seconds_a_game[name] = seconds / games

    def _test_method(
        self,
        name: str,
        factory: Factory,
        workload: str,
        method: str,
        games: int,
        calls: int,
    ) -> float:
        """Returns the seconds that the last call took."""
        simulator = factory(GAMES[workload], self.new_seed())
        verifier = OddsVerifier(workload, games, f"{method}()")
        for _ in range(calls):
            started = time.perf_counter()
            verifier.take(sample(simulator, method, games))
            seconds = time.perf_counter() - started
        self.games_tested[name, workload, method] = verifier.verdict().games_after
        return seconds


@dataclass
class Stopwatch:
    """Enters one test's row, which is timed once all the rows are set up."""

    suite: Suite
    item: pytest.Item
    referee: Referee

    def add(
        self,
        group: str,
        method: str,
        own: Measurement,
        rival: Measurement | None = None,
        goal: float | None = None,
        visits: Visits | None = None,
    ) -> None:
        own.note(
            method=method,
            fingerprint=fingerprint(own.info.workload, method),
            revision=self.referee.revisions[own.contender],
        )
        # The same name from a checkout, an installed wheel and any working folder.
        fullname = f"benchmarks/{self.item.path.name}::{self.item.name}"
        params = parameters_of(self.item)
        row = Benchmark(fullname, group, own, rival, goal, visits or Visits(), params)
        self.suite.add(self.item, row)


def playing(
    contender: str, games: int = 1, workload: str = "puzzle", note: str = ""
) -> RowInfo:
    """What one call does."""
    return RowInfo(contender, note, games, workload=workload)


def parameters_of(item: pytest.Item) -> dict[str, object] | None:
    return item.callspec.params if hasattr(item, "callspec") else None
