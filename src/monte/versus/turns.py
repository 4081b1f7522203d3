"""One test on both sides, in turns so short that both meet the same noise."""

import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import TypeVar

from monte.compat.benchmark_internals import DEFAULT_OPTIONS
from monte.system.errors import ContenderError
from monte.versus.messages import (
    FinishTest,
    Ready,
    RunTest,
    TakeTurn,
    TestEnded,
    TurnTaken,
)
from monte.versus.workers import SideWorker

TURN_SECONDS = 0.001
LEAST_TURNS = 3

Item = TypeVar("Item")


@dataclass(eq=False)
class Attempt:
    """One side's run of the test."""

    worker: SideWorker
    following: str | None
    ready: Ready | None = None
    ended: TestEnded | None = None
    crash: ContenderError | None = None  # or a hang
    times: list[float] = field(default_factory=list)  # seconds a call, in each turn
    rounds: list[int] = field(default_factory=list)  # in each turn

    @property
    def is_waiting(self) -> bool:
        return bool(self.ready) and not self.ended and not self.crash

    @property
    def mean(self) -> float:
        """Seconds a call, over all the calls."""
        return fmean(self.times, weights=self.rounds)

    def hear(self) -> TurnTaken | None:
        try:
            reply = self.worker.receive()
        except ContenderError as crash:
            self.crash = crash
            return None
        if isinstance(reply, Ready):
            self.ready = reply
        elif isinstance(reply, TestEnded):
            self.ended = reply
        if isinstance(reply, TurnTaken):
            return reply
        return None


def shuffled(items: Iterable[Item]) -> list[Item]:
    """Any fixed order biases the ratio, even that of starting or warming up."""
    listed = list(items)
    return random.sample(listed, len(listed))


@dataclass
class TurnTaking:
    """It lasts for all the pairs of workers, and remembers what it learns."""

    test: str
    single_threaded: bool = False  # unknown until its first turn

    def run(self, attempts: list[Attempt], seconds: float) -> None:
        _ask_at_once(attempts, lambda attempt: RunTest(self.test, attempt.following))
        self._take_turns(attempts, seconds)
        if not any(attempt.crash for attempt in attempts):
            _ask_at_once(_waiting(attempts), lambda attempt: FinishTest())

    def _take_turns(self, attempts: list[Attempt], seconds: float) -> None:
        terms = [attempt.ready for attempt in attempts if attempt.ready]
        if not terms:
            return
        deadline = time.perf_counter() + _seconds_allowed(terms, seconds)
        iterations = max(ready.iterations for ready in terms)
        shared_core = random.getrandbits(16)
        rounds = 1
        while _needs_more_turns(attempts, terms, deadline):
            # On one core, both have the same neighbour. Threads are left free.
            core = shared_core if self.single_threaded else None
            began = time.perf_counter()
            taken = _take_turn(attempts, TakeTurn(rounds, iterations, core))
            took = time.perf_counter() - began
            self._record(taken)
            if any(turn.rounds < rounds for turn in taken.values()):
                break
            if took < TURN_SECONDS * len(taken):
                rounds *= 2

    def _record(self, taken: dict[Attempt, TurnTaken]) -> None:
        if not all(turn.rounds for turn in taken.values()):
            return
        self.single_threaded = all(turn.single_threaded for turn in taken.values())
        for attempt, turn in taken.items():
            running = 1.0
            if self.single_threaded:
                running = 1 - turn.waiting
            attempt.times.append(turn.seconds * running)
            attempt.rounds.append(turn.rounds)


def _seconds_allowed(terms: list[Ready], by_default: float) -> float:
    """A test that sets its own max_time gets that, on each side."""
    max_time: float = max(ready.options["max_time"] for ready in terms)
    if max_time == DEFAULT_OPTIONS["max_time"]:
        return by_default
    return max_time * len(terms)


def _needs_more_turns(
    attempts: list[Attempt],
    terms: list[Ready],
    deadline: float,
) -> bool:
    waiting = _waiting(attempts)
    if not waiting or any(attempt.crash for attempt in attempts):
        return False
    if any(attempt.ready and attempt.ready.fixed_rounds for attempt in waiting):
        return True  # until it has had them all
    min_rounds = max(ready.options["min_rounds"] for ready in terms)
    turns = waiting[0].rounds
    least_turns = min(LEAST_TURNS, min_rounds)
    too_few = len(turns) < least_turns or sum(turns) < min_rounds
    return too_few or not turns or time.perf_counter() < deadline


def _take_turn(attempts: list[Attempt], request: TakeTurn) -> dict[Attempt, TurnTaken]:
    taken = {}
    for attempt in shuffled(_waiting(attempts)):
        attempt.worker.send(request)
        if turn := attempt.hear():
            taken[attempt] = turn
    return taken


def _ask_at_once(attempts: list[Attempt], request: Callable[[Attempt], object]) -> None:
    for attempt in shuffled(attempts):
        attempt.worker.send(request(attempt))
    for attempt in attempts:
        attempt.hear()


def _waiting(attempts: list[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if attempt.is_waiting]
