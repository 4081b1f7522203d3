"""What we and a worker say to each other. It needs only the standard library.

worker: Collected
we:     RunTest        worker: Ready, or TestEnded if it never times anything
we:     TakeTurn       worker: TurnTaken, or TestEnded if it fails; again and again
we:     FinishTest     worker: TestEnded

Between tests:
we:     ListModules    worker: Modules
we:     ListReads      worker: Reads
we:     TimeFixedLoop  worker: FixedLoop
we:     EndSession     worker: SessionEnded
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

# Why a test that passed is untimed.
NEVER_AWAITED = "its coroutine is never awaited; time a function that runs it"
NEVER_ITERATED = "its generator is never iterated; time a function that consumes it"
NEVER_CALLED = "it never calls the benchmark fixture"
ONLY_MARKED = "it has only the marker, as for CodSpeed; call the benchmark fixture"

NO_COUNT = 0  # for a `visits` marker that does not say how many


@dataclass(frozen=True)
class RunTest:
    test: str
    following: str | None  # pytest keeps the fixtures that the next test needs too
    profile_in: list[str]  # the folders of the project's code, if it is to be profiled
    keeps_the_session: bool = False  # and its fixtures, though no test is next yet


@dataclass(frozen=True)
class TakeTurn:
    rounds: int
    iterations: int  # calls in a round, unless the test has fixed that
    core: int | None  # to run on; None leaves the choice to the system
    sample: int = 0  # the most rounds whose own times are to be sent back


@dataclass(frozen=True)
class FinishTest:
    pass


@dataclass(frozen=True)
class ListModules:
    pass


@dataclass(frozen=True)
class ListReads:
    pass


@dataclass(frozen=True)
class EndSession:
    pass


@dataclass(frozen=True)
class TimeFixedLoop:
    pass


@dataclass(frozen=True)
class Collected:
    tests: list[str]  # in pytest's order
    unconfirmed: list[str]  # benchmarks only if they ask for the fixture as they run
    visits: dict[str, int]  # the count in each `visits` marker, or NO_COUNT
    deselected: int
    errors: dict[str, str]  # by the file that could not be collected
    test_modules: list[str]  # the files in which pytest found any test
    conftests: list[str]
    test_paths: list[str]  # as its configuration has them
    file_patterns: list[str]
    warnings: list[str]
    python: dict[str, Any]  # as pytest-benchmark's `machine_info` describes it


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
class TurnTaken:
    rounds: int  # fewer than were asked for, once a test has had all of its own
    seconds: float  # a call, on average, by the test's own timer
    single_threaded: bool  # it did all the work on one thread, and never slept
    waiting: float  # if so, the share of those seconds spent waiting for a core
    sample: list[float] = field(default_factory=list)  # seconds a call, in some rounds


@dataclass(frozen=True)
class FunctionTime:
    """One function of the project, during one call of a benchmark."""

    file: str
    function: str
    line: int
    seconds: float  # in itself, and in the libraries and compiled code that it calls
    calls: float
    inner_calls: float  # of its lambdas and generator expressions
    callers: dict[int, float]  # its calls from others, by their places in the profile


@dataclass(frozen=True)
class Profile:
    seconds: float  # in all, for one call of the benchmark
    functions: list[FunctionTime]


@dataclass(frozen=True)
class TestEnded:
    outcome: Literal["passed", "failed", "skipped", "untimed"]
    cause: str = ""  # one line. For a failure, "ExceptionType: its message"
    warnings: list[str] = field(default_factory=list)
    results: Any = None  # what it left in benchmark.extra_info["monte"]
    profile: Profile | None = None


@dataclass(frozen=True)
class Module:
    name: str
    file: str
    version: str
    installed: bool  # it is a part of the worker's Python or its environment
    hides: str  # the file of another, that is installed under the same name


@dataclass(frozen=True)
class Modules:
    imported: list[Module]


@dataclass(frozen=True)
class Reads:
    readers: dict[str, list[str]]  # for each watched file, the code that opened it


@dataclass(frozen=True)
class FixedLoop:
    rounds: list[float]


@dataclass(frozen=True)
class SessionEnded:
    pass


REQUESTS = (
    RunTest,
    TakeTurn,
    FinishTest,
    ListModules,
    ListReads,
    TimeFixedLoop,
    EndSession,
)
REPLIES = (
    Collected,
    Ready,
    TurnTaken,
    TestEnded,
    Modules,
    Reads,
    FixedLoop,
    SessionEnded,
)
