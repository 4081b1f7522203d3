"""Progress on stderr: a bar on a terminal, and a line now and then in a log."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout

from monte.display.text import printable
from monte.system.streams import write_notice

QUIET_SECONDS = 0.3  # a shorter run shows nothing
BAR_SECONDS = 0.2  # between updates
FORECAST_SECONDS = 3  # before which one would be wild
LOG_SECONDS = 10


def tell(message: str) -> None:
    write_notice(printable(message))


@contextmanager
def progress(
    label: str,
    total: float,
    in_logs: bool = False,
    is_steady: bool = True,
) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the amount done.

    Only work that `is_steady` gets a forecast. Other work shows the time so far.
    Meanwhile, whatever other people's code prints goes to stderr, clear of our results.
    """
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    bar = Progress(
        "{task.description}",
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn() if is_steady else TimeElapsedColumn(),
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
            next_update = time.monotonic() + BAR_SECONDS
        elif in_logs and done >= total / 100:  # "0%" would say nothing
            share = done / total
            elapsed = time.monotonic() - began
            timing = _time_left(share, elapsed) if is_steady else _time_so_far(elapsed)
            tell(f"{label}: {share:.0%}{timing}")
            next_update = time.monotonic() + LOG_SECONDS

    try:
        with redirect_stdout(sys.stderr):
            yield report
    finally:
        if bar.live.is_started:
            bar.stop()


def _time_so_far(elapsed: float) -> str:
    return f" after {duration(elapsed)}"


def _time_left(share: float, elapsed: float) -> str:
    if elapsed < FORECAST_SECONDS:
        return ""
    left = elapsed * (1 - share) / share
    return f", about {duration(left)} left"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min"
