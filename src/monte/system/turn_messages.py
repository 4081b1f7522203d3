"""A request for one turn of timing, and its reply. It needs only Python 3.9."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class TakeTurn:
    rounds: int
    iterations: int  # calls in a round, unless the test has fixed that
    core: int | None  # to run on; None leaves the choice to the system


@dataclass(frozen=True)
class TurnTaken:
    rounds: int  # fewer than were asked for, once a test has had all of its own
    seconds: float  # a call, on average, by the test's own timer
    single_threaded: bool  # it did all the work on one thread, and never slept
    waiting: float  # if so, the share of those seconds spent waiting for a core
