"""Calling a function in a fresh worker, so that a crash or a hang there has a name."""

import base64
import os
import pickle
import subprocess
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar, cast

import cloudpickle

from monte.system import heartbeat, signals
from monte.system.channel import Channel
from monte.system.errors import (
    ContenderError,
    InternalError,
    UsageError,
    as_contender_error,
)
from monte.system.files import short_temporary_folder
from monte.system.heartbeat import Heartbeat
from monte.system.streams import write_notice
from monte.system.watchdog import POLL_SECONDS
from monte.system.worker import STDERR, Worker

Value = TypeVar("Value")
Progress = Callable[[float], object]

ANNOUNCE_WAIT_SECONDS = 10

_IN_WORKER = "_MONTE_WORKER"  # an environment variable
_shown: set[str] = set()  # or each worker would show the same notices again
_parent: Channel | None = None  # in a worker


@dataclass(frozen=True)
class Work:
    pickled: str


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class Returned:
    pickled: str


@dataclass(frozen=True)
class Raised:
    pickled: str


def is_worker() -> bool:
    return _IN_WORKER in os.environ


def notify(text: str) -> None:
    """Tell the user something once, however many workers come to say it."""
    if _parent:
        _parent.send(Notice(text))
    elif text not in _shown:
        _shown.add(text)
        write_notice(text)


def ignore_progress(done: float) -> None:
    """For callers that show none."""


def call(
    work: Callable[[], Value], progress: Progress = ignore_progress, quiet: bool = False
) -> Value:
    with ExitStack() as stack:
        job = Job[Value](stack, quiet)
        job.start(work)
        return job.wait(progress)


class Job(Generic[Value]):
    """A worker that calls functions, one after another.

    What it prints goes to stderr. If it is `quiet`, only its last lines do, and only if
    the code that it runs fails.
    """

    def __init__(self, stack: ExitStack, quiet: bool = False) -> None:
        folder = stack.enter_context(short_temporary_folder())
        self.heartbeat = Heartbeat()
        self._heartbeat_file = heartbeat.reserve(folder)
        self._announced_silence = 0.0
        self._value: object = None
        self._error: Exception | None = None
        self._worker = Worker(
            stack,
            sys.executable,
            "jobs",
            arguments=[str(self._heartbeat_file), *map(str, sys.path)],
            replies=[Notice, Returned, Raised],
            # Its temporary files go in our folder, which is removed however it ends.
            environment={**os.environ, "TMPDIR": str(folder), _IN_WORKER: "1"},
            output=subprocess.PIPE if quiet else STDERR,
        )

    def start(self, work: Callable[[], Value]) -> None:
        self._error = None
        self._worker.watchdog.reset()
        self._worker.send(Work(_pack(work)))

    def wait(self, progress: Progress = ignore_progress) -> Value:
        while self.is_running(POLL_SECONDS):
            progress(self.heartbeat.done)
        return self.result()

    def is_running(self, seconds_to_wait: float = 0) -> bool:
        try:
            ended = self._take_messages(seconds_to_wait)
        except ContenderError as crash_or_hang:
            self._error = crash_or_hang
            ended = True
        if self._error or not ended:
            self._listen_for_heartbeat()
        return not ended

    def result(self) -> Value:
        """What the work returned, once it has ended. Or else, raise what went wrong."""
        if isinstance(self._error, ContenderError):
            culprit = self.heartbeat.contender
            self._show_last_lines(culprit)
            raise ContenderError(self._error.cause, kind=self._error.kind, who=culprit)
        if self._error:
            raise self._error
        return cast(Value, self._value)

    def _show_last_lines(self, who: str) -> None:
        if lines := self._worker.last_lines():
            print(f"The last that {who!a} printed:", file=sys.stderr)
            for line in lines:
                print(f"    {ascii(line)[1:-1]}", file=sys.stderr)

    def _take_messages(self, seconds_to_wait: float) -> bool:
        """Whether one of them ended the work."""
        while message := self._worker.poll(seconds_to_wait):
            match message:
                case Notice(text):
                    notify(text)
                case Returned(pickled):
                    self._value = _unpack(pickled)
                    return True
                case Raised(pickled):
                    self._error = cast(Exception, _unpack(pickled))
                    return True
        return False

    def _listen_for_heartbeat(self) -> None:
        watchdog = self._worker.watchdog
        latest = heartbeat.read(self._heartbeat_file)
        if latest and latest != self.heartbeat:
            self.heartbeat = latest
            self._announced_silence = 0.0
            watchdog.reset()
        if watchdog.silence > self._announced_silence + ANNOUNCE_WAIT_SECONDS:
            self._announced_silence = watchdog.silence
            contender = self.heartbeat.contender
            who = ascii(contender) if contender else "a process"
            waited = f"{watchdog.silence:.0f} s"
            write_notice(f"Waiting for {who}, perhaps compiling: {waited}")


def wait(jobs: list[Job[Value]], progress: Progress) -> None:
    """Wait for all to end. `progress` follows the one that is furthest behind."""
    while jobs := [job for job in jobs if job.is_running()]:
        progress(min(job.heartbeat.done for job in jobs))
        time.sleep(0.05)


def serve(requests: int, replies: int, heartbeat_file: str) -> None:
    """The worker's side."""
    global _parent
    channel = _parent = Channel(requests, replies, [Work])
    heartbeat.start(Path(heartbeat_file))
    signals.end_with_parent()

    def forward_warning(
        message: str,
        category: type[Warning],
        file: str,
        line: int,
        *_: object,
    ) -> None:
        text = warnings.formatwarning(message, category, file, line)
        notify(text.rstrip())

    warnings.showwarning = forward_warning  # type: ignore[assignment]
    while True:  # until it is killed, together with any processes that it has started
        try:
            work = cast(Work, channel.receive())
        except EOFError:
            os._exit(0)
        reply = _reply_to(work)
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        channel.send(reply)


def _reply_to(work: Work) -> Returned | Raised:
    try:
        function = cast(Callable[[], object], _unpack(work.pickled))
        value = function()
    except BaseException as error:
        return Raised(_pack(_attributed(error)))
    return Returned(_pack(value))


def _attributed(error: BaseException) -> Exception:
    """An error as the contender's, the user's or our own."""
    if heartbeat.running_contender():
        return as_contender_error(error)
    if isinstance(error, UsageError | OSError | InternalError):
        return error
    return InternalError("".join(traceback.format_exception(error)))


def _pack(value: object) -> str:
    return base64.b64encode(cloudpickle.dumps(value)).decode()


def _unpack(text: str) -> object:
    return pickle.loads(base64.b64decode(text))
