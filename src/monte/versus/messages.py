"""What we and a side's worker say to each other. It needs only the standard library.

worker: Collected
we:     RunTest      worker: Ready, or TestEnded if it never times anything
we:     TakeTurn     worker: TurnTaken, or TestEnded if it fails; again and again
we:     FinishTest   worker: TestEnded
we:     ListModules  worker: Modules
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class RunTest:
    test: str
    following: str | None  # pytest keeps the fixtures that the next test needs too


@dataclass(frozen=True)
class TakeTurn:
    rounds: int
    iterations: int  # calls in a round, unless the test has fixed that
    core: int | None  # to run on; None leaves the choice to the system


@dataclass(frozen=True)
class FinishTest:
    pass


@dataclass(frozen=True)
class ListModules:
    pass


@dataclass(frozen=True)
class Collected:
    tests: list[str]  # in pytest's order
    maybe: list[str]  # those of them that may, or may not, ask for the fixture
    deselected: int
    errors: dict[str, str]  # by the file that could not be collected
    file_patterns: list[str]
    implementation: str
    version: str


@dataclass(frozen=True)
class Ready:
    group: str | None
    options: dict[str, Any]  # as pytest-benchmark saves them
    iterations: int
    fixed_rounds: bool  # as `benchmark.pedantic` has


@dataclass(frozen=True)
class TurnTaken:
    rounds: int  # fewer than were asked for, once a test has had all of its own
    seconds: float  # a call, on average, by the test's own timer
    single_threaded: bool  # it did all the work on one thread, and never slept
    waiting: float  # if so, the share of those seconds spent waiting for a core


@dataclass(frozen=True)
class TestEnded:
    outcome: str  # "passed", "failed" or "skipped"
    cause: str
    results: Any  # what it left in benchmark.extra_info["monte"]


@dataclass(frozen=True)
class Module:
    name: str
    file: str
    version: str
    installed: bool  # it is a part of the worker's Python or its environment
    hides_another: bool  # that is installed under the same name


@dataclass(frozen=True)
class Modules:
    imported: list[Module]


REQUESTS = (RunTest, TakeTurn, FinishTest, ListModules)
REPLIES = (Collected, Ready, TurnTaken, TestEnded, Modules)
