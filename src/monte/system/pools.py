"""A pool of processes that fits the system's limits, and that always ends.

loky's would not do: its workers outlive a parent that is killed, and each must import
everything afresh, even where the system can fork.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from monte.compat import pool_internals
from monte.system import signals

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

PROCESSES_PER_CORE = 4  # more would gain nothing
WINDOWS_LIMIT = 61
FILES_PER_PROCESS = 3
SPARE_FILES = 32


class _UncancellablePool(futures.ProcessPoolExecutor):
    """Python 3.11 prints a traceback if a worker dies while a cancelled task waits."""

    def submit(
        self,
        function: Callable[Arguments, Value],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> futures.Future[Value]:
        with signals.postponed():  # a task may start the workers
            task = super().submit(function, *args, **kwargs)
        task.cancel = lambda: False  # type: ignore[method-assign]
        return task


@contextmanager
def process_pool(workers: int) -> Iterator[futures.Executor]:
    count = min(workers, most_processes())
    with _UncancellablePool(count, initializer=_prepare_worker) as pool:
        try:
            yield pool
        except BaseException:  # a task that never ends must not keep us
            pool_internals.kill_workers(pool)
            raise


def most_processes() -> int:
    """The tally is the same on any number, so a caller need not get all it asks for."""
    most = PROCESSES_PER_CORE * (os.cpu_count() or 1)
    if sys.platform == "win32":
        return min(most, WINDOWS_LIMIT)
    import resource

    file_limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if file_limit == resource.RLIM_INFINITY:
        return most
    fitting = (file_limit - SPARE_FILES) // FILES_PER_PROCESS
    return max(1, min(most, fitting))


def _prepare_worker() -> None:
    # Ctrl-C reaches the workers too, and must give no traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """Even with one that is killed, and so cannot end us."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
