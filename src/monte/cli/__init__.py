"""The `monte` command: its start, its signals and its exit codes."""

import contextlib
import io
import os
import signal
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

BAD_INPUT, INTERRUPTED = 2, 130


def main() -> None:
    """Exit 1 is only ever a command's own finding. Whatever else goes wrong is 2."""
    try:
        _prepare_process()
        from monte.cli.app import app

        app(prog_name="monte")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        from monte.cli.output import complain

        expected = isinstance(error, ValueError | OSError)
        complain(str(error) if expected else f"{type(error).__name__}: {error}")
        if not expected and os.environ.get("MONTE_TRACEBACK"):
            raise
        sys.exit(BAD_INPUT)


class _Forgiving(io.FileIO):
    """A stream whose failure must not change the outcome."""

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


def _prepare_process() -> None:
    for name in ("SIGTERM", "SIGHUP"):  # as a CI time-out or a closed terminal sends
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is signal.SIG_DFL:  # nohup's choice stands
            with contextlib.suppress(ValueError):  # only the main thread may
                signal.signal(number, signal.default_int_handler)
    if sys.stdout is None:
        raise ValueError("cannot write the results: standard output is closed")
    if sys.stderr is None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.set_inheritable(2, True)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _text(_Forgiving(2, "w", closefd=False))
    if sys.stdout is sys.__stdout__:
        # Results keep the real stdout. What other people's code prints, even from C, goes to stderr.
        results = io.BufferedWriter(io.FileIO(os.dup(1), "w"))
        sys.stdout = _text(results)
        os.dup2(2, 1)


def _text(raw: "io.BufferedWriter | io.FileIO") -> TextIO:
    encoding = sys.stdout.encoding
    return io.TextIOWrapper(raw, encoding, "backslashreplace", write_through=True)
