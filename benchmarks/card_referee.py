"""No timing is kept for a wrong answer: backends are tested before, and so is what was timed."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

import pytest
from card_work import GAMES, batch

from monte.backends import BackendError, Simulator, checked_tally, load_backend
from monte.backends.revision import revision_of
from monte.checking import significance
from monte.checking.backends import sample
from monte.exact import Odds
from monte.game import Game
from monte.schema import Verification
from monte.simulation import derive_seed, empty_tally
from monte.tally import Tally
from monte.timing.plugin import failing_the_test
from monte.timing.session import WRONGLY_REFUSED, Session

SPREAD_BATCHES, SPREAD_GAMES = 12, 256  # the least in which the spread test has power

Factory = Callable[[Game, int], Simulator]


@dataclass
class OddsJudge:
    """Tests the tallies of calls of one size against the exact odds, and against each other."""

    workload: str
    odds: Odds
    games: int
    source: str = "timed games"
    games_before: int = 0
    seeds: list[int] = field(default_factory=list)
    afterwards: Callable[[], Tally] | None = None  # for calls whose results cannot be kept
    tallies: list[Tally] = field(default_factory=list)

    def take(self, result: object) -> None:
        self.tallies.append(checked_tally(result, self.games, GAMES[self.workload].turns))

    def verdict(self) -> Verification:
        game, odds = GAMES[self.workload], self.odds
        total = self.afterwards() if self.afterwards else sum(self.tallies, empty_tally(game))
        evidence = significance.against_odds(total, odds), significance.spread(self.tallies, odds)
        for found in evidence:
            if found.p_value <= WRONGLY_REFUSED:
                raise BackendError(
                    f"wrong answer on {self.workload}, {self.source}: {found.detail}"
                )
        return Verification(
            games_before=self.games_before,
            games_after=total.games,
            p_value=min(1.0, len(evidence) * min(found.p_value for found in evidence)),
            seeds=self.seeds,
            expected=float(odds.win),
            observed=total.win_rate,
            smallest_bias=significance.smallest_bias(odds, total.games, WRONGLY_REFUSED),
        )


@dataclass
class Referee:
    session: Session
    odds: dict[str, Odds]
    plays: int  # calls of play() to test on each workload
    tested: dict[str, dict[tuple[str, str], int]] = field(default_factory=dict)
    seconds_a_game: dict[str, float] = field(default_factory=dict)
    revisions: dict[str, str] = field(default_factory=dict)
    seeds_given: int = 0

    def admit(
        self, name: str, workload: str, factory: Factory | None = None, games: int = 0
    ) -> Simulator:
        """A warm simulator, once the backend has passed on every workload and by both methods."""
        if not factory and name not in self.session.failed:
            try:
                factory = load_backend(name)
            except BackendError as error:
                self.skip(name, str(error))
        with failing_the_test(), self.session.watching(name):
            if name not in self.tested:
                self.tested[name] = self._test(name, factory, games)
            simulator = factory(GAMES[workload], self.new_seed())
            sample(simulator, "run", 1)
        if name not in self.revisions:
            self.revisions[name] = revision_of(type(simulator))
        return simulator

    def new_seed(self) -> int:
        self.seeds_given += 1
        return derive_seed(self.session.seed, self.seeds_given) >> 16  # 48 bits survive any JSON

    def skip(self, name: str, reason: str) -> NoReturn:
        self.session.skipped[name] = reason
        pytest.skip(reason)

    def _test(self, name: str, factory: Factory, size: int) -> dict[tuple[str, str], int]:
        played = {}
        for workload, game in GAMES.items():
            games, calls = size or batch(name, workload), 4
            if workload == "puzzle":
                games, calls = max(games // 2, SPREAD_GAMES), SPREAD_BATCHES
            for method, each, count in ("run", games, calls), ("play", self.plays, 1):
                simulator = factory(game, self.new_seed())
                judge = OddsJudge(workload, self.odds[workload], each, f"{method}()")
                for _ in range(count):
                    started = time.perf_counter()
                    judge.take(sample(simulator, method, each))
                    if (workload, method) == ("puzzle", "run"):
                        self.seconds_a_game[name] = (time.perf_counter() - started) / each
                played[workload, method] = judge.verdict().games_after
        return played
