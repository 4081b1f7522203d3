"""A test's parameters, recorded so that they tell different work apart.

A test's id may hide a value on purpose, such as a password. So a value that the id does
not show is saved as a digest, too short to confirm a guess at a long secret.

A worker imports this, so it needs only the standard library.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping

from .privacy import public_name

DIGEST = "digest:"
DIGEST_DIGITS = 6

# These parts of a repr differ from one process or machine to the next.
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+|(?<=id=')\d{9,}")
_FILE_OF_A_MODULE = re.compile(r"(<module '[^']*')[^>]*")
_REPR = re.compile(r'"UNSERIALIZABLE\[(?:[^"\\]|\\.)*"')  # as a JSON string
_MEMBERS_OF_A_SET = re.compile(r"(?<={)[^{}]*(?=})")


def shareable(params: Mapping[str, object], test_id: str) -> dict[str, object]:
    """The parameters as a report may hold them. `test_id` is the part in brackets."""
    saved: dict[str, object] = {}
    for name, value in params.items():
        is_plain = value is None or type(value) in (str, int, float, bool)
        is_in_the_id = is_plain and f"-{value}-" in f"-{test_id}-"
        saved[name] = value if is_in_the_id else digest(value)
    return saved


def digest(value: object) -> str:
    """The same for a value, for pytest-benchmark's JSON of it, and for its digest."""
    if isinstance(value, str) and value.startswith(DIGEST):
        return value
    text = public_name(_as_json(value))
    text = _ADDRESS.sub("...", text)
    text = _FILE_OF_A_MODULE.sub(r"\1", text)
    text = _REPR.sub(_with_sets_sorted, text)
    return DIGEST + hashlib.sha256(text.encode()).hexdigest()[:DIGEST_DIGITS]


def jsonable(value: object) -> object:
    """The value as pytest-benchmark saves it: with a repr for what JSON cannot hold."""
    try:
        return json.loads(json.dumps(value, default=_as_repr))
    except (TypeError, ValueError):  # a key that is no string, or a cycle
        return _as_repr(value)


def _as_json(value: object) -> str:
    """With 4 written as 4.0, since some tools rewrite the one as the other."""
    with_floats = json.loads(json.dumps(jsonable(value)), parse_int=float)
    return json.dumps(with_floats, sort_keys=True)


def _as_repr(value: object) -> str:
    return f"UNSERIALIZABLE[{value!r}]"


def _with_sets_sorted(a_repr: re.Match[str]) -> str:
    return _MEMBERS_OF_A_SET.sub(_sorted, a_repr[0])


def _sorted(members: re.Match[str]) -> str:
    return ", ".join(sorted(members[0].split(", ")))
