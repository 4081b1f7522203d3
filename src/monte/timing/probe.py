"""Start-up: a fresh process that computes one result, and says what memory that took."""

import ast
import os
import subprocess
import sys
from typing import Any

from monte.system.faults import Fault
from monte.system.watch import crash

# It imports nothing that the client's script does not need, as every import would be timed.
_AFTERWARDS = """
import os, sys
if sys.platform == "linux":  # its getrusage() would include the peak of this one's parent
    with open("/proc/self/status") as status:
        peak = 1024 * int(status.read().partition("VmHWM:")[2].partition("kB")[0] or 0)
elif sys.platform == "win32":
    peak = __import__("psutil").Process().memory_info().peak_wset
else:
    from resource import RUSAGE_SELF, getrusage
    peak = getrusage(RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print("\\nmonte:", repr((result, peak)), flush=True)
for child in getattr(sys.modules.get("multiprocessing"), "active_children", list)():
    child.kill()  # a pool that is left would keep our output open
os._exit(0)  # the time that Python takes to shut down is no part of reaching the result
"""


def in_fresh_process(script: str, *arguments: object, **settings: str) -> tuple[Any, int]:
    """The literal that a script leaves in `result`, and the process's peak memory in bytes."""
    command = [sys.executable, "-P", "-c", script + _AFTERWARDS, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, env=os.environ | settings, check=False)
    _, found, answer = done.stdout.decode(errors="replace").rpartition("\nmonte: ")
    if not found:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Fault(f"in a fresh process, {last_words or crash(done.returncode)}", kind="crashed")
    result, peak = ast.literal_eval(answer.splitlines()[0])
    return result, peak
