"""What a reader should know about reports. pages/parts/notes.py has the words."""

from dataclasses import dataclass
from enum import Enum, auto

from monte.reports.model import Report


class Caution(Enum):
    """A reason to doubt a report."""

    STRAY_FILE = auto()
    FAILED = auto()
    SKIPPED = auto()
    UNTIMED = auto()
    DISORDERED = auto()
    NO_ROUNDS = auto()
    MIXED_RUNS = auto()
    FORMAT_1 = auto()
    TRACED = auto()
    DEBUG_BUILD = auto()
    BUSY = auto()
    DISTURBED = auto()
    NOISY_CONTROL = auto()
    SHORT_CALLS = auto()
    EMPTY = auto()
    NOTHING_SHARED = auto()
    LOOSE_MATCH = auto()
    REPEATED_NAME = auto()


class NoRatio(Enum):
    """Why a report has no ratio for a row. Each is also an obstacle to the gate."""

    ZERO_TIME = auto()
    FAILED = auto()
    SKIPPED = auto()
    UNTIMED = auto()
    AMBIGUOUS = auto()
    OTHER_PARAMS = auto()
    OTHER_CLOCK = auto()
    OTHER_WORK = auto()
    NOT_RUN = auto()


class Obstacle(Enum):
    """Why the gate has no answer."""

    ONE_REPORT = auto()
    OTHER_CPU = auto()
    OTHER_SET_UP = auto()
    UNKNOWN_CPU = auto()
    OTHER_STATE = auto()
    NOTHING_TIMED = auto()
    NOTHING_SHARED = auto()
    SINGLE_RUN = auto()
    UNDECIDED = auto()
    SUITE_CHANGED = auto()
    NOT_LENT = auto()


Topic = Caution | NoRatio | Obstacle


@dataclass(frozen=True)
class Finding:
    topic: Topic
    reports: tuple[Report, ...] = ()  # the ones that it is about
    names: tuple[str, ...] = ()  # of rows, contenders or facts
    amount: float = 0.0
    detail: str = ""  # in the words of whatever went wrong
