"""Ctrl-C, and the SIGTERM and SIGHUP that a CI timeout or a closed terminal sends."""

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator

Handler = Callable[[int, object], None] | signal.Handlers

_LIKE_CTRL_C = [signal.SIGTERM]
if hasattr(signal, "SIGHUP"):
    _LIKE_CTRL_C.append(signal.SIGHUP)


def end_with_parent() -> None:
    """On Linux, even if we are then asleep, or inside compiled code."""
    if sys.platform == "linux":
        import ctypes

        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)


def treat_as_ctrl_c() -> Callable[[], None]:
    """Let SIGTERM and SIGHUP raise KeyboardInterrupt. Returns what undoes that."""
    # One that is ignored, as under nohup, stays so.
    unclaimed = [
        number for number in _LIKE_CTRL_C if signal.getsignal(number) is signal.SIG_DFL
    ]

    def set_handler(handler: Handler) -> None:
        with contextlib.suppress(ValueError):  # only the main thread may
            for number in unclaimed:
                signal.signal(number, handler)

    def interrupt(number: int, frame: object) -> None:
        # `timeout` sends its signal twice, and we still have to save our results.
        set_handler(lambda number, frame: None)
        raise KeyboardInterrupt

    set_handler(interrupt)
    return lambda: set_handler(signal.SIG_DFL)


@contextlib.contextmanager
def postponed() -> Iterator[None]:
    """Hold back these signals, as while a process has started but is not on record."""
    caught: list[int] = []

    def remember(number: int, frame: object) -> None:
        caught.append(number)

    def raise_the_first() -> None:
        if caught:
            signal.raise_signal(caught[0])

    with contextlib.ExitStack() as stack:
        stack.callback(raise_the_first)
        for number in (signal.SIGINT, *_LIKE_CTRL_C):
            if not callable(signal.getsignal(number)):
                continue
            with contextlib.suppress(ValueError):  # only the main thread gets signals
                usual = signal.signal(number, remember)
                stack.callback(signal.signal, number, usual)
        yield
