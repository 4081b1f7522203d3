"""Work in a fresh process, watched from this one, so that a crash or a hang has a name.

The worker calls `pulse` to say whose code it is about to run. If the process then dies, or stays
silent for too long, that name gets the blame.
"""

import contextlib
import itertools
import json
import math
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from io import FileIO
from pathlib import Path
from typing import Generic, TypeVar, cast

from monte.system.arguments import quoted
from monte.system.faults import Fault, fault_of

Result = TypeVar("Result")
Progress = Callable[[float], object]

DEFAULT_PATIENCE = 30  # seconds

_START = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_DFL); folder, *sys.path[:] = "
    "sys.argv[1:]; del sys.argv[1:]; from monte.system.fresh import _serve; _serve(folder)"
)
_WORKER = "_MONTE_WORKER"
_PULSE_BYTES = 1024
_beats = itertools.count()
_pulse_file: FileIO | None = None
_said = ("", 0.0)


def patience() -> float:
    """Seconds that one call of somebody's code may take before it counts as hung."""
    text = os.environ.get("MONTE_PATIENCE") or str(DEFAULT_PATIENCE)
    with contextlib.suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise ValueError(f"MONTE_PATIENCE must be a number of seconds, not {quoted(text)}")


def is_worker() -> bool:
    return _WORKER in os.environ


def pulse(who: str | None = None, done: float | None = None, grace: float = 0.0) -> None:
    """Say that we are alive and, if they changed, whose code runs next and what share is done.

    `grace` is how many seconds the next step is known to need, on top of the usual patience.
    """
    global _said
    if _pulse_file:
        _said = (_said[0] if who is None else who, _said[1] if done is None else done)
        _pulse_file.seek(0)
        _pulse_file.write(json.dumps([*_said, grace, next(_beats)]).encode().ljust(_PULSE_BYTES))


class Job(Generic[Result]):
    def __init__(self, process: "subprocess.Popen[bytes]", folder: Path) -> None:
        self.process, self.folder, self.patience = process, folder, patience()
        self.who, self.done, self.hung = "", 0.0, False
        self.beat, self.silence, self.looked = -1, 0.0, time.monotonic()

    def running(self, share: float) -> bool:
        """`share` is how much of a core it can have had since we last looked."""
        ended = self.process.poll() is not None
        # A long gap between two looks means that we were suspended, and so was the worker.
        now = time.monotonic()
        self.silence, self.looked = self.silence + share * min(now - self.looked, 1), now
        with contextlib.suppress(OSError, ValueError):  # not yet written, or half written
            self.who, self.done, grace, beat = json.loads((self.folder / "pulse").read_bytes())
            if beat != self.beat:
                self.beat, self.silence = beat, -grace
        if not ended and self.who and self.silence > self.patience:
            self.hung = True
            self.kill()
        return not (ended or self.hung)

    def result(self) -> Result:
        """What the work returned, once it has ended. Otherwise, raise a Fault."""
        with contextlib.suppress(FileNotFoundError):
            fault, value = pickle.loads((self.folder / "result").read_bytes())
            if fault:
                raise Fault(fault.cause, kind=fault.kind, who=self.who)
            return cast(Result, value)
        if self.process.returncode in (-signal.SIGINT, -signal.SIGTERM):
            time.sleep(0.2)  # if the signal was for the whole group, ours interrupts this
        if self.hung:
            remedy = "if it is only slow, set MONTE_PATIENCE to more seconds"
            cause = f"it hung: no answer in {self.patience:g} s ({remedy})"
            raise Fault(cause, kind="hung", who=self.who)
        raise Fault(ending(self.process.returncode), kind="crashed", who=self.who)

    def kill(self) -> None:
        import psutil

        if self.process.poll() is None:
            with contextlib.suppress(psutil.Error):
                root = psutil.Process(self.process.pid)
                for process in [root, *root.children(recursive=True)]:
                    with contextlib.suppress(psutil.Error):
                        process.kill()
            self.process.wait()


def ending(status: int) -> str:
    """How a process ended that should not have."""
    if status >= 0:
        return f"it ended its process (exit status {status})"
    return f"it crashed ({signal.strsignal(-status) or f'signal {-status}'})"


@contextlib.contextmanager
def started(
    work: Callable[[], Result], environment: Mapping[str, str] | None = None
) -> Iterator[Job[Result]]:
    """Start the work. Whatever it prints goes to stderr, and it never outlives the block."""
    import cloudpickle

    patience()
    with tempfile.TemporaryDirectory(prefix="monte-", ignore_cleanup_errors=True) as name:
        Path(name, "work").write_bytes(cloudpickle.dumps(work))
        command = [sys.executable, "-P", "-c", _START, name, *map(str, sys.path)]
        # Its own temporary files go in our folder, which is removed however it ends.
        environment = {**(environment or os.environ), "TMPDIR": name, _WORKER: "1"}
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=2, env=environment)
        job: Job[Result] = Job(process, Path(name))
        try:
            yield job
        finally:
            job.kill()


def wait(jobs: list[Job[Result]], progress: Progress) -> None:
    """Wait for all to end. `progress` is told the share done by the one that is furthest behind."""
    cores = os.cpu_count() or 1
    while jobs := [job for job in jobs if job.running(min(1, cores / len(jobs)))]:
        progress(min(job.done for job in jobs))
        time.sleep(0.05)


def call(
    work: Callable[[], Result],
    progress: Progress = lambda share: None,
    environment: Mapping[str, str] | None = None,
) -> Result:
    with started(work, environment) as job:
        wait([job], progress)
        return job.result()


def _serve(name: str) -> None:
    global _pulse_file
    folder = Path(name)
    _pulse_file = FileIO(folder / "pulse", "w")
    outcome: tuple[Fault | None, object]
    try:
        outcome = None, pickle.loads((folder / "work").read_bytes())()
    except BaseException as error:
        outcome = fault_of(error), None
    (folder / "draft").write_bytes(pickle.dumps(outcome))
    (folder / "draft").replace(folder / "result")
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
    os._exit(0)  # a thread that the work left behind must not keep us waiting
