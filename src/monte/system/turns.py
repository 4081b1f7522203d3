"""Several processes at work in turns, so short that all meet the same noise.

A round is a timed loop of `iterations` calls. In its turn, one worker process times a
few rounds while the others wait.
"""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from monte.system.errors import ContenderError
from monte.system.turn_messages import TurnTaken

Item = TypeVar("Item")


class Worker(Protocol):
    def send(self, message: object) -> None: ...

    def receive(self) -> object: ...


@dataclass(eq=False)
class Turns:
    """The turns that one worker has taken at a test, or at a raced function."""

    worker: Worker
    crash: ContenderError | None = None  # or a hang
    times: list[float] = field(default_factory=list)  # seconds a call, in each turn
    calls_by_turn: list[int] = field(default_factory=list)
    rounds: int = 0
    calls: int = 0
    seconds: float = 0.0  # of all those calls

    def record(self, turn: TurnTaken, iterations: int, leave_out_waiting: bool) -> None:
        """Add a turn to the totals, perhaps without its time waiting for a core."""
        seconds_a_call = turn.seconds
        if leave_out_waiting:
            fraction_running = 1 - turn.waiting
            seconds_a_call *= fraction_running
        calls = turn.rounds * iterations
        self.times.append(seconds_a_call)
        self.calls_by_turn.append(calls)
        self.rounds += turn.rounds
        self.calls += calls
        self.seconds += seconds_a_call * calls

    def receive(self) -> object:
        """The worker's reply, or None if it crashed."""
        try:
            return self.worker.receive()
        except ContenderError as crash:
            self.crash = crash
            return None


def shuffled(items: Iterable[Item]) -> list[Item]:
    """A shuffled list. Any fixed order biases a ratio, even that of starting up."""
    listed = list(items)
    return random.sample(listed, len(listed))


def random_core() -> int:
    return random.getrandbits(16)  # a worker takes it modulo its number of cores
