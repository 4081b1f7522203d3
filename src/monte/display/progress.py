"""Progress on stderr: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout

LOG_SECONDS = 10


@contextmanager
def progress(label: str, total: float, in_logs: bool = False) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the amount done.

    Meanwhile, whatever other people's code prints goes to stderr, clear of our results.
    """
    from rich.console import Console
    from rich.progress import Progress

    terminal = sys.stderr.isatty()
    # No refresh thread: the process may fork its workers, or be timing, while the bar is up.
    bar = Progress(
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not terminal,
    )
    task = bar.add_task(label, total=total)
    due = time.monotonic() + 0.3  # a short run shows nothing

    def report(done: float) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        if terminal:
            bar.update(task, completed=done)
            bar.start()
            bar.refresh()
        elif in_logs:
            print(f"{label}: {done / total:.0%}", file=sys.stderr, flush=True)
        due = time.monotonic() + (0.2 if terminal else LOG_SECONDS)

    try:
        with redirect_stdout(sys.stderr):
            yield report
    finally:
        if bar.live.is_started:
            bar.stop()
