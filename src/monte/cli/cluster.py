"""`--scheduler`: a Dask cluster as an executor."""

import logging
import re
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from typing import Any

from monte.system.errors import UsageError

WAIT_SECONDS = 10

_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}")

Client = Any  # Dask's, which need not be installed


class Cluster:
    def __init__(self, client: Client, address: str) -> None:
        self._client = client
        self._address = address
        self._deserted_since: float | None = None
        with suppress(TimeoutError):
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        self.threads: int = sum(client.nthreads().values())
        if not self.threads:
            raise UsageError(f"{address} has no workers; start some with: dask worker")
        self.executor: Executor = client.get_executor(pure=False)

    def check_alive(self) -> None:
        """Raise if no answer can come."""
        if self._client.status != "running":
            raise UsageError(
                f"lost the Dask scheduler at {self._address}; is it still up?"
            )
        if self._client.nthreads():
            self._deserted_since = None
        elif self._deserted_since is None:
            self._deserted_since = time.monotonic()
        elif time.monotonic() - self._deserted_since > WAIT_SECONDS:
            raise UsageError(
                f"{self._address} lost its last worker, and none came in "
                f"{WAIT_SECONDS} s"
            )


@contextmanager
def dask_cluster(address: str) -> Iterator[Cluster]:
    client = _connect(address)
    try:
        yield Cluster(client, address)
    except UsageError:
        raise
    except Exception as error:
        raise UsageError(
            f"the cluster at {address} could not finish ({type(error).__name__}: "
            f"{error}); is it still up, with this three-deck-monte on the scheduler "
            "and every worker?"
        ) from None
    finally:
        with suppress(Exception):
            client.close(timeout=2)


def _connect(address: str) -> Client:
    if not _ADDRESS.fullmatch(address):
        raise UsageError(
            f"--scheduler must be an address such as tcp://HOST:8786, not {address!r}"
        )
    try:
        import distributed
    except ImportError:
        raise UsageError("--scheduler needs Dask: pip install distributed") from None
    logging.disable()  # Dask logs tracebacks, even while it closes; we do the reporting
    try:
        return distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = str(error)
        if address.startswith("tls") and not isinstance(error, OSError):
            cause = (
                "tls:// needs certificates, under distributed.comm.tls in Dask's "
                "configuration"
            )
        raise UsageError(
            f"cannot reach a Dask scheduler at {address}: {cause}"
        ) from None
