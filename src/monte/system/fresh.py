"""Calling a function in a fresh worker, so that a crash or a hang there has a name."""

import base64
import os
import pickle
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

from monte.system import heartbeat
from monte.system.channel import Channel
from monte.system.errors import (
    ContenderError,
    InternalError,
    UsageError,
    as_contender_error,
)
from monte.system.files import short_temporary_folder
from monte.system.heartbeat import Heartbeat
from monte.system.worker import Worker

Value = TypeVar("Value")
Progress = Callable[[float], object]

ANNOUNCE_WAIT_SECONDS = 10

_SCRIPT = """
folder, *sys.path[:] = sys.argv[1:]
del sys.argv[1:]
from monte.system.fresh import serve
serve(requests, replies, folder)
"""
_IN_WORKER = "_MONTE_WORKER"  # an environment variable
_shown_warnings: set[str] = set()  # or each worker would show the same ones again


@dataclass(frozen=True)
class Work:
    pickled: str


@dataclass(frozen=True)
class Warned:
    text: str


@dataclass(frozen=True)
class Returned:
    pickled: str


@dataclass(frozen=True)
class Raised:
    pickled: str


def is_worker() -> bool:
    return _IN_WORKER in os.environ


def ignore_progress(done: float) -> None:
    """For callers that show none."""


def call(work: Callable[[], Value], progress: Progress = ignore_progress) -> Value:
    with ExitStack() as stack:
        job = Job(stack, work)
        wait([job], progress)
        return job.result()


class Job(Generic[Value]):
    """A function that is being called in a worker. What it prints goes to stderr."""

    def __init__(self, stack: ExitStack, work: Callable[[], Value]) -> None:
        folder = str(stack.enter_context(short_temporary_folder()))
        self.heartbeat = Heartbeat()
        self._heartbeat_file = Path(folder, "heartbeat")
        self._announced_silence = 0.0
        self._value: object = None
        self._error: Exception | None = None
        self._worker = Worker(
            stack,
            sys.executable,
            _SCRIPT,
            arguments=[folder, *map(str, sys.path)],
            replies=[Warned, Returned, Raised],
            # Its temporary files go in our folder, which is removed however it ends.
            environment={**os.environ, "TMPDIR": folder, _IN_WORKER: "1"},
        )
        self._worker.send(Work(_pack(work)))

    def is_running(self) -> bool:
        try:
            ended = self._take_messages()
        except ContenderError as crash_or_hang:
            self._error = crash_or_hang
            ended = True
        self._listen_for_heartbeat()
        return not ended

    def result(self) -> Value:
        """What the work returned, once it has ended. Or else, raise what went wrong."""
        if isinstance(self._error, ContenderError):
            culprit = self.heartbeat.contender
            raise ContenderError(self._error.cause, kind=self._error.kind, who=culprit)
        if self._error:
            raise self._error
        return cast(Value, self._value)

    def _take_messages(self) -> bool:
        """Whether one of them ended the work."""
        while message := self._worker.poll():
            match message:
                case Warned(text):
                    _show_once(text)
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
            print(f"Waiting for {who}, perhaps compiling: {waited}", file=sys.stderr)


def wait(jobs: list[Job[Value]], progress: Progress) -> None:
    """Wait for all to end. `progress` follows the one that is furthest behind."""
    while jobs := [job for job in jobs if job.is_running()]:
        progress(min(job.heartbeat.done for job in jobs))
        time.sleep(0.05)


def serve(requests: int, replies: int, folder: str) -> None:
    """The worker's side."""
    channel = Channel(requests, replies, [Work])
    heartbeat.start(Path(folder, "heartbeat"))

    def forward_warning(
        message: str,
        category: type[Warning],
        file: str,
        line: int,
        *_: object,
    ) -> None:
        text = warnings.formatwarning(message, category, file, line)
        channel.send(Warned(text))

    warnings.showwarning = forward_warning  # type: ignore[assignment]
    reply = _reply_to(cast(Work, channel.receive()))
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    channel.send(reply)
    # Wait to be killed, together with any processes that the work left behind.
    channel.receive()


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


def _show_once(warning: str) -> None:
    if warning not in _shown_warnings:
        _shown_warnings.add(warning)
        sys.stderr.write(warning)


def _pack(value: object) -> str:
    return base64.b64encode(cloudpickle.dumps(value)).decode()


def _unpack(text: str) -> object:
    return pickle.loads(base64.b64decode(text))
