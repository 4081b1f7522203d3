"""The command's standard streams, whatever state its caller left them in."""

import errno
import os
import shutil
import sys
from typing import TextIO, cast

from monte.system.errors import UsageError

STDOUT = 1
STDERR = 2


class GuardedStream:
    """A stream that goes quiet when it fails. If it is vital, that is an error too."""

    def __init__(self, stream: TextIO, vital: bool) -> None:
        self._stream = stream
        self._vital = vital

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            _discard(self._stream.fileno())
            if self._vital and not _reader_has_left(error):
                cause = f"cannot write the results: {error.strerror}"
                raise UsageError(cause) from None
        return len(text)

    def __getattr__(self, name: str) -> object:
        if name == "buffer":  # or a library would write round the guard
            raise AttributeError(name)
        return getattr(self._stream, name)


def prepare() -> None:
    _guard_stderr()
    _guard_stdout()


def write_notice(text: str) -> None:
    """On stderr. In a terminal, it is written over any progress bar."""
    if sys.stderr.isatty():
        blank_line = " " * (shutil.get_terminal_size().columns - 1)
        text = f"\r{blank_line}\r{text}"
    print(text, file=sys.stderr, flush=True)


def both_go_to_one_place() -> bool:
    """As in a terminal or a log, where a message on each would show twice."""
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except OSError:  # one is not a file at all
        return False


def _guard_stderr() -> None:
    if sys.stderr is not sys.__stderr__:
        return
    stream = sys.stderr or _nowhere(STDERR)
    sys.stderr = cast(TextIO, GuardedStream(stream, vital=False))


def _nowhere(descriptor: int) -> TextIO:
    _discard(descriptor)
    return os.fdopen(descriptor, "w", closefd=False)


def _guard_stdout() -> None:
    """Keep stdout for our results. What other code prints, even C, goes to stderr."""
    if sys.stdout is None:
        raise UsageError("cannot write the results: standard output is closed")
    encoding = getattr(sys.stdout, "encoding", None)
    if sys.stdout is not sys.__stdout__:
        return
    descriptor = os.dup(STDOUT)
    results = os.fdopen(descriptor, "w", encoding=encoding, errors="backslashreplace")
    os.dup2(STDERR, STDOUT)
    sys.stdout = cast(TextIO, GuardedStream(results, vital=True))


def _reader_has_left(error: OSError) -> bool:
    """As `head` does when it has had enough, which is no error."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return True
    return error.errno == errno.EPIPE


def _discard(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    os.set_inheritable(descriptor, True)
