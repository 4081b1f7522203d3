"""A benchmark's recorded parameters, as text that is equal where they are."""

import json
import re

_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+")


def as_text(params: dict[str, object]) -> str:
    """The parameters as JSON, with 4 written as 4.0 and memory addresses hidden."""
    if not params:
        return ""
    with_floats = json.loads(json.dumps(params), parse_int=float)
    return _ADDRESS.sub("...", json.dumps(with_floats, sort_keys=True))
