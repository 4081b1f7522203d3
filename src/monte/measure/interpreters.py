"""Other Pythons, given by their paths, and named so that no path reaches a report."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from monte import programs
from monte.display.text import distinct
from monte.system.errors import UsageError

OLDEST = (3, 9)
ANSWER_SECONDS = 20

# What the program `name_python` prints, such as "monte PyPy 3.9". A "t" after the
# version marks a free-threaded build.
_ANSWER = re.compile(r"^monte (?P<title>\w+ (?P<major>\d+)\.(?P<minor>\d+)t?)$", re.M)


class Interpreter(NamedTuple):
    path: str
    title: str  # such as "PyPy 3.9"


def identify(paths: list[str]) -> dict[str, Interpreter]:
    """The Pythons at `paths`, by names such as "pypy-3.9". Unsuitable ones raise."""
    unique_paths = list(dict.fromkeys(paths))
    # A repeated title gets a number, so "PyPy 3.9 (2)" is named "pypy-3.9-2".
    titles = distinct(title_of(path) for path in unique_paths)
    interpreters = {}
    for path, title in zip(unique_paths, titles, strict=True):
        hyphenated = re.sub(r"[ ()]+", "-", title.lower())
        name = hyphenated.rstrip("-")
        interpreters[name] = Interpreter(path, title)
    return interpreters


def checked_python(name: str) -> str:
    """The whole path of a Python, once it has proved to be a suitable one."""
    title_of(name)  # raises if it is not
    return find_executable(name)


def find_executable(name: str) -> str:
    """A program's whole path, or "" if it is not found.

    A link is not followed, since a virtual environment's Python is one.
    """
    path = shutil.which(name)
    return str(Path(path).absolute()) if path else ""


def title_of(path: str) -> str:
    """A title such as "PyPy 3.9". It raises unless `path` is a suitable Python."""
    answer = _ANSWER.search(_ask_for_its_name(path))
    if not answer:
        raise UsageError(f"--python {path} is not a Python interpreter")
    major = int(answer["major"])
    minor = int(answer["minor"])
    if (major, minor) < OLDEST:
        raise UsageError(
            f"--python {path} is Python {major}.{minor}; it must be 3.9 or newer"
        )
    return answer["title"]


def _ask_for_its_name(path: str) -> str:
    """What `path` prints when given `name_python`, with PYTHON* variables ignored."""
    try:
        process = subprocess.run(
            [path, "-E", programs.path_of("name_python")],
            input=b"",
            capture_output=True,
            timeout=ANSWER_SECONDS,
            check=False,
        )
    except OSError as error:
        cause = str(error.strerror).lower()
        raise UsageError(f"--python {path} cannot be run: {cause}") from None
    except subprocess.TimeoutExpired:
        raise UsageError(
            f"--python {path} is not a Python: it did not answer"
        ) from None
    return process.stdout.decode(errors="replace")
