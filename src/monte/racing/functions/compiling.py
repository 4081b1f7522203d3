"""Building a .pyx file. It is built anew for each race, so no build can be stale."""

import re
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from itertools import pairwise
from pathlib import Path

from monte.racing.functions.import_paths import import_root
from monte.system.errors import ContenderError

BUILDER = Path(__file__).parents[1] / "programs/build_pyx.py"

# Cython's errors start with their place. Its hints and warnings start with that word.
_CYTHON_ERROR = re.compile(
    r"^(?!performance hint:|warning:).*\.p(yx|xd|xi):\d+:\d+: .*"
)
_C_ERROR = re.compile(r"\berror\b|undefined reference|cannot find", re.IGNORECASE)


def build(source: Path, folder: Path, name: str) -> Path:
    """Returns the extension."""
    folder.mkdir()
    # A path in a `# distutils:` line may be relative to any of these.
    bases = [source.parent, import_root(source), Path.cwd()]
    process = subprocess.run(
        [sys.executable, BUILDER, name, source, *bases],
        cwd=folder,
        capture_output=True,
        check=False,
    )
    if process.returncode != 0:
        log = process.stderr.decode(errors="replace")
        raise ContenderError(f"it does not build: {first_error(log)}")
    return folder / (name.replace(".", "/") + EXTENSION_SUFFIXES[0])


def first_error(log: str) -> str:
    lines = log.strip().splitlines() or ["the compiler gave no reason"]
    for index, line in enumerate(lines):
        if _CYTHON_ERROR.match(line):
            return line + _source_quoted_in(lines[:index])
    unquoted = [line for line in lines if not line.startswith((" ", "\t"))]
    errors = [line for line in unquoted if _C_ERROR.search(line) and ": " in line]
    return errors[0] if errors else lines[-1]


def _source_quoted_in(lines: list[str]) -> str:
    """Cython first quotes the source, with a caret under the line at fault."""
    marked = [line for line, below in pairwise(lines) if below.strip() == "^"]
    if marked:
        return f", in `{marked[-1].strip()}`"
    return ""
