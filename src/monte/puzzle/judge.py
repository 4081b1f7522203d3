"""Testing the games that are timed, and those played just before."""

from collections.abc import Callable
from dataclasses import dataclass, field

from monte.backends import BackendError, checked_tally
from monte.exact import solve
from monte.puzzle import significance
from monte.puzzle.workloads import GAMES
from monte.schema import Verification
from monte.simulation import empty_tally
from monte.tally import Tally
from monte.timing.session import WRONGLY_REFUSED


@dataclass
class OddsJudge:
    """Tests the tallies of calls of one size against the exact odds, and against each other."""

    workload: str
    games: int
    source: str = "timed games"
    games_before: int = 0
    seeds: list[int] = field(default_factory=list)
    afterwards: Callable[[], Tally] | None = None  # for calls whose results cannot be kept
    tallies: list[Tally] = field(default_factory=list)

    def take(self, result: object) -> None:
        self.tallies.append(checked_tally(result, self.games, GAMES[self.workload].turns))

    def verdict(self) -> Verification:
        game = GAMES[self.workload]
        odds = solve(game)
        total = self.afterwards() if self.afterwards else sum(self.tallies, empty_tally(game))
        worst = min(significance.against_odds(total, odds), significance.spread(self.tallies, odds))
        if worst.p_value <= WRONGLY_REFUSED:
            raise BackendError(f"wrong answer on {self.workload}, {self.source}: {worst.detail}")
        return Verification(
            games_before=self.games_before,
            games_after=total.games,
            p_value=min(1.0, 2 * worst.p_value),
            seeds=self.seeds,
            expected=float(odds.win),
            observed=total.win_rate,
            smallest_bias=significance.smallest_bias(odds, total.games, WRONGLY_REFUSED),
        )
