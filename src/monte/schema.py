"""What we add to a pytest-benchmark report, typed once for the writer and the reader.

docs/report-format.md explains each field. Keys say "backend" and "games" for any contender and
any unit of work, as they did when the card game was the only workload.
"""

from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta

from monte.system.faults import FaultKind

FORMAT = 2

Document = dict[str, Any]  # a report as JSON
Count = Annotated[int, Meta(ge=1, le=10**18)]
Kind = Literal["throughput", "control", "unchanged", "single", "scaling", "startup", "duel"]
Step = Literal["", "unchanged", "ported", "tuned"]


@dataclass(frozen=True)
class Group:
    title: str
    kind: Kind
    short: str = ""  # its name inside a sentence
    note: str = ""


@dataclass(frozen=True)
class Contender:
    tool: str = ""
    step: Step = ""  # how much effort it stands for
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

    def __post_init__(self) -> None:
        for name, order in (("groups", "group_order"), ("contenders", "contender_order")):
            found = getattr(self, name)
            ordered = {key: found[key] for key in getattr(self, order) if key in found} | found
            object.__setattr__(self, name, ordered)
            object.__setattr__(self, order, list(ordered))


@dataclass(frozen=True)
class Side:
    """Who was timed, and how much work one timed call did."""

    backend: str = ""
    note: str = ""
    games: Count = 1
    cores: int = 1  # that a call keeps busy

    @property
    def title(self) -> str:
        return f"{self.backend}, {self.note}" if self.note else self.backend


@dataclass(frozen=True)
class Rival(Side):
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
class Run:
    """One process's share of a row's rounds."""

    run: int
    rounds: Count
    rival: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class RowInfo(Side):
    """A row's `extra_info`."""

    workload: str = ""
    method: str = ""
    fingerprint: str = ""
    revision: str = ""  # of the contender's code
    cold: bool = False  # a start-up that had to compile
    verification: Verification = field(default_factory=Verification)
    runs: list[Run] = field(default_factory=list)
    rival: Rival | None = None
    peak_memory: float | None = None
    first_call: float | None = None

    @property
    def title(self) -> str:
        marks = [f"{self.cores} cores"] * (self.cores > 1)
        marks += ["not verified"] * (self.verification.passed is None)
        return super().title + f" ({', '.join(marks)})" * bool(marks)


@dataclass(frozen=True)
class Machine:
    """What lasts from run to run, and is not in `machine_info`. None is "not recorded"."""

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
    """What passes, for one process."""

    load: float | None = None
    busy: float | None = None
    traced: bool = False
    seed: int | None = None
    fixed_loop: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Failure:
    kind: FaultKind
    cause: str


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

    def saved(self) -> Document:
        """With the failures once more as text, which is all that releases before 1.2 read."""
        noun = self.workload.noun
        failed = {name: f"{noun} {name} failed: {x.cause}" for name, x in self.failures.items()}
        return asdict(self) | {"failed": failed}
