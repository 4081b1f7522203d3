"""Watching a process and its children: telling a hung one from a slow one, and ending them all."""

import contextlib
import math
import os
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import psutil

from monte.system import stops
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


def cpu_seconds(pid: int) -> dict[Any, float]:
    """Used so far by a process and by each of its descendants."""
    found = {}
    with contextlib.suppress(psutil.Error):
        for member in [root := psutil.Process(pid), *root.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                found[member] = sum(member.cpu_times()[:4])
    return found


def cores_used(call: Callable[[], object]) -> int:
    """By how its work is shared out, since on a busy machine it cannot run on all at once."""

    def by_worker() -> Counter[Any]:
        threads = {x.id: x.user_time + x.system_time for x in psutil.Process().threads()}
        return Counter(threads | dict([*cpu_seconds(os.getpid()).items()][1:]))

    before, total, started = by_worker(), sum(cpu_seconds(os.getpid()).values()), time.monotonic()
    while time.monotonic() - started < 0.25:
        call()
    at_once = (sum(cpu_seconds(os.getpid()).values()) - total) / (time.monotonic() - started)
    shares = (by_worker() - before).values()
    workers = sum(x > max(0.02, max(shares) / 3) for x in shares)
    return min(os.cpu_count() or 1, max(1, workers, round(at_once)))


class Watch:
    """Starts a process, which never outlives the stack."""

    def __init__(self, stack: contextlib.ExitStack, command: list[Any], **how: Any) -> None:
        self.patience, self.looked = patience(), time.monotonic()
        self.silent = self.idle = self.worked = 0.0
        self.family: dict[Any, float] = {}  # the CPU time of each, when last seen
        with stops.held():
            self.process = subprocess.Popen(command, **how)
            stack.callback(self._kill)

    def heard(self) -> None:
        self.silent = self.idle = self.worked = 0.0

    def fault(self) -> Fault | None:
        """What is wrong with a process that has not answered yet, if anything."""
        if (status := self.process.poll()) is not None:
            return crash(status)
        if (gap := time.monotonic() - self.looked) > LOOK_EVERY:
            self.looked += gap
            gap = min(gap, 1)  # a longer one means that we were suspended, and so was it
            self.silent += gap
            self.idle, self.worked = self.idle + gap, self.worked + self._work_done()
            if self.worked > 0.02 * self.patience:  # more than it takes to wait for others
                self.idle = self.worked = 0.0
        if self.idle > self.patience or self.silent > WORKING * self.patience:
            remedy = "if it is only slow, set MONTE_PATIENCE to more seconds"
            return Fault(f"it hung: no answer in {self.silent:.0f} s ({remedy})", kind="hung")
        return None

    def _kill(self) -> None:
        self._work_done()
        for member in self.family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self.process.wait()

    def _work_done(self) -> float:
        """CPU seconds since the last look. Children are remembered, as they may be orphaned."""
        before = sum(self.family.values())
        self.family |= cpu_seconds(self.process.pid) if self.process.returncode is None else {}
        return sum(self.family.values()) - before
