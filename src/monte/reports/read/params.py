"""A benchmark's recorded parameters, as text that is equal where they are.

pytest-benchmark records an object that JSON cannot hold by its repr. Two things in a
repr differ from one process to the next: memory addresses, and the order of a set.
"""

import json
import re

_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+")
_REPR = re.compile(r'"UNSERIALIZABLE\[(?:[^"\\]|\\.)*"')  # as a JSON string
_MEMBERS = re.compile(r"(?<={)[^{}]*(?=})")


def as_text(params: dict[str, object]) -> str:
    """The parameters as JSON, with 4 written as 4.0, no addresses, and sets sorted."""
    if not params:
        return ""
    with_floats = json.loads(json.dumps(params), parse_int=float)
    text = _ADDRESS.sub("...", json.dumps(with_floats, sort_keys=True))
    return _REPR.sub(_with_sets_sorted, text)


def _with_sets_sorted(a_repr: re.Match[str]) -> str:
    return _MEMBERS.sub(_sorted, a_repr[0])


def _sorted(members: re.Match[str]) -> str:
    return ", ".join(sorted(members[0].split(", ")))
