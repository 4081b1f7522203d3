"""The calibration loop: a fixed piece of work, which shows when a machine was slower.

FROZEN: reports of every format hold its time. It shares no code with any contender,
so a slower contender cannot hide behind it.
"""

import random
from time import perf_counter  # a test that freezes the clock leaves this one alone


def _below(rng: random.Random, bound: int) -> int:
    bits = bound.bit_length()
    number = rng.getrandbits(bits)
    while number >= bound:
        number = rng.getrandbits(bits)
    return number


def calibration_loop() -> int:
    rng = random.Random(0)
    items = list(range(12))
    total = 0
    for _ in range(600):
        for i in reversed(range(1, 12)):
            j = _below(rng, i + 1)
            items[i], items[j] = items[j], items[i]
        total += items[0]
    return total


def time_calibration_loop() -> list[float]:
    """One visit's rounds. The first finds the caches cold."""
    rounds = []
    for _ in range(3):
        started = perf_counter()
        calibration_loop()
        rounds.append(perf_counter() - started)
    return rounds
