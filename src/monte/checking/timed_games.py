"""The games that are timed: which, how many in a call, and how they are tested.

A workload is one of GAMES, by its name. A backend is one version of the code that plays
them, by either of two methods: `play` for one game, and `run` for many.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product

from monte.backends import BackendError, checked_tally, load_backend, why_unavailable
from monte.backends.base import Simulator
from monte.cards import PACK
from monte.checking import significance
from monte.checking.corner_cases import METHODS, sample
from monte.exact import solve
from monte.game import Game
from monte.schema import Verification
from monte.simulation import empty_tally
from monte.stats.counts import WRONGLY_REFUSED
from monte.tally import Tally

GAMES = {
    "puzzle": Game("red", "blue"),
    "packs": Game(PACK, PACK),
    "long": Game(PACK, PACK, target=20),
}

# A backend's chunk is the number of puzzle games that take it tens of milliseconds.
# A timed call plays a chunk divided by this.
CHUNK_DIVISOR = {"puzzle": 32, "packs": 128, "long": 256}
# The size of these backends' arrays. With fewer games they are not at full speed.
LEAST_BATCH = {"numpy": 2**10, "numpy-tuned": 2**16}

# The least in which the test of spread has power.
SPREAD_BATCHES = 12
SPREAD_GAMES = 256

# In the check before timing:
RUN_CALLS = 4
PLAYS = 1500
QUICK_PLAYS = 400


def fingerprint(workload: str, method: str) -> str:
    """A hash of the game and method, which is equal only for equal work.

    Only benchmarks with the same hash are compared. So one that changes its work must
    change the text of its `method`, as from "run 10" to "run 10 in a loop".
    """
    game = GAMES[workload]
    decks = [sorted(game.player), sorted(game.dealer)]
    work = [*decks, game.target, game.ties, method]
    text = json.dumps(work)
    digest = hashlib.sha256(text.encode())
    return digest.hexdigest()[:16]


def batch(backend: str, workload: str = "puzzle") -> int:
    """How many games to play in a call, so that it takes about a millisecond.

    The number is not measured, so it is the same in every run.
    """
    is_available = not why_unavailable(backend)  # if not, it is never timed
    chunk = load_backend(backend).chunk_games if is_available else 1
    least = LEAST_BATCH.get(backend, 1)
    return max(chunk // CHUNK_DIVISOR[workload], least)


@dataclass
class OddsVerifier:
    """Tests the tallies of calls of one size against the exact odds and each other."""

    workload: str
    games: int  # in each call
    source: str = "timed games"  # of the tallies, to name in an error
    games_before: int = 0  # played in the check before timing
    seeds: list[int] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)

    def take(self, result: object) -> None:
        turns = GAMES[self.workload].turns
        self.tallies.append(checked_tally(result, self.games, turns))

    def verdict(self) -> Verification:
        """The record of a passed check. Wrong tallies raise BackendError."""
        game = GAMES[self.workload]
        odds = solve(game)
        total = sum(self.tallies, empty_tally(game))
        worst = min(  # by p-value
            significance.against_odds(total, odds),
            significance.spread(self.tallies, odds),
        )
        if worst.p_value <= WRONGLY_REFUSED:
            raise BackendError(
                f"wrong answer on {self.workload}, {self.source}: {worst.detail}"
            )
        return Verification(
            games_before=self.games_before,
            games_after=total.games,
            p_value=min(1.0, 2 * worst.p_value),  # Bonferroni's, for two tests
            seeds=self.seeds,
            expected=float(odds.win),
            observed=total.win_rate,
            smallest_bias=significance.smallest_bias(
                odds,
                total.games,
                WRONGLY_REFUSED,
            ),
        )


def check_before_timing(
    new_simulator: Callable[[Game, int], Simulator],
    batches: Callable[[str], int],
    seeds: Iterator[int],
    quick: bool,
) -> dict[tuple[str, str], int]:
    """Test every workload by both methods. Returns the games played in each.

    `batches` gives the number of games in a timed call of a workload.
    """
    played = {}
    for workload, method in product(GAMES, METHODS):
        timed_size = batches(workload)
        if method == "play":
            games, calls = (QUICK_PLAYS if quick else PLAYS), 1
        elif workload == "puzzle":  # enough calls to test their spread too
            games, calls = max(timed_size // 2, SPREAD_GAMES), SPREAD_BATCHES
        else:
            games, calls = timed_size, RUN_CALLS
        simulator = new_simulator(GAMES[workload], next(seeds))
        verifier = OddsVerifier(workload, games, source=f"{method}()")
        for _ in range(calls):
            verifier.take(sample(simulator, method, games))
        played[workload, method] = verifier.verdict().games_after
    return played
