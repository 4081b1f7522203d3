"""Something that a reader should know, as facts. render/notes.py has the words for each topic."""

from dataclasses import dataclass
from typing import Literal

from monte.reports.model import Report

Topic = Literal[
    # Reasons to doubt a report
    "stray", "failed", "skipped", "disordered", "no rounds", "mixed", "format 1", "traced",
    "debug build", "busy", "disturbed", "noisy control", "short calls", "empty", "apart", "loose",
    # Why a row has no ratio
    "zero", "no timings", "not loaded", "other work", "not run",
    # Why the gate has no answer
    "alone", "other CPU", "other set-up", "unknown CPU", "nothing shared", "single run",
    "vanished", "took no time", "blind", "suspect", "all inconclusive",
]  # fmt: skip


@dataclass(frozen=True)
class Finding:
    topic: Topic
    reports: tuple[Report, ...] = ()  # that it is about
    names: tuple[str, ...] = ()  # of rows, contenders or facts
    amount: float = 0.0
    detail: str = ""  # in the words of whatever went wrong
