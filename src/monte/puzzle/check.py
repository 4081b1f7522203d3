"""Do the backends agree with the exact odds, and with each other? What to play, and the verdict."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations, product

from monte.backends import Backend, BackendError, blame, checked_run, load_backend, name_of
from monte.backends.base import Simulator, batches, tally_plays
from monte.cards import PACK
from monte.exact import Odds, solve
from monte.game import Game
from monte.puzzle import significance
from monte.simulation import derive_seed, empty_tally
from monte.stats.counts import FALSE_ALARM, Evidence
from monte.system import fresh
from monte.system.arguments import whole_number
from monte.system.faults import Fault, FaultKind
from monte.tally import Tally
from monte.timing.batches import costs

GAMES = {
    "puzzle": Game("red", "blue"),
    "ties to nobody": Game("red", "red"),
    "ties to the dealer": Game("red", "red", ties="dealer"),
    "lopsided": Game("9x2 3xK", "11x3 A", target=2),
    "short player": Game("2 5 5 9 K", "1 2 3 5 7 9 J A", target=3),
    "short dealer": Game("1 2 3 5 7 9 J A", "2 5 5 9 K", target=4, ties="dealer"),
    "dice": Game("1 2 5 6 7 9", "1 3 4 5 8 9", target=1),
    "full packs": Game(PACK, PACK),
    "full packs, dealer's ties": Game(PACK, PACK, ties="dealer"),
    "120 ranks": Game(range(-60, 60), range(-59, 61), target=12, ties="dealer"),
    "ranks beyond a byte": Game([1, 130, 257, 300, 65_539], [2, 129, 258, -200, 65_537], target=2),
    "huge and negative ranks": Game(
        [10**30, -(10**30), 2**63, 2**53 + 1, 2**31, -1],
        [10**30 + 1, 2**63 - 1, 2**53, 2**32, -(2**31) - 1, 0],
        target=3,
    ),
    "120 cards against 1": Game(range(120), [70], target=1),
    "1 card against 120": Game([70], range(120), target=1),
    "the longest games": Game([1, 3] * 60, [2] * 120, target=60),
    "long runs of ties": Game([1] * 116 + [0, 0, 2, 2], [1] * 120, target=2),
    "the largest target, won": Game([2] * 119 + [3], [1] * 120, target=120),
    "the largest target, lost": Game([1] * 120, [1] * 120, target=120, ties="dealer"),
}
METHODS = ("run", "play")

# Two tests for each game and method, two more for each method's seeds, and one between backends.
TESTS = 2 * len(GAMES) * len(METHODS) + 2 * len(METHODS) + 1

MAX_CHECK_GAMES = 10**11
MOST_BY_DEFAULT = 20_000_000
MOST_PLAYS = 100_000
LARGEST_CALL = 64  # chunks: a few seconds, which cannot be taken for a hang
THREADS = 4
SEED_BATCH = 500  # enough puzzle games that two honest tallies all but never match


def sample(simulator: Simulator, method: str, games: int) -> Tally:
    fresh.pulse()
    if method == "play":
        return tally_plays(simulator.play, games, simulator.game.turns)
    return checked_run(simulator, games)


@dataclass
class Verdict:
    name: str
    false_alarm: float
    tallies: dict[tuple[str, str], Tally] = field(default_factory=dict)  # by game and method
    evidence: list[Evidence] = field(default_factory=list)
    kind: FaultKind = "wrong"  # of its failure, if it has one

    @property
    def p_value(self) -> float:
        return min([1.0] + [TESTS * found.p_value for found in self.evidence])

    @property
    def faults(self) -> list[str]:
        return [x.detail for x in self.evidence if x.p_value <= self.false_alarm / TESTS]

    def games(self, method: str) -> int:
        return sum(tally.games for (_, how), tally in self.tallies.items() if how == method)

    def smallest_bias(self, method: str) -> float | None:
        """The least error in the puzzle's win rate that would most likely have been seen."""
        if tally := self.tallies.get(("puzzle", method)):
            odds = solve(GAMES["puzzle"])
            return significance.smallest_bias(odds, tally.games, self.false_alarm / TESTS)
        return None

    def note(self, where: str, *evidence: Evidence) -> None:
        self.evidence += [Evidence(x.p_value, f"{where}: {x.detail}") for x in evidence]


def check(
    backends: Sequence[Backend], games: int | None, seed: int, progress: fresh.Progress
) -> list[Verdict]:
    """Test each backend. Without `games`, each plays as many as fit a fixed time."""
    if games is not None:
        whole_number("games", games, 1, MAX_CHECK_GAMES)
    named = {name_of(backend): backend for backend in backends}
    verdicts: list[Verdict] = []
    for name, backend in named.items():
        verdict = Verdict(name, FALSE_ALARM / len(named))
        exam = Exam(backend, games, seed, verdict)
        try:  # in a process of its own, so that a crash or a hang is only its own failure
            verdict = fresh.call(exam.sit, lambda x: progress((len(verdicts) + x) / len(named)))
        except Fault as fault:
            verdict.kind, verdict.evidence = fault.kind, [Evidence(0.0, fault.cause)]
        verdicts.append(verdict)
    compare_pairs([verdict for verdict in verdicts if not verdict.faults])
    return verdicts


