"""Start-up: a new process that computes one result, and says what memory that took.

It is no Worker, because all that it imports and does is inside the time.
"""

import ast
import os
import subprocess
import sys
from typing import Any, NamedTuple

from monte.programs.first_result import MARK
from monte.system.errors import ContenderError
from monte.system.watchdog import crash


class FirstResult(NamedTuple):
    value: Any  # the literal that the program gave to `finish`
    peak_memory: int  # bytes


def in_new_process(program: str, *arguments: object, **environment: str) -> FirstResult:
    """Run a Python program, and return the result that it prints after `MARK`.

    If it prints none, it is taken to have crashed, and that is raised.
    """
    process = subprocess.run(
        # -P keeps the program's own folder off its import path.
        [sys.executable, "-P", program, *map(str, arguments)],
        capture_output=True,
        env=os.environ | environment,
        check=False,
    )
    output = process.stdout.decode(errors="replace")
    if MARK not in output:
        errors = process.stderr.decode(errors="replace").strip()
        last_line = errors.rpartition("\n")[2]
        cause = last_line or crash(process.returncode)
        raise ContenderError(f"in a fresh process, {cause}", kind="crashed")
    answer = output.rpartition(MARK)[2].splitlines()[0]
    return FirstResult(*ast.literal_eval(answer))
