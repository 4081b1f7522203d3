"""What the check finds out about each function."""

from dataclasses import dataclass, field
from enum import StrEnum

from monte.display.content import Histogram
from monte.stats.estimates import Estimate
from monte.stats.samples import Mean
from monte.system.errors import ContenderError, FailureKind

TOO_COARSE = (
    "the results vary by less than we must allow for float32 rounding, so no number of "
    "trials would tell; subtract their constant part"
)


class CheckVerdict(StrEnum):
    """From the best to the worst."""

    AGREES = "agrees"
    CANNOT_TELL = "cannot tell"
    DISAGREES = "disagrees"
    FAILED = "failed"

    @property
    def as_answer(self) -> bool | None:
        if self is CheckVerdict.CANNOT_TELL:
            return None
        return self is CheckVerdict.AGREES


@dataclass
class FunctionCheck:
    name: str
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failure: FailureKind | None = None  # if it broke down, and did not merely disagree

    is_one_a_call: bool = False  # so we do the looping
    trials: int = 0
    means: dict[str, Mean | None] = field(default_factory=dict)  # of each output
    means_at: dict[str, int] = field(default_factory=dict)  # the n, where that matters
    smallest_bias: float | None = None  # in the first output
    wrong_output: str = ""  # one that disagrees, if the fault lies in one
    picture: Histogram | None = None  # of that output

    has_enough_evidence: bool = False
    shortfall: float = 0.0  # how many times the budget would give enough, if any would
    is_too_coarse: bool = False  # the allowance for rounding hides what matters
    nearly_failed: bool = False
    suspect: bool = False  # either it or another is wrong, and we cannot tell which

    dependent: bool = False  # its trials are, as in a chain
    varies_less: bool = False  # than independent trials would
    largest_n: int = 0
    variance: Estimate | None = None  # of the first output's mean, in calls of that n

    @property
    def mean(self) -> Mean | None:
        """The mean of its first output."""
        return next(iter(self.means.values()), None)

    @property
    def verdict(self) -> CheckVerdict:
        if self.failure:
            return CheckVerdict.FAILED
        if self.faults:
            return CheckVerdict.DISAGREES
        if self.suspect or not self.has_enough_evidence:
            return CheckVerdict.CANNOT_TELL
        return CheckVerdict.AGREES

    @property
    def may_be_right(self) -> bool:
        """Whether nothing speaks against it, so it can be timed or judge others."""
        return not self.faults and not self.suspect

    def fail(self, error: ContenderError) -> None:
        self.failure = error.kind
        self.faults = [error.cause]
        if error.kind == "raised":
            self.faults = [f"it raised {error.cause}"]


@dataclass
class Stage:
    """The check of all the functions, with one set of parameters."""

    checks: list[FunctionCheck]
    remarks: list[str]
    group: str = "throughput"  # of its rows in the report
    value: object = None  # of the parameter that is swept
