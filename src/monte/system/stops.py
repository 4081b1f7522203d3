"""Ctrl-C, and the SIGTERM and SIGHUP that a CI time-out or a closed terminal sends."""

import contextlib
import signal
from collections.abc import Callable, Iterator

_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def take_as_ctrl_c() -> Callable[[], None]:
    """Returns the function that undoes it."""
    free = [x for x in _STOPS if signal.getsignal(x) is signal.SIG_DFL]  # nohup's choice stands

    def handle_by(handler: Callable[[int, object], None] | signal.Handlers) -> None:
        with contextlib.suppress(ValueError):  # only the main thread may
            for number in free:
                signal.signal(number, handler)

    def stop(number: int, frame: object) -> None:
        handle_by(lambda *_: None)  # `timeout` sends its signal twice, and we still have to save
        raise KeyboardInterrupt

    handle_by(stop)
    return lambda: handle_by(signal.SIG_DFL)


@contextlib.contextmanager
def held() -> Iterator[None]:
    """Put off any stop while a process is started, or it would be running but not on record."""
    caught: list[int] = []
    with contextlib.ExitStack() as stack:
        stack.callback(lambda: [*map(signal.raise_signal, caught[:1])])
        for number in (x for x in (signal.SIGINT, *_STOPS) if callable(signal.getsignal(x))):
            with contextlib.suppress(ValueError):  # only the main thread is ever stopped
                usual = signal.signal(number, lambda number, _: caught.append(number))
                stack.callback(signal.signal, number, usual)
        yield
