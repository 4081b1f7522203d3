"""The tests that one backend gets in `monte check`, and what they found.

A backend is one version of the code that plays the card game. It makes simulators,
which have two methods: `play` plays one game, and `run` plays many and gives a tally of
how they ended. Both are tested on each set of decks and rules in GAMES, by its title.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import product

from monte.backends import Backend, BackendError, blame, checked_run, load_backend
from monte.backends.base import Simulator, batches, scaled_to
from monte.checking import significance
from monte.checking.corner_cases import GAMES, METHODS, has_large_ranks, sample
from monte.exact import Odds, solve
from monte.simulation import derive_seed, empty_tally
from monte.stats.counts import Evidence, binomial_error
from monte.system import heartbeat
from monte.system.errors import FailureKind
from monte.tally import Tally

# Three for each game and method, of which one is a retest. Two for each method's
# seeds, and one between backends.
TESTS = 3 * len(GAMES) * len(METHODS) + 2 * len(METHODS) + 1

# By default, a suspicious p-value gets a retest, on so many times as many fresh games.
SUSPICIOUS = 0.05
RETEST_FACTOR = 10

# Unless told how many games to play, each title gets a budget of time for each method.
BUDGET_SECONDS = {"run": 0.15, "play": 0.04}
PUZZLE_WEIGHT = 10  # the puzzle's budget is so many times that
PROBE_SHARE = 1 / 30  # of the budget; a call must take longer to show a backend's speed
LEAST_BY_DEFAULT = 100
MOST_BY_DEFAULT = 20_000_000
MOST_PLAYS = 100_000
MOST_CHUNKS_A_CALL = 64  # a chunk of games takes tens of milliseconds
AWKWARD_SIZES = (0, 1, 31, 33)  # these catch a mishandled last block
EQUAL_CALLS = 12
EQUAL_CALL_DIVISOR = 16  # each of those plays a sixteenth of the games
COMPARABLE_RATIO = 16  # a much smaller batch would make a test pool away most outcomes
THREADS = 4
SEED_BATCH = 500  # enough puzzle games that two honest tallies all but never match

Test = Callable[[str, str], list[Evidence]]  # given a game's title and a method


@dataclass(frozen=True)
class Error:
    """A backend raised, broke the interface, crashed or hung."""

    kind: FailureKind
    cause: str
    title: str = ""  # of the game, if it is known
    method: str = ""

    def __str__(self) -> str:
        if self.title:
            return f"{self.title}, {self.method}(): {self.cause}"
        return self.cause


@dataclass
class BackendCheck:
    name: str
    false_alarm: float  # the chance that a right backend fails any of its tests
    tallies: dict[tuple[str, str], Tally] = field(default_factory=dict)  # game, method
    evidence: list[Evidence] = field(default_factory=list)  # from statistical tests
    errors: list[Error] = field(default_factory=list)

    @property
    def p_value(self) -> float:
        """The least p-value of all its tests, with Bonferroni's correction."""
        if self.errors:
            return 0.0
        corrected = [TESTS * found.p_value for found in self.evidence]
        return min([1.0, *corrected])

    @property
    def disagreements(self) -> list[str]:
        """The significant findings of the statistical tests."""
        threshold = self.false_alarm / TESTS
        return [found.detail for found in self.evidence if found.p_value <= threshold]

    @property
    def faults(self) -> list[str]:
        return [*map(str, self.errors), *self.disagreements]

    @property
    def kinds(self) -> list[FailureKind]:
        """Each way in which it failed. Wrong results come last."""
        kinds = {error.kind for error in self.errors}
        if self.disagreements:
            kinds.add("wrong")
        return sorted(kinds, key=lambda kind: kind == "wrong")

    @property
    def trips_on_large_ranks(self) -> bool:
        """Whether it raised on ranks beyond a byte, by a method that plays others."""
        return any(
            error.kind == "raised"
            and has_large_ranks(GAMES[error.title])
            and ("puzzle", error.method) in self.tallies
            for error in self.errors
            if error.title
        )

    def games(self, method: str) -> int:
        tallies = [self.tallies.get((title, method)) for title in GAMES]
        return sum(tally.games for tally in tallies if tally)

    def win_rate(self, method: str) -> float | None:
        """On the puzzle."""
        tally = self.tallies.get(("puzzle", method))
        return tally.win_rate if tally else None

    def std_error(self, method: str) -> float | None:
        """Of that win rate, if the backend is right."""
        tally = self.tallies.get(("puzzle", method))
        if tally is None:
            return None
        return binomial_error(float(solve(GAMES["puzzle"]).win), tally.games)

    def smallest_bias(self, method: str) -> float | None:
        """The least error in the puzzle's win rate that would most likely be seen."""
        tally = self.tallies.get(("puzzle", method))
        if tally is None:
            return None
        odds = solve(GAMES["puzzle"])
        return significance.smallest_bias(odds, tally.games, self.false_alarm / TESTS)

    def note(self, where: str, evidence: list[Evidence]) -> None:
        for found in evidence:
            detail = f"{where}: {found.detail}"
            self.evidence.append(Evidence(found.p_value, detail))


