"""Watching a process and its children: telling a hung one from a slow one, and ending them all."""

import contextlib
import math
import os
import signal
import subprocess
import time
from typing import Any

from monte.system.arguments import quoted
from monte.system.faults import Fault

DEFAULT_PATIENCE = 30  # seconds
WORKING = 20  # times as long is allowed to a process that is using the CPU
LOOK_EVERY = 0.25  # seconds


def patience() -> float:
    """Seconds that a process may neither answer nor work before it counts as hung."""
    text = os.environ.get("MONTE_PATIENCE") or str(DEFAULT_PATIENCE)
    with contextlib.suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise ValueError(f"MONTE_PATIENCE must be a number of seconds, not {quoted(text)}")


def crash(status: int) -> Fault:
    """How a process ended that should not have. Windows gives a crash a large status."""
    if 0 <= status < 256:
        return Fault(f"it ended its process (exit status {status})", kind="crashed")
    how = signal.strsignal(-status) if status < 0 else f"status {status:#x}"
    return Fault(f"it crashed ({how})", kind="crashed")


class Watch:
    def __init__(self, process: "subprocess.Popen[Any]") -> None:
        import psutil

        self.process, self.patience = process, patience()
        self.family = {psutil.Process(process.pid): 0.0}  # the CPU time of each, when last seen
        self.silent, self.idle, self.looked = 0.0, 0.0, time.monotonic()

    def heard(self) -> None:
        self.silent = self.idle = 0.0

    def fault(self) -> Fault | None:
        """What is wrong with a process that has not answered yet, if anything."""
        if (status := self.process.poll()) is not None:
            return crash(status)
        if (gap := time.monotonic() - self.looked) > LOOK_EVERY:
            self.looked += gap
            gap = min(gap, 1)  # a longer one means that we were suspended, and so was it
            self.silent += gap
            self.idle = 0.0 if self._work_done() > 0.02 * gap else self.idle + gap
        if self.idle > self.patience or self.silent > WORKING * self.patience:
            remedy = "if it is only slow, set MONTE_PATIENCE to more seconds"
            return Fault(f"it hung: no answer in {self.silent:.0f} s ({remedy})", kind="hung")
        return None

    def kill(self) -> None:
        import psutil

        self._work_done()
        for member in self.family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self.process.wait()

    def _work_done(self) -> float:
        """CPU seconds since the last look. Children are remembered, as they may be orphaned."""
        import psutil

        before, root = sum(self.family.values()), next(iter(self.family))
        with contextlib.suppress(psutil.Error):
            for member in [root, *root.children(recursive=True)]:
                with contextlib.suppress(psutil.Error):
                    self.family[member] = sum(member.cpu_times()[:2])
        return sum(self.family.values()) - before
