"""What we add to a pytest-benchmark report, typed once for the writer and the reader.

docs/report-format.md explains each field. Keys say "backend" for any contender, and
"games" for any unit of work.
"""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta

from monte.system.errors import Failure

FORMAT = 2
# In place of the reason for which someone's test was skipped, which may hold any value.
REASON_NOT_SAVED = "pytest's reason is not saved"

Document = dict[str, Any]  # a report, or a part of one, as JSON
Count = Annotated[int, Meta(ge=1, le=10**18)]
GroupKind = Literal[
    "throughput", "control", "unchanged", "single", "scaling", "startup", "duel"
]
Effort = Literal["", "unchanged", "ported", "tuned"]

Value = TypeVar("Value")

# Few reports have a use for these.
_SAVED_ONLY_IF_SET = {
    "calls",
    "dependency_changes",
    "estimators",
    "lines_of_code",
    "looks",
    "mean",
    "option",
    "slowdowns",
    "still_falling",
    "suite_changes",
    "suite_from",
    "untimed",
}


@dataclass(frozen=True)
class Group:
    title: str
    kind: GroupKind
    short: str = ""  # its name inside a sentence
    note: str = ""
    option: str = ""  # of monte bench, without which it is not timed


@dataclass(frozen=True)
class Contender:
    tool: str = ""
    step: Effort = ""
    needs_compiler: bool = False


@dataclass(frozen=True)
class Workload:
    """All that a reader needs to show work that it has never heard of."""

    title: str = "Benchmark comparison"
    about: str = ""
    unit: str = "call"
    noun: str = "benchmark"  # what a contender is called
    command: Literal["bench", "race", "versus"] = "bench"  # that writes it
    reference: str = ""
    checked_against: str = ""
    statistic: str = "mean"  # what `expected` and `observed` are
    percent: bool = False  # whether that is a share
    startup_assumes: str = ""
    groups: dict[str, Group] = field(default_factory=dict)  # the first is the main one
    contenders: dict[str, Contender] = field(default_factory=dict)
    # Their order matters, and a tool that rewrites JSON may sort an object's keys.
    group_order: list[str] = field(default_factory=list)
    contender_order: list[str] = field(default_factory=list)
    estimators: bool = False  # one contender's trial may be worth many of another's

    def __post_init__(self) -> None:
        groups = _in_order(self.groups, self.group_order)
        contenders = _in_order(self.contenders, self.contender_order)
        vars(self).update(
            groups=groups,
            group_order=list(groups),
            contenders=contenders,
            contender_order=list(contenders),
        )


def _in_order(values: dict[str, Value], order: list[str]) -> dict[str, Value]:
    listed_first = {key: values[key] for key in order if key in values}
    return listed_first | values


@dataclass(frozen=True)
class CallInfo:
    """Who was timed, and how much work one timed call did."""

    backend: str = ""
    note: str = ""
    games: Count = 1
    cores: int = 1  # that a call keeps busy

    @property
    def title(self) -> str:
        if self.note:
            return f"{self.backend}, {self.note}"
        return self.backend


@dataclass(frozen=True)
class Rival(CallInfo):
    goal: float | None = None


@dataclass(frozen=True)
class Verification:
    passed: bool | None = True  # None where the check could not tell
    games_before: int = 0
    games_after: int = 0
    p_value: float = 1.0
    seeds: list[int] = field(default_factory=list)
    expected: float | None = None
    observed: float | None = None
    smallest_bias: float | None = None


@dataclass(frozen=True)
class RunShare:
    """One run's share of a row's rounds."""

    run: int
    rounds: Count
    rival: list[float] = field(default_factory=list)
    mean: float | None = None  # seconds a call, over every call that was timed
    calls: int = 0  # how many those were


