"""A pool of processes that fits the system's limits, and that nothing can keep from ending."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent import futures
from contextlib import contextmanager
from typing import Any

from monte.system import stops


class _KilledNotCancelled(futures.ProcessPoolExecutor):
    """Python 3.11 prints a traceback if a worker dies while a cancelled task is in the queue."""

    def submit(self, *arguments: Any, **keywords: Any) -> futures.Future[Any]:
        with stops.held():  # a task may start the workers
            task = super().submit(*arguments, **keywords)
        task.cancel = lambda: False  # type: ignore[method-assign]
        return task


@contextmanager
def process_pool(workers: int) -> Iterator[futures.Executor]:
    count = min(workers, most_processes())
    with _KilledNotCancelled(count, initializer=_end_with_the_parent) as pool:
        try:
            yield pool
        except BaseException:  # a task that never ends must not keep us
            for process in list(pool._processes.values()):
                process.kill()
            raise


def most_processes() -> int:
    """More would gain nothing, or could not start. The tally is the same on any number."""
    most = 4 * (os.cpu_count() or 1)
    if sys.platform == "win32":
        return min(most, 61)
    import resource

    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return most if files == resource.RLIM_INFINITY else max(1, min(most, (files - 32) // 3))


def _end_with_the_parent() -> None:
    """Even one that is killed. Ctrl-C reaches the workers too, and must give no traceback."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    parent: Any = multiprocessing.parent_process()
    threading.Thread(target=lambda: parent.join() or os._exit(1), daemon=True).start()
