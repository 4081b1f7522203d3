"""What we and a worker say to each other. It needs only the standard library.

worker: Collected
we:     RunSession
worker: TestEnded, for each test in order
worker: TestsOver
we:     EndSession

In a session that takes turns, a benchmark pauses before its first round:

worker: Ready
we:     TakeTurn       worker: TurnTaken, or TestEnded if it fails; again and again
we:     FinishTest     worker: TestEnded
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from ...system.turn_messages import TakeTurn, TurnTaken


@dataclass(frozen=True)
class RunSession:
    tests: list[str]
    in_turns: bool = False  # or else pytest-benchmark times each test as it always does
    # If not in turns: the tests that get only a share of their `max_time`.
    shares: dict[str, float] = field(default_factory=dict)
    # The folders of the project's code, if its benchmarks are to be profiled.
    profile_in: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class FinishTest:
    pass


@dataclass(frozen=True)
class EndSession:
    pass


@dataclass(frozen=True)
class Module:
    name: str
    file: str
    version: str
    installed: bool  # it is a part of the worker's Python or its environment
    hides: str  # the file of another, that is installed under the same name


@dataclass(frozen=True)
class Collected:
    tests: list[str]  # all those in files that hold a benchmark, in pytest's order
    benchmarks: list[str]  # another of the tests may yet ask for the fixture as it runs
    deselected: int  # benchmarks
    files_left_out: int  # as they hold no benchmark
    files_skipped: dict[str, str]  # each with its reason
    errors: dict[str, str]  # by the file that could not be collected
    test_modules: list[str]  # the files in which pytest found any test
    conftests: list[str]
    test_paths: list[str]  # as its configuration has them
    file_patterns: list[str]
    warnings: list[str]
    modules: list[Module]  # that are imported so far
    python: dict[str, Any]  # as pytest-benchmark's `machine_info` describes it
    benchmark_version: str  # of pytest-benchmark


@dataclass(frozen=True)
class Ready:
    group: str | None
    options: dict[str, Any]  # as pytest-benchmark saves them
    iterations: int
    # What plain pytest would now time. Neither is known of `benchmark.pedantic`.
    planned_calls: int = 0
    planned_seconds: float = 0.0

    @property
    def has_fixed_rounds(self) -> bool:
        """Whether the test sets its own rounds, with `benchmark.pedantic`."""
        return not self.planned_calls


@dataclass(frozen=True)
class FunctionTime:
    """One function of the project, during one call of a benchmark."""

    file: str
    function: str
    line: int
    source: str  # without comments and layout
    seconds: float  # in itself, and in the libraries and compiled code that it calls
    calls: float
    callers: dict[int, float]  # its calls from others, by their places in the profile


@dataclass(frozen=True)
class Profile:
    seconds: float  # in all, for one call of the benchmark
    functions: list[FunctionTime]


@dataclass(frozen=True)
class Timing:
    """What pytest-benchmark measured, where it had the test to itself."""

    group: str | None
    options: dict[str, Any]  # as it saves them
    params: dict[str, Any]  # without any value that the test's id hides
    rounds: list[float]  # seconds a call; of many rounds, a sample with their median
    mean: float  # seconds a call, over all the rounds
    calls: int


@dataclass(frozen=True)
class TestEnded:
    outcome: Literal["passed", "failed", "skipped", "untimed"]
    cause: str = ""  # one line. For a failure, "ExceptionType: its message"
    warnings: list[str] = field(default_factory=list)
    extra_info: dict[str, Any] = field(default_factory=dict)
    timing: Timing | None = None
    profile: Profile | None = None


@dataclass(frozen=True)
class TestsOver:
    modules: list[Module]
    readers: dict[str, list[str]]  # for each watched file, the code that opened it
    calibration: list[float]  # the calibration loop's rounds, unless it took turns


REQUESTS = (RunSession, TakeTurn, FinishTest, EndSession)
REPLIES = (Collected, Ready, TurnTaken, TestEnded, TestsOver)