@dataclass
class BackendTests:
    backend: Backend
    games: int | None  # for each title and method; None for as many as fit the budget
    seed: int
    odds: dict[str, Odds]  # by the game's title
    result: BackendCheck

    def run_all(self) -> BackendCheck:
        """Run every test, and return the result. An error fails only its own test."""
        heartbeat.beat(contender=self.result.name)  # whom to blame for a crash or hang
        self.new_simulator = load_backend(self.backend)
        tests: list[tuple[Test, str, str]]
        tests = [
            (self._test_odds, title, method)
            for title, method in product(GAMES, METHODS)
        ]
        tests += [(self._test_seeds, "puzzle", method) for method in METHODS]
        if self.new_simulator.releases_gil:  # only then is it ever run in threads
            tests.append((self._test_threads, "puzzle", "run"))

        for done, (test, title, method) in enumerate(tests):
            heartbeat.beat(done=done / len(tests))
            try:
                with blame(self.backend):
                    evidence = test(title, method)
            except BackendError as error:
                self.result.errors.append(Error(error.kind, error.cause, title, method))
            else:
                self.result.note(f"{title}, {method}()", evidence)
        return self.result

    def _seed_for(self, *keys: object) -> int:
        return derive_seed(self.seed, self.result.name, *keys)

    def _games_for(self, title: str, method: str) -> int:
        if self.games is None:
            return self._games_that_fit(title, method)
        if method == "play":
            return min(self.games, MOST_PLAYS)
        return self.games

    def _games_that_fit(self, title: str, method: str) -> int:
        """How many games fill the time allowed, judging by ever longer timed calls."""
        budget = BUDGET_SECONDS[method]
        if title == "puzzle":
            budget *= PUZZLE_WEIGHT

        simulator = self.new_simulator(GAMES[title], self.seed)
        sample(simulator, method, games=1)  # so that no compiling is timed
        games = 16
        while games < MOST_BY_DEFAULT:
            seconds = seconds_to_play(simulator, method, games)
            if seconds > budget * PROBE_SHARE:
                fitting = games * budget / seconds
                to_two_digits = int(float(f"{fitting:.2g}"))
                return max(LEAST_BY_DEFAULT, min(MOST_BY_DEFAULT, to_two_digits))
            games *= 4
        return MOST_BY_DEFAULT

    def _test_odds(self, title: str, method: str) -> list[Evidence]:
        """Test the games' total against the odds, and their batches' spread.

        A suspicious total may get a retest on a fresh sample.
        """
        games = self._games_for(title, method)
        has_games_to_spare = games >= LEAST_BY_DEFAULT
        awkward = AWKWARD_SIZES if has_games_to_spare else (0,)
        sizes = _one_long_then_equal(games - sum(awkward))

        seed = self._seed_for(title, method)
        simulator = self.new_simulator(GAMES[title], seed)
        small = [sample(simulator, method, size) for size in awkward]
        large = [
            tally for size in sizes for tally in _in_calls(simulator, method, size)
        ]

        total = sum(small + large, empty_tally(GAMES[title]))
        self.result.tallies[title, method] = total
        comparable = _comparable_with_first(large)
        fit = significance.against_odds(total, self.odds[title])
        evidence = [fit, significance.spread(comparable, self.odds[title])]
        failing_p_value = self.result.false_alarm / TESTS
        is_suspicious = failing_p_value < fit.p_value <= SUSPICIOUS
        may_retest = self.games is None and not self.result.disagreements
        if is_suspicious and may_retest:
            evidence.append(self._retest(title, method, RETEST_FACTOR * games))
        return evidence

    def _retest(self, title: str, method: str, games: int) -> Evidence:
        """Test fresh games alone, as those that raised the doubt were picked for it."""
        game = GAMES[title]
        simulator = self.new_simulator(game, self._seed_for(title, method, "again"))
        total = sum(_in_calls(simulator, method, games), empty_tally(game))
        return significance.against_odds(total, self.odds[title])

    def _test_seeds(self, title: str, method: str) -> list[Evidence]:
        """Test that a seed repeats its games, and that nearby seeds give other games.

        The nearby seeds each differ from the first in one bit, to catch a bit that is
        ignored. Each plays two batches, to catch a stream that restarts at every call.
        """
        game = GAMES[title]
        first_seed = self._seed_for("seeds", method)
        size = SEED_BATCH
        # A stride of 37 visits all 64 bits, and even its first few mix high and low.
        bits = [63 - (step * 37) % 64 for step in range(64)]
        if self.games:  # a short check gets smaller batches and fewer seeds
            size = min(size, self.games)
            bits = bits[: self.games // SEED_BATCH]
        seeds = [first_seed] + [first_seed ^ (1 << bit) for bit in bits]

        tallies = {}
        for seed in seeds:
            simulator = self.new_simulator(game, seed)
            tallies[f"batch 1 of seed {seed}"] = sample(simulator, method, size)
            tallies[f"batch 2 of seed {seed}"] = sample(simulator, method, size)
        again = sample(self.new_simulator(game, first_seed), method, size)
        if again != tallies[f"batch 1 of seed {first_seed}"]:
            raise BackendError(
                f"seed {first_seed} gave two different tallies: the seed is ignored"
            )
        odds = self.odds[title]
        batches = list(tallies.values())
        return [
            significance.repeats(tallies, odds),
            significance.spread(batches, odds),
        ]

    def _test_threads(self, title: str, method: str) -> list[Evidence]:
        """Test that simulators give the same tallies in threads as one after another.

        Those that share any state do not. All are made before any plays, so that a
        shared generator has by then lost every seed but the last.
        """
        game = GAMES[title]
        size = min(self.new_simulator.chunk_games, self.games or MOST_BY_DEFAULT)
        seeds = [self._seed_for("threads", thread) for thread in range(THREADS)]
        all_made = threading.Barrier(THREADS)

        def play_beside_others(seed: int) -> Tally:
            try:
                simulator = self.new_simulator(game, seed)
            finally:  # even on an error, or the other threads would wait for ever
                all_made.wait()
            return checked_run(simulator, size)

        in_turn = [
            sample(self.new_simulator(game, seed), method, size) for seed in seeds
        ]
        with ThreadPoolExecutor(THREADS) as pool:
            overlapping = list(pool.map(play_beside_others, seeds))
        if overlapping != in_turn:
            raise BackendError(
                "its tally changes with the number of workers: it sets releases_gil, "
                "but its simulators share a generator or other state"
            )
        return []


def _one_long_then_equal(games: int) -> list[int]:
    """Split the games into calls, since a test of spread needs several batches."""
    equal_sizes = [games // EQUAL_CALL_DIVISOR] * EQUAL_CALLS
    long_size = games - sum(equal_sizes)
    return [long_size, *equal_sizes]


def _in_calls(simulator: Simulator, method: str, games: int) -> list[Tally]:
    """Play the games in calls too short to be taken for a hang. Each gives a tally."""
    largest = MOST_CHUNKS_A_CALL * scaled_to(simulator.game, simulator.chunk_games)
    return [sample(simulator, method, size) for size in batches(games, largest)]


def _comparable_with_first(tallies: list[Tally]) -> list[Tally]:
    """The tallies that have not far fewer games than the first, the largest."""
    return [
        tally for tally in tallies if COMPARABLE_RATIO * tally.games >= tallies[0].games
    ]


def seconds_to_play(simulator: Simulator, method: str, games: int) -> float:
    started = time.perf_counter()
    sample(simulator, method, games)
    return time.perf_counter() - started
