"""Work in a fresh process, watched from this one, so that a crash or a hang has a name.

The worker calls `pulse` to say whose code it is about to run. If the process then dies or hangs,
that name gets the blame.
"""

import json
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from io import FileIO
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar, cast

import cloudpickle

from monte.system.faults import Fault, fault_of
from monte.system.watch import Watch, patience

Result = TypeVar("Result")
Progress = Callable[[float], object]

_START = (  # Its stderr is closed until Ctrl-C can end it with no traceback.
    "import os, signal, sys; signal.signal(signal.SIGINT, signal.SIG_DFL); os.dup2(1, 2); folder, "
    "*sys.path[:] = sys.argv[1:]; del sys.argv[1:]; import monte.system.fresh as x; x.serve(folder)"
)
_WORKER = "_MONTE_WORKER"
_PARENT = os.getppid()
_PULSE_BYTES = 1024
_pulse_file: FileIO | None = None
_said = ("", 0.0)


def is_worker() -> bool:
    return _WORKER in os.environ


def pulse(who: str | None = None, done: float | None = None) -> None:
    """Say that we are alive and, if they changed, whose code runs next and what share is done."""
    global _said
    if _pulse_file:
        if os.getppid() != _PARENT:  # it was killed, so nobody wants this work or would end it
            os._exit(1)
        _said = (_said[0] if who is None else who, _said[1] if done is None else done)
        _pulse_file.seek(0)
        _pulse_file.write(json.dumps([*_said, time.perf_counter()]).encode().ljust(_PULSE_BYTES))


class Job(Generic[Result]):
    def __init__(self, watch: Watch, folder: Path) -> None:
        self.watch, self.folder, self.who, self.done, self.beat = watch, folder, "", 0.0, -1
        self.fault: Fault | None = None
        self.told = 0.0  # how much of its silence

    def running(self) -> bool:
        self.fault = self.watch.fault()
        with suppress(OSError, ValueError):  # not yet written, or half written
            self.who, self.done, beat = json.loads((self.folder / "pulse").read_bytes())
            if beat != self.beat:
                self.beat, self.told = beat, 0.0
                self.watch.heard()
        if self.watch.silent > self.told + 10:
            self.told = self.watch.silent
            who = ascii(self.who) if self.who else "a process"
            print(f"Waiting for {who}, perhaps compiling: {self.told:.0f} s", file=sys.stderr)
        return not (self.fault or (self.folder / "result").exists())

    def result(self) -> Result:
        """What the work returned, once it has ended. Otherwise, raise a Fault."""
        fault, value = self.fault, None
        with suppress(FileNotFoundError):
            fault, value = pickle.loads((self.folder / "result").read_bytes())
        if self.watch.process.returncode in (-signal.SIGINT, -signal.SIGTERM):
            time.sleep(0.2)  # if the signal was for the whole group, ours interrupts this
        if fault:
            raise Fault(fault.cause, kind=fault.kind, who=self.who)
        return cast(Result, value)


def start(stack: ExitStack, work: Callable[[], Result]) -> Job[Result]:
    """Whatever the work prints goes to stderr, and it never outlives the stack."""
    name = stack.enter_context(TemporaryDirectory(prefix="monte-", ignore_cleanup_errors=True))
    Path(name, "work").write_bytes(cloudpickle.dumps(work))
    command = [sys.executable, "-P", "-c", _START, name, *map(str, sys.path)]
    # Its own temporary files go in our folder, which is removed however it ends.
    settings = {**os.environ, "TMPDIR": name, _WORKER: "1"}
    watch = Watch(stack, command, stdin=DEVNULL, stdout=2, stderr=DEVNULL, env=settings)
    return Job(watch, Path(name))


def wait(jobs: list[Job[Result]], progress: Progress) -> None:
    """Wait for all to end. `progress` is told the share done by the one that is furthest behind."""
    while jobs := [job for job in jobs if job.running()]:
        progress(min(job.done for job in jobs))
        time.sleep(0.05)


def call(work: Callable[[], Result], progress: Progress = lambda share: None) -> Result:
    with ExitStack() as stack:
        wait([job := start(stack, work)], progress)
        return job.result()


def serve(name: str) -> None:
    global _pulse_file
    folder = Path(name)
    _pulse_file = FileIO(folder / "pulse", "w")
    outcome: tuple[Fault | None, object]
    try:
        outcome = None, pickle.loads((folder / "work").read_bytes())()
    except BaseException as error:
        outcome = fault_of(error), None
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    (folder / "draft").write_bytes(pickle.dumps(outcome))
    (folder / "draft").replace(folder / "result")
    time.sleep(patience())  # to be killed, together with any processes that the work left behind
    os._exit(0)
