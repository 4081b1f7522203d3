"""The command's signals and streams, whatever state its caller left them in."""

import errno
import os
import sys
from typing import Any, TextIO, cast

from monte.system import stops


class _Guarded:
    """A stream that goes quiet when it fails. A reader that has had enough is never an error."""

    def __init__(self, stream: TextIO, vital: bool) -> None:
        self._stream, self._vital = stream, vital

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            _discard(self._stream.fileno())
            closed = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
            if self._vital and error.errno not in closed:
                raise ValueError(f"cannot write the results: {error.strerror}") from None
        return len(text)

    def __getattr__(self, name: str) -> Any:
        if name == "buffer":  # or a library would write round the guard
            raise AttributeError(name)
        return getattr(self._stream, name)


def prepare() -> None:
    stops.take_as_ctrl_c()
    if sys.stderr is None:
        _discard(2)
        sys.stderr = _Guarded(os.fdopen(2, "w", closefd=False), vital=False)
    elif (errors := sys.stderr) is sys.__stderr__:
        sys.stderr = _Guarded(cast(TextIO, errors), vital=False)
    if sys.stdout is None:
        raise ValueError("cannot write the results: standard output is closed")
    encoding = getattr(sys.stdout, "encoding", None)
    if sys.stdout is sys.__stdout__:
        # Results keep the real stdout. What others' code prints, even from C, goes to stderr.
        results = os.fdopen(os.dup(1), "w", encoding=encoding, errors="backslashreplace")
        os.dup2(2, 1)
        sys.stdout = _Guarded(results, vital=True)


def _discard(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    os.set_inheritable(descriptor, True)
