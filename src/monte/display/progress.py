"""Progress on stderr: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout

from monte.display.text import printable

QUIET_SECONDS = 0.3  # a shorter run shows nothing
BAR_SECONDS = 0.2  # between updates
FORECAST_SECONDS = 3  # before which one would be wild
LOG_SECONDS = 10


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def progress(
    label: str,
    total: float,
    in_logs: bool = False,
) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the amount done.

    Meanwhile, whatever other people's code prints goes to stderr, clear of our results.
    """
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,  # its thread would disturb timing, and forked workers
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task(label, total=total)
    on_terminal = sys.stderr.isatty()
    began = time.monotonic()
    next_update = began + QUIET_SECONDS

    def report(done: float) -> None:
        nonlocal next_update
        if time.monotonic() < next_update:
            return
        if on_terminal:
            bar.start()
            bar.update(task, completed=done, refresh=True)
        elif in_logs:
            share = done / total
            tell(f"{label}: {share:.0%}{_time_left(share, time.monotonic() - began)}")
        next_update = time.monotonic() + (BAR_SECONDS if on_terminal else LOG_SECONDS)

    try:
        with redirect_stdout(sys.stderr):
            yield report
    finally:
        if bar.live.is_started:
            bar.stop()


def _time_left(share: float, elapsed: float) -> str:
    if not share or elapsed < FORECAST_SECONDS:
        return ""
    left = elapsed * (1 - share) / share
    if left < 100:
        return f", about {left:.0f} s left"
    return f", about {left / 60:.0f} min left"
