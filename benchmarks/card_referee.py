"""No timing is kept for a wrong answer: backends are tested before, and so is what was timed."""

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
from monte.puzzle.check import sample
from monte.puzzle.workloads import GAMES, OddsJudge, batch
from monte.schema import Side
from monte.simulation import derive_seed
from monte.timing.interpreters import Interpreter
from monte.timing.session import Session
from monte.timing.visits import Entry

SPREAD_BATCHES, SPREAD_GAMES = 12, 256  # the least in which the spread test has power
TUNED = ["python-tuned", "numpy-tuned", "numba-tuned", "cython-tuned"]

Factory = Callable[[Game, int], Simulator]
Call = Callable[[], Tally]
Stopwatch = Callable[..., None]


@dataclass
class Referee:
    session: Session
    quick: bool
    lasting: ExitStack  # for pools and other programs, which stay until their rows are timed
    folders: pytest.TempPathFactory
    pythons: dict[str, Interpreter]
    tested: dict[tuple[str, str, str], int] = field(default_factory=dict)  # games
    revisions: dict[str, str] = field(default_factory=dict)
    seconds_a_game: dict[str, float] = field(default_factory=dict)
    seeds_given: int = 0

    def admit(
        self, name: str, workload: str = "puzzle", factory: Factory | None = None, games: int = 0
    ) -> Simulator:
        """A warm simulator, once the backend has passed on every workload and by both methods."""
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

    def entry(self, side: Side, call: Call, seeds: list[int], workload: str = "puzzle") -> Entry:
        """`call` plays `side.games` games and returns their tally."""
        before = self.tested[side.backend, workload, "run"]
        return Entry(side, call, OddsJudge(workload, side.games, games_before=before, seeds=seeds))

    def running(self, side: Side, work: str = "puzzle", factory: Factory | None = None) -> Entry:
        simulator = self.admit(side.backend, work, factory, side.games if factory else 0)
        return self.entry(side, partial(simulator.run, side.games), [simulator.seed], work)

    def new_seed(self) -> int:
        self.seeds_given += 1
        return derive_seed(self.session.seed, self.seeds_given) >> 16  # 48 bits survive any JSON

    def skip(self, name: str, reason: str) -> NoReturn:
        self.session.header.skipped[name] = reason
        pytest.skip(reason)

    def _test(self, name: str, factory: Factory, size: int) -> None:
        plays = 400 if self.quick else 1500
        for workload, game in GAMES.items():
            games, calls = size or batch(name, workload), 4
            if workload == "puzzle":
                games, calls = max(games // 2, SPREAD_GAMES), SPREAD_BATCHES
            for method, each, count in ("run", games, calls), ("play", plays, 1):
                simulator = factory(game, self.new_seed())
                judge = OddsJudge(workload, each, f"{method}()")
                for _ in range(count):
                    started = time.perf_counter()
                    judge.take(sample(simulator, method, each))
                    if (workload, method) == ("puzzle", "run"):
                        self.seconds_a_game[name] = (time.perf_counter() - started) / each
                self.tested[name, workload, method] = judge.verdict().games_after
