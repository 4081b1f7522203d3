"""`--scheduler`: a Dask cluster as an executor."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress

from monte.backends import BackendError

WAIT_SECONDS = 10


@contextmanager
def dask_cluster(address: str) -> Iterator[tuple[Executor, int, Callable[[], None]]]:
    """Also how many tasks it runs at once, and a function that raises if no answer can come."""
    if not re.fullmatch(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}", address):
        raise ValueError(f"--scheduler must be an address such as tcp://HOST:8786, not {address!r}")
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask: pip install distributed") from None
    logging.disable()  # Dask logs tracebacks, even while it closes; we report
    try:
        client = Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = str(error)
        if address.startswith("tls") and not isinstance(error, OSError):
            cause = "tls:// needs certificates, under distributed.comm.tls in Dask's configuration"
        raise ValueError(f"cannot reach a Dask scheduler at {address}: {cause}") from None
    deserted: float | None = None  # since when

    def check() -> None:
        nonlocal deserted
        if client.status != "running":
            raise ValueError(f"lost the Dask scheduler at {address}; is it still up?")
        deserted = None if client.nthreads() else deserted or time.monotonic()
        if deserted and time.monotonic() - deserted > WAIT_SECONDS:
            raise ValueError(f"{address} lost its last worker, and none came in {WAIT_SECONDS} s")

    try:
        with suppress(TimeoutError):
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        if not (threads := sum(client.nthreads().values())):
            raise ValueError(f"{address} has no workers; start some with: dask worker")
        yield client.get_executor(pure=False), threads, check
    except Exception as error:
        if isinstance(error, BackendError) or type(error) is ValueError:
            raise
        raise ValueError(
            f"the cluster at {address} could not finish ({type(error).__name__}: {error}); is "
            "it still up, with this three-deck-monte on the scheduler and every worker?"
        ) from None
    finally:
        with suppress(Exception):
            client.close(timeout=2)
