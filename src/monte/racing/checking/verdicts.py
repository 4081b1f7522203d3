"""What the check finds out about each function."""

from dataclasses import dataclass, field
from enum import StrEnum

from monte.display.content import Histogram
from monte.racing.stats.samples import Mean
from monte.stats.estimates import Estimate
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
    is_first_output_only: bool = False  # no other was compared
    wrong_output: str = ""  # one that disagrees, if the fault lies in one
    picture: Histogram | None = None  # of that output

    has_enough_evidence: bool = False
    shortfall: float = 0.0  # how many times the budget would give enough, if any would
    is_too_coarse: bool = False  # the allowance for rounding hides what matters
    nearly_failed: bool = False
    is_disputed: bool = False  # it differs from another port, but not the reference
    suspect: bool = False  # it is disputed, and as likely to be wrong as the other

    at_n: int | None = None  # at which the verdict holds, if results depend on n
    largest_n_compared: int = 0  # with the reference or the expected mean
    sizes_not_compared: list[int] = field(default_factory=list)  # though they matter

    varies_less: bool = False  # than independent trials would
    variance: Estimate | None = None  # of the first output's mean, in calls of timed_n
    timed_n: int | None = None  # if it may not be timed at whichever n is quickest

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
        if not self.has_enough_evidence:
            return CheckVerdict.CANNOT_TELL
        return CheckVerdict.AGREES

    @property
    def may_be_right(self) -> bool:
        """Whether nothing speaks against it, so that it can be timed."""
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

    @property
    def at_n(self) -> int | None:
        """The n at which its verdicts hold, if results depend on n."""
        return next((check.at_n for check in self.checks if check.at_n), None)
