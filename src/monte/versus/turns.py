"""Timing one test on both sides, in alternating turns of equal length."""

from bisect import bisect
from dataclasses import dataclass
from itertools import accumulate

from monte.measure.run_report import DEFAULT_OPTIONS
from monte.system.turn_messages import TakeTurn, TurnTaken
from monte.system.turns import Turns, random_core, shuffled
from monte.versus.worker.messages import FinishTest, Ready, TestEnded

SHORTEST_TURN_SECONDS = 0.001  # handing over takes a fifth of that
ENOUGH_TURNS = 250  # a test with time for more gets longer ones


@dataclass(eq=False)
class Attempt(Turns):
    """One worker's run of a test."""

    ready: Ready | None = None  # the worker's reply once it has set the test up
    ended: TestEnded | None = None

    @property
    def why_it_failed(self) -> str:
        """The cause of its failure, crash or hang, or "" if it had none."""
        if self.crash:
            return self.crash.cause
        if self.ended and self.ended.outcome == "failed":
            return self.ended.cause
        return ""

    @property
    def is_waiting(self) -> bool:
        """Whether the worker is paused in its benchmark, ready for a turn."""
        return bool(self.ready) and not self.ended and not self.crash

    @property
    def times_by_call(self) -> list[float]:
        """A time for each turn, taken at evenly spaced calls.

        Turns grow as calls get quicker, and a median must count each call alike.
        """
        last_calls = list(accumulate(self.calls_by_turn))
        step = self.calls / len(self.times)
        calls = [(place + 0.5) * step for place in range(len(self.times))]
        return [self.times[bisect(last_calls, call)] for call in calls]

    def hear(self) -> TurnTaken | None:
        """Wait for a reply, and return it if it is a turn. Note anything else."""
        reply = self.receive()
        if isinstance(reply, Ready):
            self.ready = reply
        elif isinstance(reply, TestEnded):
            self.ended = reply
        return reply if isinstance(reply, TurnTaken) else None


@dataclass(frozen=True)
class Allowance:
    """How long to time a test: until it has had either these calls or these seconds."""

    calls: float  # for each worker
    seconds: float  # for all the workers together
    least_rounds: int  # that it gets in any case

    @classmethod
    def for_test(cls, readies: list[Ready], share: float) -> "Allowance":
        """The fraction `share` of what plain pytest would give the test."""
        max_time = max(ready.options["max_time"] for ready in readies)
        return cls(
            calls=share * max(ready.planned_calls for ready in readies),
            seconds=share * max_time * len(readies),
            least_rounds=_least_rounds(readies, share),
        )

    def is_spent_by(self, attempts: list[Attempt]) -> bool:
        first = attempts[0]  # all take the same turns, so one stands for all
        if first.rounds < self.least_rounds:
            return False
        seconds = sum(attempt.seconds for attempt in attempts)
        return first.calls >= self.calls or seconds >= self.seconds


def _least_rounds(readies: list[Ready], share: float) -> int:
    """The test's `min_rounds`, on which it may rely.

    Only a full-length pair needs pytest-benchmark's default. Brief ones reach it
    together.
    """
    min_rounds: int = max(ready.options["min_rounds"] for ready in readies)
    is_the_default = min_rounds == DEFAULT_OPTIONS["min_rounds"]
    return 1 if is_the_default and share < 1 else min_rounds


@dataclass
class TurnTaking:
    """The turns of one test. It outlives the workers, to remember what it learns."""

    single_threaded: bool = False  # unknown until its first turn

    def run(self, attempts: list[Attempt], share: float) -> None:
        """Wait for each worker to reach the test, time it in turns, and let it finish.

        Each worker times it for the fraction `share` of as long as pytest would.
        """
        for attempt in attempts:
            attempt.hear()
        self._take_turns(attempts, share)
        if any(attempt.crash for attempt in attempts):
            return
        paused = _waiting(attempts)
        for attempt in shuffled(paused):
            attempt.worker.send(FinishTest())
        for attempt in paused:
            attempt.hear()

    def _take_turns(self, attempts: list[Attempt], share: float) -> None:
        """Give the workers equal turns until the test has had its allowance.

        A turn starts as one round, and doubles until the slowest lasts `turn_seconds`.
        """
        readies = [attempt.ready for attempt in attempts if attempt.ready]
        if not readies:
            return
        allowance = Allowance.for_test(readies, share)
        iterations = max(ready.iterations for ready in readies)
        shared_core = random_core()
        seconds_a_worker = allowance.seconds / len(readies)
        turn_seconds = max(SHORTEST_TURN_SECONDS, seconds_a_worker / ENOUGH_TURNS)
        rounds = 1
        while _needs_more_turns(attempts, allowance):
            # On one core, all meet the same other work. Threaded code is not pinned.
            core = shared_core if self.single_threaded else None
            taken = _take_turn(attempts, TakeTurn(rounds, iterations, core))
            self._record(taken, iterations)
            # A test that fixes its own rounds, with `benchmark.pedantic`, can run out.
            ran_out_of_rounds = any(turn.rounds < rounds for turn in taken.values())
            if ran_out_of_rounds:
                break
            seconds_a_call = [turn.seconds for turn in taken.values()]
            slowest_seconds = rounds * iterations * max(seconds_a_call, default=0.0)
            if slowest_seconds < turn_seconds:
                rounds *= 2

    def _record(self, taken: dict[Attempt, TurnTaken], iterations: int) -> None:
        """Record every worker's turn, or none if one is empty, to keep them paired.

        Time spent waiting for a core is left out only if all ran on a single thread.
        """
        if any(turn.rounds == 0 for turn in taken.values()):
            return
        self.single_threaded = all(turn.single_threaded for turn in taken.values())
        for attempt, turn in taken.items():
            attempt.record(turn, iterations, leave_out_waiting=self.single_threaded)


def _needs_more_turns(attempts: list[Attempt], allowance: Allowance) -> bool:
    """Whether to go on. A crash stops all, and `pedantic` ignores the allowance."""
    waiting = _waiting(attempts)
    if not waiting or any(attempt.crash for attempt in attempts):
        return False
    if any(attempt.ready and attempt.ready.has_fixed_rounds for attempt in waiting):
        return True  # until it has had all the rounds that it asks for
    return not allowance.is_spent_by(waiting)


def _take_turn(attempts: list[Attempt], request: TakeTurn) -> dict[Attempt, TurnTaken]:
    taken = {}
    for attempt in shuffled(_waiting(attempts)):
        attempt.worker.send(request)
        if turn := attempt.hear():
            taken[attempt] = turn
    return taken


def _waiting(attempts: list[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if attempt.is_waiting]