@dataclass
class Exam:
    """One backend's tests."""

    backend: Backend
    games: int | None
    seed: int
    verdict: Verdict
    # Solved where the exam is set, and so once for all the backends' processes.
    odds: dict[str, Odds] = field(default_factory=lambda: {k: solve(x) for k, x in GAMES.items()})

    def sit(self) -> Verdict:
        fresh.pulse(self.verdict.name)
        self.simulator = load_backend(self.backend)
        tests = [(self._game, *each) for each in product(GAMES, METHODS)]
        tests += [(self._seeds, "puzzle", method) for method in METHODS]
        tests += [(self._threads, "puzzle", "run")] * self.simulator.releases_gil
        for done, (test, title, method) in enumerate(tests):
            fresh.pulse(done=done / len(tests))
            try:
                with blame(self.backend):
                    self.verdict.note(f"{title}, {method}()", *test(title, method))
            except BackendError as error:
                self.verdict.kind = error.kind
                self.verdict.note(f"{title}, {method}()", Evidence(0.0, error.cause))
        return self.verdict

    def _affordable(self, title: str, method: str) -> int:
        seconds = {"run": 0.06, "play": 0.02}[method] * (25 if title == "puzzle" else 1)
        play = partial(sample, self.simulator(GAMES[title], self.seed), method)
        play(1)  # any compiling
        for games, took in costs(play, (4**power for power in range(2, 14)), 0):
            if took > seconds / 30:
                return max(100, min(MOST_BY_DEFAULT, int(float(f"{games * seconds / took:.2g}"))))
        return MOST_BY_DEFAULT

    def _game(self, title: str, method: str) -> list[Evidence]:
        game, odds = GAMES[title], self.odds[title]
        games = self.games or self._affordable(title, method)
        games = min(games, MOST_PLAYS) if self.games and method == "play" else games

        # One long call and twelve shorter ones, after sizes that catch a mishandled last block.
        odd = [0, 1, 31, 33] if games >= 100 else [0]
        part = (games - sum(odd)) // 16
        sizes = [games - sum(odd) - 12 * part] + [part] * 12
        simulator = self.simulator(game, derive_seed(self.seed, self.verdict.name, title, method))
        small = [sample(simulator, method, size) for size in odd]
        calls = [n for size in sizes for n in batches(size, LARGEST_CALL * simulator.chunk_games)]
        large = [sample(simulator, method, n) for n in calls]

        self.verdict.tallies[title, method] = total = sum(small + large, empty_tally(game))
        even = [batch for batch in large if 16 * batch.games >= large[0].games]
        return [significance.against_odds(total, odds), significance.spread(even, odds)]

    def _seeds(self, title: str, method: str) -> list[Evidence]:
        """Two calls on one seed, and on it with each bit flipped, as far as `games` allows."""
        game, odds = GAMES[title], self.odds[title]
        base = derive_seed(self.seed, self.verdict.name, "seeds", method)
        size = min(SEED_BATCH, self.games or SEED_BATCH)
        bits = [63 - step * 37 % 64 for step in range(64)]  # high and low ones in turn
        bits = bits[: self.games and self.games // SEED_BATCH]
        tallies = {}
        for each in [base, *(base ^ 1 << bit for bit in bits)]:
            simulator = self.simulator(game, each)
            for call in (1, 2):
                tallies[f"batch {call} of seed {each}"] = sample(simulator, method, size)
        if sample(self.simulator(game, base), method, size) != tallies[f"batch 1 of seed {base}"]:
            raise BackendError(f"seed {base} gave two different tallies: the seed is ignored")
        return [significance.repeats(tallies, odds), significance.spread([*tallies.values()], odds)]

    def _threads(self, title: str, method: str) -> list[Evidence]:
        """Simulators that share any state give other tallies when their work overlaps."""
        size = min(self.simulator.chunk_games, self.games or MOST_BY_DEFAULT)
        seeds = [derive_seed(self.seed, self.verdict.name, "threads", i) for i in range(THREADS)]
        all_made = threading.Barrier(THREADS)

        def overlapping(its_seed: int) -> Tally:
            try:
                simulator = self.simulator(GAMES[title], its_seed)
            finally:
                all_made.wait()
            return checked_run(simulator, size)

        in_turn = [sample(self.simulator(GAMES[title], each), method, size) for each in seeds]
        with ThreadPoolExecutor(THREADS) as pool:
            if list(pool.map(overlapping, seeds)) != in_turn:
                cause = "it sets releases_gil, but its simulators share a generator or other state"
                raise BackendError(f"its tally changes with the number of workers: {cause}")
        return []


def compare_pairs(verdicts: list[Verdict]) -> None:
    """Two backends can each pass alone, yet be off in opposite directions."""
    for title, game in GAMES.items():
        odds = solve(game)
        runs = {verdict.name: verdict.tallies[title, "run"] for verdict in verdicts}
        fit = {name: significance.against_odds(tally, odds).p_value for name, tally in runs.items()}
        for further, nearer in combinations(sorted(verdicts, key=lambda v: fit[v.name]), 2):
            ours, theirs = runs[further.name], runs[nearer.name]
            p_value = significance.difference(ours, theirs, odds) * len(GAMES) * (len(runs) - 1)
            wins = f"wins: {ours.win_rate:.3%} against {theirs.win_rate:.3%}"
            detail = f"outcomes differ from {nearer.name}'s, which are nearer the odds ({wins})"
            further.note(f"{title}, run()", Evidence(p_value, detail))
