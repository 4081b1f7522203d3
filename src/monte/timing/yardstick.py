"""A fixed piece of work, timed before each block of rounds to tell the machine's speed just then.

FROZEN. Reports are compared through this loop, so a change to it needs a new report format. It
resembles the `python` backend, so that a busy neighbour slows the two alike, but shares no code
with it, so that a slower backend cannot hide.
"""

import random


def _below(rng: random.Random, bound: int) -> int:
    bits = bound.bit_length()
    number = rng.getrandbits(bits)
    while number >= bound:
        number = rng.getrandbits(bits)
    return number


def yardstick() -> int:
    rng = random.Random(0)
    cards = list(range(12))
    total = 0
    for _ in range(600):
        for i in reversed(range(1, 12)):
            j = _below(rng, i + 1)
            cards[i], cards[j] = cards[j], cards[i]
        total += cards[0]
    return total
