"""How a program whose start-up is timed hands over its result. It imports little."""

import os
import sys

MARK = "\nmonte: "


def finish(result: object) -> None:
    """`result` must be a literal."""
    print(MARK + repr((result, peak_memory())), flush=True)
    if (
        "multiprocessing" in sys.modules
    ):  # a pool that is left would keep our output open
        for child in sys.modules["multiprocessing"].active_children():
            child.kill()
    os._exit(0)  # Python's shutting down is no part of reaching the result


def peak_memory() -> int:
    """In bytes."""
    if sys.platform == "linux":  # its getrusage() would include the peak of our parent
        with open("/proc/self/status") as status:  # noqa: PTH123
            kilobytes = status.read().partition("VmHWM:")[2].partition("kB")[0]
        return 1024 * int(kilobytes or 0)
    if sys.platform == "win32":
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    from resource import RUSAGE_SELF, getrusage

    return getrusage(RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
