"""Several processes at work in turns, so short that all meet the same noise.

A round is a timed loop of `iterations` calls. In its turn, one worker process times a
few rounds while the others wait.
"""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from monte.measure.run_report import DEFAULT_OPTIONS
from monte.measure.worker.messages import (
    FinishTest,
    Ready,
    TakeTurn,
    TestEnded,
    TurnTaken,
)
from monte.system.errors import ContenderError

SHORTEST_TURN_SECONDS = 0.001  # handing over takes a fifth of that
ENOUGH_TURNS = 250  # a test with time for more gets longer ones

Item = TypeVar("Item")


class Worker(Protocol):
    def send(self, message: object) -> None: ...

    def receive(self) -> object: ...


@dataclass(eq=False)
class Attempt:
    """One worker's run of a test, or of a raced function."""

    worker: Worker
    ready: Ready | None = None  # the worker's reply once it has set the test up
    ended: TestEnded | None = None
    crash: ContenderError | None = None  # or a hang
    times: list[float] = field(default_factory=list)  # seconds a call, in each turn
    rounds: int = 0
    calls: int = 0
    seconds: float = 0.0  # of all those calls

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

    def record(self, turn: TurnTaken, iterations: int, leave_out_waiting: bool) -> None:
        """Add a turn to the totals, perhaps without its time waiting for a core."""
        seconds_a_call = turn.seconds
        if leave_out_waiting:
            fraction_running = 1 - turn.waiting
            seconds_a_call *= fraction_running
        calls = turn.rounds * iterations
        self.times.append(seconds_a_call)
        self.rounds += turn.rounds
        self.calls += calls
        self.seconds += seconds_a_call * calls

    def hear(self) -> TurnTaken | None:
        """Wait for a reply, and return it if it is a turn. Note anything else."""
        try:
            reply = self.worker.receive()
        except ContenderError as crash:
            self.crash = crash
            return None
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


def shuffled(items: Iterable[Item]) -> list[Item]:
    """A shuffled list. Any fixed order biases a ratio, even that of starting up."""
    listed = list(items)
    return random.sample(listed, len(listed))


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
        shared_core = _random_core()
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


def take_equal_time(calls_a_turn: dict[Attempt, int], seconds: float) -> None:
    """Give each attempt `seconds` of turns. Whoever has had the least goes next.

    Those whose last turn ran on a single thread share one core, so that they meet the
    same other work. Time that such a turn spent waiting for a core is left out.
    """
    shared_core = _random_core()
    single_threaded = dict.fromkeys(calls_a_turn, False)
    attempts = shuffled(calls_a_turn)
    while behind := [each for each in attempts if _is_behind(each, seconds)]:
        attempt = min(behind, key=lambda each: each.seconds)
        core = shared_core if single_threaded[attempt] else None
        request = TakeTurn(rounds=calls_a_turn[attempt], iterations=1, core=core)
        attempt.worker.send(request)
        if turn := attempt.hear():
            attempt.record(turn, iterations=1, leave_out_waiting=turn.single_threaded)
            single_threaded[attempt] = turn.single_threaded


def _random_core() -> int:
    return random.getrandbits(16)  # a worker takes it modulo its number of cores


def _is_behind(attempt: Attempt, seconds: float) -> bool:
    return not attempt.crash and attempt.seconds < seconds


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