@dataclass(frozen=True)
class RowInfo(CallInfo):
    """A row's `extra_info`."""

    workload: str = ""
    method: str = ""
    fingerprint: str = ""
    revision: str = ""  # of the contender's code
    lines_of_code: Count | None = None  # in the source that was timed
    cold: bool = False  # a start-up that had to compile
    verification: Verification = field(default_factory=Verification)
    runs: list[RunShare] = field(default_factory=list)
    rival: Rival | None = None
    peak_memory: float | None = None
    first_call: float | None = None
    still_falling: bool = False  # a larger call would take less time for each unit

    @property
    def title(self) -> str:
        marks = []
        if self.cores > 1:
            marks.append(f"{self.cores} cores")
        if self.verification.passed is None:
            marks.append("not verified")
        if marks:
            return f"{super().title} ({', '.join(marks)})"
        return super().title


@dataclass(frozen=True)
class Machine:
    """Lasting facts that `machine_info` lacks. None means "not recorded"."""

    usable_cores: float | None = None
    vector_features: list[str] | None = None
    debug_build: bool = False
    free_threaded: bool = False
    optimised_build: bool = False
    gil: bool | None = None
    numpy: str | None = None
    numba: str | None = None
    llvm: str | None = None
    numba_target: str | None = None
    numba_settings: dict[str, str] | None = None
    simd: str | None = None
    cython: str | None = None
    compiler: str | None = None
    compiler_flags: str | None = None


@dataclass(frozen=True)
class Conditions:
    """The state of the machine during one run."""

    load: float | None = None
    busy: float | None = None
    traced: bool = False
    seed: int | None = None
    fixed_loop: list[float] = field(default_factory=list)


class SuiteFrom(StrEnum):
    BEFORE = "before"
    AFTER = "after"
    EACH = "each"


@dataclass(frozen=True)
class Cause:
    """A function whose time grew. Its lists are for before and after."""

    function: str
    file: str
    line: int
    share: float  # of the growth
    calls: Annotated[list[float], Meta(min_length=2, max_length=2)]
    seconds: Annotated[list[float], Meta(min_length=2, max_length=2)]


@dataclass(frozen=True)
class Caller:
    function: str
    file: str
    line: int


@dataclass(frozen=True)
class Slowdown:
    """What the profiles of a slower benchmark showed."""

    causes: list[Cause] = field(default_factory=list)  # the largest first
    elsewhere: float = 0.0  # the share of the growth that no function accounts for
    caller: Caller | None = None  # if most of it comes of one function's extra calls


@dataclass(frozen=True)
class Header:
    """The report's `monte` object."""

    format: int = FORMAT
    version: str = ""
    label: str = ""
    quick: bool | None = None
    runs: int | None = None
    pairing: str = ""  # the same in two reports whose rounds took turns
    workload: Workload = field(default_factory=Workload)
    machine: Machine = field(default_factory=Machine)
    conditions: list[Conditions] = field(default_factory=list)
    failures: dict[str, Failure] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    untimed: dict[str, str] = field(default_factory=dict)  # why its work was not timed
    # These are for a report that took turns with another.
    looks: Count | None = None  # that were planned, if its sampling could stop early
    suite_from: SuiteFrom | None = None
    slowdowns: dict[str, Slowdown] = field(default_factory=dict)  # by the row's name
    suite_changes: list[str] = field(default_factory=list)
    dependency_changes: list[str] = field(default_factory=list)

    def failures_in_words(self) -> dict[str, str]:
        noun = self.workload.noun
        return {
            name: f"{noun} {name} failed: {failure.cause}"
            for name, failure in self.failures.items()
        }

    def saved(self) -> Document:
        """The format has the failures both as records and in words."""
        return as_json(self) | {"failed": self.failures_in_words()}


def as_json(record: Header | RowInfo) -> Document:
    def to_dict(fields: list[tuple[str, object]]) -> Document:
        return {
            key: value
            for key, value in fields
            if value or key not in _SAVED_ONLY_IF_SET
        }

    return asdict(record, dict_factory=to_dict)
