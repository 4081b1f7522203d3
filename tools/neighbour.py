"""Another program on the same machine, which is busy and idle by turns."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

SCRIPT = """
import random, time, numpy
table = numpy.ones(4_000_000)
while True:
    end = time.monotonic() + random.uniform(0.5, 4)
    while time.monotonic() < end:
        table.sum()
        sum(range(50_000))
    time.sleep(random.uniform(0.5, 4))
"""


@contextmanager
def busy_neighbour() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", SCRIPT]) as process:
        try:
            yield
        finally:
            process.kill()
