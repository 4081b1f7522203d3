"""Progress on stderr: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

LOG_SECONDS = 10


@contextmanager
def progress(label: str, total: float, in_logs: bool = False) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the amount done.

    Meanwhile, whatever other people's code prints goes to stderr, clear of our results.
    """
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: the process may fork its workers, or be timing, while the bar is up.
    how: Any = dict.fromkeys(("auto_refresh", "redirect_stdout", "redirect_stderr"), False)
    bar = Progress(console=Console(stderr=True), transient=True, **how)
    task, terminal = bar.add_task(label, total=total), sys.stderr.isatty()
    due = time.monotonic() + 0.3  # a short run shows nothing

    def report(done: float) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        if terminal:
            bar.start()
            bar.update(task, completed=done, refresh=True)
        elif in_logs:
            print(f"{label}: {done / total:.0%}", file=sys.stderr, flush=True)
        due = time.monotonic() + (0.2 if terminal else LOG_SECONDS)

    try:
        with redirect_stdout(sys.stderr):
            yield report
    finally:
        if bar.live.is_started:
            bar.stop()
