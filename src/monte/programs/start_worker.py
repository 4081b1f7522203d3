"""How every worker starts. It is given to `python -c`, so it has no folder on its path.

start_worker jobs HEARTBEAT_FILE PATH...     calls functions, with our own Python
start_worker tests MONTE_FOLDER ARGUMENT...  runs pytest, with the project's Python
"""

import sys

sys.path[:] = filter(None, sys.path)  # no file in the current folder may shadow these

import os  # noqa: E402
import signal  # noqa: E402
from importlib import import_module  # noqa: E402
from types import ModuleType  # noqa: E402


def open_channel() -> tuple[int, int]:
    """The file descriptors for requests and replies.

    Replies go through what began as stderr. So a Ctrl-C that comes before the signal
    is reset shows the user no traceback.
    """
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    requests, replies = os.dup(0), os.dup(2)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(1, 2)
    return requests, replies


def serve_jobs(requests: int, replies: int) -> None:
    heartbeat_file, *sys.path[:] = sys.argv[1:]
    del sys.argv[1:]
    import_module("monte.system.isolation").serve(requests, replies, heartbeat_file)


def serve_tests(requests: int, replies: int) -> None:
    """Our files go by another name, since the project may be a version of monte."""
    package = ModuleType("_monte")
    package.__path__ = [sys.argv.pop(1)]
    sys.modules["_monte"] = package
    import_module("_monte.versus.worker.plugin").main(requests, replies, sys.argv[1:])


if __name__ == "__main__":
    serve = {"jobs": serve_jobs, "tests": serve_tests}[sys.argv.pop(1)]
    serve(*open_channel())
