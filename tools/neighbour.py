"""Another program on the same machine, which is busy and idle by turns."""

import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy


@contextmanager
def busy_neighbour() -> Iterator[None]:
    with subprocess.Popen([sys.executable, __file__]) as process:
        try:
            yield
        finally:
            process.kill()


if __name__ == "__main__":
    table = numpy.ones(4_000_000)
    while True:
        end = time.monotonic() + random.uniform(0.5, 4)
        while time.monotonic() < end:
            table.sum()
            sum(range(50_000))
        time.sleep(random.uniform(0.5, 4))
