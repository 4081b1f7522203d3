"""Which of some files the tests read, and from whose code.

An audit hook slows what it watches, so no worker that has one is timed.
"""

from __future__ import annotations

import json
import os
import sys
import traceback
from pathlib import Path

from .names import SCRATCH

WATCHED = "MONTE_WATCHED"  # the environment variable that names a JSON list of files


def watch() -> dict[str, list[str]]:
    """Start watching, and return a dict that fills in as files are opened.

    It maps each watched file to the suite's source files whose code opened it. Unless
    the environment has `WATCHED`, nothing is watched and it stays empty.
    """
    readers: dict[str, list[str]] = {}
    if WATCHED not in os.environ:
        return readers
    watched = set(json.loads(Path(os.environ[WATCHED]).read_bytes()))
    scratch = os.environ[SCRATCH]  # the folder that holds our copy of the project

    def note_open(event: str, arguments: tuple[object, ...]) -> None:
        if event != "open" or not isinstance(arguments[0], (str, os.PathLike)):
            return
        file = os.path.realpath(arguments[0])
        if file in watched:
            stack = traceback.walk_stack(sys._getframe())
            sources = [frame.f_code.co_filename for frame, _ in stack]
            in_project = [source for source in sources if source.startswith(scratch)]
            innermost = in_project[:1]  # or none, if the project is not on the stack
            readers.setdefault(file, []).extend(innermost)

    sys.addaudithook(note_open)
    return readers
