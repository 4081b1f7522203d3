"""Other Pythons, given by their paths, and named so that no path reaches a report."""

import re
import subprocess
from typing import NamedTuple

from monte.display.text import distinct

OLDEST = (3, 9)
ANSWER_SECONDS = 20

_QUESTION = (
    "import platform, sys, sysconfig; sys.stdout.write('monte %s %d.%d %s' % ("
    "platform.python_implementation(), sys.version_info[0], sys.version_info[1], "
    "sysconfig.get_config_var('Py_GIL_DISABLED') or 0))"
)


class Interpreter(NamedTuple):
    path: str
    title: str  # such as "PyPy 3.9"


def identify(paths: list[str]) -> dict[str, Interpreter]:
    """By names such as "pypy-3.9". Anything that is no suitable Python is refused."""
    paths = [*dict.fromkeys(paths)]
    titles = distinct([_title(path) for path in paths])
    names = (re.sub(r"[ ()]+", "-", title.lower()).rstrip("-") for title in titles)
    return dict(zip(names, map(Interpreter, paths, titles), strict=True))


def _title(path: str) -> str:
    try:
        asked = [path, "-E", "-c", _QUESTION]
        done = subprocess.run(asked, input=b"", capture_output=True, timeout=ANSWER_SECONDS)
    except OSError as error:
        raise ValueError(f"--python {path} cannot be run: {str(error.strerror).lower()}") from None
    except subprocess.TimeoutExpired:
        raise ValueError(f"--python {path} is not a Python: it did not answer") from None
    if not (found := re.search(rb"^monte (\w+) (\d+)\.(\d+) ([01])$", done.stdout, re.MULTILINE)):
        raise ValueError(f"--python {path} is not a Python interpreter")
    name, major, minor, free_threaded = (x.decode() for x in found.groups())
    if (int(major), int(minor)) < OLDEST:
        raise ValueError(f"--python {path} is Python {major}.{minor}; it must be 3.9 or newer")
    return f"{name} {major}.{minor}" + "t" * int(free_threaded)
