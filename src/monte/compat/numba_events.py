"""Noticing that Numba compiles, which it does not when its cache has the code."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext


def when_numba_compiles(react: Callable[[], None]) -> AbstractContextManager[object]:
    """Meanwhile, call `react` as each function starts to compile."""
    if "numba" not in sys.modules:  # then nothing uses it, and it is slow to import
        return nullcontext()
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: object) -> None:
            react()

        def on_end(self, ended: object) -> None:
            pass

    listening: AbstractContextManager[object]
    listening = event.install_listener("numba:compile", Listener())
    return listening
