"""Failures that a stored report has only in words."""

import re

from monte.system.errors import Failure, FailureKind

_OPENING_WORDS: dict[FailureKind, str] = {
    "hung": "it hung",
    "crashed": "it crashed|it ended its process",
    "raised": r"it raised|\w+(Error|Exception): ",
}


def failure_in(text: str) -> Failure:
    """The failure that a message describes. It is a wrong answer by default."""
    cause = text.partition(" failed: ")[2] or text
    for kind, pattern in _OPENING_WORDS.items():
        if re.match(pattern, cause):
            return Failure(kind, cause)
    return Failure("wrong", cause)
