"""How much CPU time a process and its descendants use, and on how many cores."""

import contextlib
import os
import time
from collections import Counter
from collections.abc import Callable

import psutil

SAMPLE_SECONDS = 0.25
LEAST_WORK = 0.02  # CPU seconds, which the system counts in steps of 0.01


def cpu_seconds(pid: int) -> dict[psutil.Process, float]:
    """Used so far by a process, and by each of its descendants."""
    used = {}
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                times = process.cpu_times()
                by_ended_children = times.children_user + times.children_system
                used[process] = times.user + times.system + by_ended_children
    return used


def own_cpu_seconds() -> float:
    """Used so far by this process and its descendants together."""
    return sum(cpu_seconds(os.getpid()).values())


def cores_used(call: Callable[[], object]) -> int:
    """How many cores a call would keep busy.

    On a busy machine it cannot run on them all at once. So the threads and processes
    that share its work are counted too.
    """
    each_before = _cpu_seconds_by_worker()
    total_before = own_cpu_seconds()
    started = time.monotonic()
    while time.monotonic() - started < SAMPLE_SECONDS:
        call()
    total = own_cpu_seconds() - total_before
    running_at_once = round(total / (time.monotonic() - started))

    shares = (_cpu_seconds_by_worker() - each_before).values()
    real_share = max(LEAST_WORK, max(shares, default=0) / 3)
    sharing = len([share for share in shares if share > real_share])
    used = max(1, sharing, running_at_once)
    return min(used, os.cpu_count() or 1)


def _cpu_seconds_by_worker() -> Counter[object]:
    """For each thread of this process, and for each of its descendants."""
    this_process = psutil.Process()
    used: Counter[object] = Counter()
    for thread in this_process.threads():
        used[thread.id] = thread.user_time + thread.system_time
    used.update(cpu_seconds(this_process.pid))
    del used[this_process]
    return used
