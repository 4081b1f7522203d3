"""Results go to stdout; progress and warnings go to stderr."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from monte.reports.document import Section


def emit(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough; our status still counts
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def emit_json(document: dict[str, Any]) -> None:
    emit(json.dumps(document, indent=2, allow_nan=False) + "\n")


def emit_sections(sections: list["Section"]) -> None:
    from monte.reports import terminal

    emit(terminal.render(sections).lstrip("\n"))


def warn(notes: list[str]) -> None:
    from monte.reports import terminal

    sys.stderr.write(terminal.render_warnings(notes))


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the amount done. On a terminal, it draws a bar.

    Meanwhile, whatever an outside backend prints goes to stderr, clear of our results.
    """
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: the process may fork its workers while the bar is up.
    bar = Progress(
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task(label, total=total)
    due = time.monotonic() + 0.3  # a short run shows nothing

    def report(done: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            bar.update(task, completed=done)
            bar.start()
            bar.refresh()
            due = time.monotonic() + 0.1

    try:
        with redirect_stdout(sys.stderr):
            yield report
    finally:
        if bar.live.is_started:
            bar.stop()
