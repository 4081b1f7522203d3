"""How a worker shows that it is alive, and says whose code it is about to run.

If it then crashes or hangs, that contender gets the blame. A heartbeat is written to a
file and is no message, because a message would wake the parent while code is timed.
"""

import json
import os
import time
from dataclasses import dataclass, replace
from io import FileIO
from pathlib import Path

_BYTES = 1024  # each is padded to this, and so covers the last one


@dataclass(frozen=True)
class Heartbeat:
    contender: str = ""
    done: float = 0.0  # the share of the work
    time: float = 0.0


class _Writer:
    def __init__(self, path: Path) -> None:
        self.file = FileIO(path, "r+")
        self.parent = os.getppid()
        self.last = Heartbeat()

    def write(self, heartbeat: Heartbeat) -> None:
        if os.getppid() != self.parent:
            # The parent was killed, so nobody wants this work, or would end it.
            os._exit(1)
        self.last = heartbeat
        self.file.seek(0)
        message = json.dumps(vars(heartbeat)).encode()
        self.file.write(message.ljust(_BYTES))


_writer: _Writer | None = None  # outside a worker, heartbeats go nowhere


def reserve(folder: Path) -> Path:
    """If the disk is full, that shows now, where no contender gets the blame."""
    path = folder / "heartbeat"
    path.write_bytes(b" " * _BYTES)
    return path


def start(path: Path) -> None:
    global _writer
    _writer = _Writer(path)


def beat(contender: str | None = None, done: float | None = None) -> None:
    """What is not given stays as it was. A contender of "" means our own code."""
    if _writer is None:
        return
    heartbeat = replace(_writer.last, time=time.perf_counter())
    if contender is not None:
        heartbeat = replace(heartbeat, contender=contender)
    if done is not None:
        heartbeat = replace(heartbeat, done=done)
    _writer.write(heartbeat)


def running_contender() -> str:
    if _writer:
        return _writer.last.contender
    return ""


def read(path: Path) -> Heartbeat | None:
    try:
        return Heartbeat(**json.loads(path.read_bytes()))
    except (OSError, ValueError):  # not yet written, or half written
        return None
