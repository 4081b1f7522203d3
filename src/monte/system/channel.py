"""A worker's end of the conversation with its parent: a line of JSON for each message.

A message is a dataclass. This needs only the standard library, since a worker may run
under a Python that does not have this package.
"""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

MARK = (
    b"monte-message "  # any other line is something that Python printed as it started
)


def encode(message: object) -> bytes:
    name_and_fields = [type(message).__name__, message]
    return MARK + json.dumps(name_and_fields, default=vars).encode() + b"\n"


def decode(line: bytes, kinds: Sequence[type]) -> tuple[type, dict[str, Any]]:
    """Which of these kinds of message a line holds, and its fields."""
    name, fields = json.loads(line.removeprefix(MARK))
    by_name = {kind.__name__: kind for kind in kinds}
    return by_name[name], fields


class Channel:
    def __init__(self, requests: int, replies: int, kinds: Sequence[type]) -> None:
        """The first two are file descriptors. `kinds` are those of the requests."""
        self._requests = os.fdopen(requests, "rb", closefd=False)
        self._replies = os.fdopen(replies, "wb", closefd=False)
        self._kinds = kinds

    def send(self, message: object) -> None:
        self._replies.write(encode(message))
        self._replies.flush()

    def receive(self) -> object:
        line = self._requests.readline()
        if not line:
            raise EOFError("the parent has hung up")
        kind, fields = decode(line, self._kinds)
        return kind(**fields)
