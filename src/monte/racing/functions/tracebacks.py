"""An error in a user's code as one line, with its place in that code."""

import re
import sysconfig
import textwrap
import traceback
from collections.abc import Callable
from pathlib import Path

from monte.system.errors import ContenderError

LONGEST = 300  # characters

_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
_NUMBAS_PREAMBLE = re.compile(r"Failed in \w+ mode pipeline \(step: [^)]*\)")
_NUMBAS_DETAILS = re.compile(r"\n\s*(File \"|During: |There are \d+ candidate)")
_NOT_THE_USERS = [
    Path(__file__).parents[2],
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")),
]


def explained(call: Callable[[], object]) -> object:
    """What it returns. What it raises becomes a ContenderError."""
    try:
        return call()
    except Exception as error:
        raise ContenderError(in_one_line(error), kind="raised") from error


def in_one_line(error: BaseException) -> str:
    message = _COLOUR_CODES.sub("", str(error))
    message = _NUMBAS_PREAMBLE.sub("", message)
    message = _NUMBAS_DETAILS.split(message)[0]
    message = " ".join(message.split())
    if len(message) > LONGEST:
        message = textwrap.shorten(message, LONGEST, placeholder=" ...")
    line = type(error).__name__
    if message:
        line += f": {message}"
    place = _place(error)
    if place:
        return f"{line} ({place})"
    return line


def _place(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return ""  # its message has that
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames]
    # Numba's compiler is not running the user's code, but says where it was reading.
    location = getattr(error, "loc", None)
    if location and hasattr(location, "filename"):
        places.append((location.filename, location.line))
    for file, line in reversed(places):
        if _is_the_users(file):
            return f"{Path(file).name}, line {line}"
    return ""


def _is_the_users(file: str) -> bool:
    if file.startswith(("<frozen", "numpy/")):  # its compiled parts have short paths
        return False
    path = Path(file)
    return not any(path.is_relative_to(folder) for folder in _NOT_THE_USERS)
