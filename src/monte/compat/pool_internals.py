"""What we need of ProcessPoolExecutor's private parts."""

from concurrent.futures import ProcessPoolExecutor


def kill_workers(pool: ProcessPoolExecutor) -> None:
    """Python 3.14 has this as a method."""
    for process in list(pool._processes.values()):
        process.kill()
