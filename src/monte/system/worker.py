"""A worker is a Python process that we start, talk with, watch, and end."""

import os
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Literal

import msgspec

from monte import programs
from monte.system import channel, signals
from monte.system.errors import ContenderError
from monte.system.watchdog import POLL_SECONDS, Watchdog

STDERR = 2
LINES_KEPT = 10
BYTES_KEPT = 2000


class Worker:
    """It never outlives the stack, and nor does any process that it starts."""

    def __init__(
        self,
        stack: ExitStack,
        python: str,
        role: Literal["jobs", "tests"],
        arguments: Sequence[str],
        replies: Sequence[type],
        environment: Mapping[str, str],
        folder: Path | None = None,
        output: IO[bytes] | int = STDERR,
    ) -> None:
        """`replies` are the kinds of message that it sends."""
        self._kinds = replies
        self._lines = queue.SimpleQueue[bytes]()
        program = Path(programs.path_of("start_worker")).read_text("utf-8")
        with signals.postponed():
            self._process = subprocess.Popen(
                [python, "-c", program, role, *arguments],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment,
            )
            self.watchdog = Watchdog(self._process)
            stack.callback(self._end)
        threading.Thread(target=self._read_lines, daemon=True).start()
        self._printed = b""  # the end of it, if `output` is a pipe
        if self._process.stdout:
            threading.Thread(target=self._read_output, daemon=True).start()

    def last_lines(self) -> list[str]:
        time.sleep(0.05)  # for what is still on its way
        return self._printed.decode(errors="replace").splitlines()[-LINES_KEPT:]

    def send(self, message: object) -> None:
        assert self._process.stdin
        with suppress(OSError):  # if it has died, the watchdog says how
            self._process.stdin.write(channel.encode(message))
            self._process.stdin.flush()

    def receive(self) -> object:
        """Wait for its next message."""
        self.watchdog.reset()
        while True:
            message = self.poll(POLL_SECONDS)
            if message is not None:
                return message

    def poll(self, seconds: float = 0) -> object | None:
        """Its next message, if one comes in time. A crash or a hang is raised."""
        try:
            line = self._lines.get(timeout=seconds)
        except queue.Empty:
            self._check_health()
            return None
        kind, fields = channel.decode(line, self._kinds)
        message: object = msgspec.convert(fields, kind, str_keys=True)
        return message

    def interrupt(self) -> None:
        """On Windows, only the console can send Ctrl-C, and it tells every process."""
        if os.name == "posix":
            self._process.send_signal(signal.SIGINT)

    def wait_for_exit(self) -> None:
        """Hang up, and wait until it has ended by itself, or has hung."""
        self._hang_up()
        self.watchdog.reset()
        with suppress(ContenderError):  # which the watchdog raises for either
            while True:
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(POLL_SECONDS)
                self.watchdog.check()

    def _check_health(self) -> None:
        try:
            self.watchdog.check()
        except ContenderError:
            if self._process.returncode in (-signal.SIGINT, -signal.SIGTERM):
                # If the signal was for the whole group, our own interrupts this.
                time.sleep(0.2)
            raise

    def _read_lines(self) -> None:
        assert self._process.stderr
        with self._process.stderr as replies:
            for line in replies:
                if line.startswith(channel.MARK) and line.endswith(b"\n"):
                    self._lines.put(line)

    def _read_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            while printed := os.read(output.fileno(), 2**16):
                self._printed = (self._printed + printed)[-BYTES_KEPT:]

    def _end(self) -> None:
        self.watchdog.kill_all()
        self._hang_up()

    def _hang_up(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
