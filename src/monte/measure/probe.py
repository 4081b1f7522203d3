"""Start-up: a new process that computes one result, and says what memory that took.

It is no Worker, because all that it imports and does is inside the time.
"""

import ast
import os
import subprocess
import sys
from typing import Any, NamedTuple

from monte.system.errors import ContenderError
from monte.system.watchdog import crash

_MARK = "\nmonte: "
_EPILOGUE = f"""
import os, sys
if sys.platform == "linux":  # its getrusage() would include the peak of our parent
    with open("/proc/self/status") as status:
        kilobytes = status.read().partition("VmHWM:")[2].partition("kB")[0]
    peak = 1024 * int(kilobytes or 0)
elif sys.platform == "win32":
    import psutil
    peak = psutil.Process().memory_info().peak_wset
else:
    from resource import RUSAGE_SELF, getrusage
    peak = getrusage(RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print({_MARK!r} + repr((result, peak)), flush=True)
if "multiprocessing" in sys.modules:  # a pool that is left would keep our output open
    for child in sys.modules["multiprocessing"].active_children():
        child.kill()
os._exit(0)  # Python's shutting down is no part of reaching the result
"""


class FirstResult(NamedTuple):
    value: Any  # the literal that the script left in `result`
    peak_memory: int  # bytes


def in_new_process(script: str, *arguments: object, **environment: str) -> FirstResult:
    process = subprocess.run(
        [sys.executable, "-P", "-c", script + _EPILOGUE, *map(str, arguments)],
        capture_output=True,
        env=os.environ | environment,
        check=False,
    )
    output = process.stdout.decode(errors="replace")
    if _MARK not in output:
        errors = process.stderr.decode(errors="replace").strip()
        last_line = errors.rpartition("\n")[2]
        cause = last_line or crash(process.returncode)
        raise ContenderError(f"in a fresh process, {cause}", kind="crashed")
    answer = output.rpartition(_MARK)[2].splitlines()[0]
    return FirstResult(*ast.literal_eval(answer))
