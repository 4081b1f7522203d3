"""Slows some backends on purpose, in every process, for repeatability.py."""

import json
import os
import time

import monte.backends
from monte import Simulator, Tally

FACTORS = json.loads(os.environ["SLOWED_BY"])  # by the backend's name
real_import = monte.backends._import


def slowing_import(name: str) -> type[Simulator]:
    found = real_import(name)
    if name not in FACTORS:
        return found

    class Slowed(found):
        def run(self, games: int) -> Tally:
            started = time.perf_counter()
            tally = super().run(games)
            end = started + FACTORS[name] * (time.perf_counter() - started)
            while time.perf_counter() < end:
                pass
            return tally

    return Slowed


monte.backends._import = slowing_import
