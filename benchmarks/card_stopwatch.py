"""What a benchmark calls to put one row of card games in the timing session."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import pytest
from card_referee import OddsJudge, Referee
from card_work import GAMES, fingerprint

from monte import Simulator, Tally
from monte.schema import Rival, RowInfo, Side
from monte.timing.plugin import Suite
from monte.timing.session import Entry


@dataclass(frozen=True)
class Timed:
    """`call` plays `side.games` games and returns their tally."""

    side: Side
    call: Callable[[], object]
    seeds: list[int] = field(default_factory=list)
    plays: bool = True  # false for work that gives no tally
    afterwards: Callable[[], Tally] | None = None  # games to test, if the call must be timed bare


def running(backend: str, simulator: Simulator, games: int, note: str = "") -> Timed:
    return Timed(Side(backend, note, games), partial(simulator.run, games), [simulator.seed])


@dataclass(frozen=True)
class Stopwatch:
    suite: Suite
    referee: Referee
    item: pytest.Item
    quick: bool

    def time(
        self,
        timed: Timed,
        group: str,
        workload: str,
        method: str,
        rival: Timed | None = None,
        goal: float | None = None,
        cold: bool = False,
        **how: Any,
    ) -> None:
        """`how` is any of a Benchmark's settings: rounds, visits, weight and the like."""
        info = RowInfo(
            **asdict(timed.side),
            workload=workload,
            method=method,
            fingerprint=fingerprint(GAMES[workload], method),
            revision=self.referee.revisions[timed.side.backend],
            cold=cold,
            rival=rival and Rival(**asdict(rival.side), goal=goal),
        )
        against = rival and self._entry(rival, workload)
        self.suite.add(self.item, group, info, self._entry(timed, workload), rival=against, **how)

    def _entry(self, timed: Timed, workload: str) -> Entry:
        if not timed.plays:
            return Entry(timed.call)
        judge = OddsJudge(
            workload,
            self.referee.odds[workload],
            timed.side.games,
            games_before=self.referee.tested[timed.side.backend][
                workload, "play" if timed.afterwards else "run"
            ],
            seeds=timed.seeds,
            afterwards=timed.afterwards,
        )
        return Entry(timed.call, judge, bare=bool(timed.afterwards))
