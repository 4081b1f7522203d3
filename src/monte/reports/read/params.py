"""A benchmark's recorded parameters, as text that is equal where they are."""

import json
import re

_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+")


def as_text(params: dict[str, object]) -> str:
    """4 and 4.0 read alike, and so does one object at two addresses."""
    if not params:
        return ""
    with_floats = json.loads(json.dumps(params), parse_int=float)
    return _ADDRESS.sub("...", json.dumps(with_floats, sort_keys=True))
