"""Names for tests that are the same in every process, and on both sides.

A side is one of the two versions of a project that are being compared.
"""

from __future__ import annotations

import os
import re

import pytest

SCRATCH = "MONTE_SCRATCH"  # the environment variable that names a side's own folder

# A memory address in a repr: after " at ", in long hexadecimal, or as a mock's id.
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+|0x[0-9a-fA-F]{9,}|(?<=id=')\d{9,}")


def by_lasting_name(items: list[pytest.Item]) -> dict[str, pytest.Item]:
    """The tests by name. A repeated name gets " (2)", " (3)" and so on."""
    named = {}
    for item in items:
        plain = _without_what_varies(item.nodeid)
        name = plain
        copy = 1
        while name in named:
            copy += 1
            name = f"{plain} ({copy})"
        named[name] = item
    return named


def _without_what_varies(node_id: str) -> str:
    """The id with "..." for addresses and temporary paths, which vary by process."""
    test, bracket, parameters = node_id.partition("[")
    parameters = parameters.replace("\\\\", "\\")  # pytest doubles backslashes
    parameters = parameters.replace(os.environ[SCRATCH], "...")
    random_name = r"[^/\\\]]*"  # up to the next slash, backslash or closing bracket
    temporary_path = re.escape(os.environ["TMPDIR"] + os.sep) + random_name
    parameters = re.sub(temporary_path, "...", parameters)
    return test + bracket + _ADDRESS.sub("...", parameters)
