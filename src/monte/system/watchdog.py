"""Telling a hung process from a slow one, and ending all that it started."""

import contextlib
import math
import os
import signal
import subprocess
import time

import psutil

from monte.system.arguments import quoted
from monte.system.cpu import cpu_seconds
from monte.system.errors import ContenderError, UsageError

DEFAULT_TIMEOUT = 30  # seconds
BUSY_TIMEOUTS = 20  # how many of those a process gets while it is using the CPU
IDLE_CPU_SHARE = 0.02  # merely waiting for other processes takes less
POLL_SECONDS = 0.25


def idle_timeout() -> float:
    """Seconds that a process may neither answer nor work before it counts as hung."""
    text = os.environ.get("MONTE_PATIENCE") or str(DEFAULT_TIMEOUT)
    with contextlib.suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise UsageError(f"MONTE_PATIENCE must be a number of seconds, not {quoted(text)}")


def crash(status: int) -> ContenderError:
    """How a process ended that should not have."""
    if status < 0:
        cause = f"it crashed ({signal.strsignal(-status)})"
    elif status < 256:
        cause = f"it ended its process (exit status {status})"
    else:  # Windows gives a crash a large status
        cause = f"it crashed (status {status:#x})"
    return ContenderError(cause, kind="crashed")


class Watchdog:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self._timeout = idle_timeout()
        self._last_poll = time.monotonic()
        # Descendants are remembered, as they may be orphaned before we end them.
        self._cpu_seconds: dict[psutil.Process, float] = {}
        self.reset()

    def reset(self) -> None:
        """The process has shown a sign of life."""
        self.silence = 0.0  # seconds since then
        self._idleness = 0.0  # seconds since it last used the CPU in earnest
        self._cpu_while_idle = 0.0

    def check(self) -> None:
        """Raise if the process has crashed or hung."""
        status = self._process.poll()
        if status is not None:
            raise crash(status)
        if time.monotonic() - self._last_poll > POLL_SECONDS:
            self._count_time_passed()
        idle_too_long = self._idleness > self._timeout
        busy_too_long = self.silence > BUSY_TIMEOUTS * self._timeout
        if idle_too_long or busy_too_long:
            raise ContenderError(
                f"it hung: no answer in {self.silence:.0f} s "
                "(if it is only slow, set MONTE_PATIENCE to more seconds)",
                kind="hung",
            )

    def note_descendants(self) -> None:
        """Once the process has ended, they can no longer be traced to it."""
        self._cpu_since_last_poll()

    def kill_all(self) -> None:
        self.note_descendants()
        for process in self._cpu_seconds:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._process.wait()

    def _count_time_passed(self) -> None:
        now = time.monotonic()
        # A longer gap means that we were suspended, and so was the process.
        passed = min(now - self._last_poll, 1)
        self._last_poll = now
        self.silence += passed
        self._idleness += passed
        self._cpu_while_idle += self._cpu_since_last_poll()
        if self._cpu_while_idle > IDLE_CPU_SHARE * self._timeout:
            self._idleness = 0.0
            self._cpu_while_idle = 0.0

    def _cpu_since_last_poll(self) -> float:
        before = sum(self._cpu_seconds.values())
        if self._process.returncode is None:
            self._cpu_seconds |= cpu_seconds(self._process.pid)
        return sum(self._cpu_seconds.values()) - before
