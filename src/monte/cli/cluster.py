"""`--scheduler`: a Dask cluster as an executor."""

import logging
import re
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

WAIT_SECONDS = 10


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The cluster's executor, and how many tasks it runs at once."""
    if not re.fullmatch(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}", address):
        raise ValueError(f"--scheduler must be an address such as tcp://HOST:8786, not {address!r}")
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ValueError(
            "--scheduler needs Dask; install it with: pip install distributed"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks; we report
    try:
        client = Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise ValueError(f"{address} has no workers; start some with: dask worker") from None
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (CancelledError, KilledWorker, ImportError, RuntimeError) as error:
            raise ValueError(
                f"the cluster at {address} could not finish ({type(error).__name__}: {error}); is "
                "it still up, with this three-deck-monte on the scheduler and every worker?"
            ) from None
