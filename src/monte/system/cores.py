"""Choosing a worker's core, and seeing how it used it, on Linux."""

from __future__ import annotations

import os
import sys
import time
from typing import NamedTuple

OTHER_THREADS_SHARE = 0.2  # of this thread's CPU time; with more, they shared the work


class Usage(NamedTuple):
    """Seconds, and how often this thread has gone to sleep."""

    wall: float = 0.0
    this_thread: float = 0.0  # CPU time
    all_threads: float = 0.0  # CPU time
    sleeps: int = 0

    def since(self, earlier: Usage) -> Usage:
        return Usage(
            self.wall - earlier.wall,
            self.this_thread - earlier.this_thread,
            self.all_threads - earlier.all_threads,
            self.sleeps - earlier.sleeps,
        )

    @property
    def is_single_threaded(self) -> bool:
        most_cpu_time = (1 + OTHER_THREADS_SHARE) * self.this_thread
        did_all_the_work = self.all_threads < most_cpu_time
        return did_all_the_work and self.sleeps == 0

    @property
    def waiting(self) -> float:
        """The share of the time in which this thread did not run."""
        if self.wall:
            return max(0.0, 1 - self.this_thread / self.wall)
        return 0.0


def _can_see_usage() -> bool:
    """PyPy cannot. And the thread's clock must tick between two readings in a row."""
    return hasattr(os, "sched_getaffinity") and time.thread_time() != time.thread_time()


if sys.platform == "linux" and _can_see_usage():
    from resource import RUSAGE_THREAD, getrusage
    from time import clock_gettime  # tests that freeze the clock leave this one alone

    _CORES = sorted(os.sched_getaffinity(0))
    _chosen: int | None = None  # the last `core` that `run_on` was given

    def usage() -> Usage:
        return Usage(
            wall=clock_gettime(time.CLOCK_MONOTONIC),
            this_thread=clock_gettime(time.CLOCK_THREAD_CPUTIME_ID),
            all_threads=clock_gettime(time.CLOCK_PROCESS_CPUTIME_ID),
            sleeps=getrusage(RUSAGE_THREAD).ru_nvcsw,
        )

    def thread_seconds() -> float:
        return clock_gettime(time.CLOCK_THREAD_CPUTIME_ID)

    def run_on(core: int | None) -> None:
        """Pin this thread to `core`, modulo the number of cores. None unpins it."""
        global _chosen
        if core != _chosen:
            _chosen = core
            cores = _CORES
            if core is not None:
                cores = [_CORES[core % len(_CORES)]]
            os.sched_setaffinity(0, cores)

else:

    def usage() -> Usage:
        return Usage()

    def thread_seconds() -> float:
        return 0.0

    def run_on(core: int | None) -> None:
        """Leave the choice of core to the system."""
