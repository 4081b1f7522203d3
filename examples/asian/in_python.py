import random
from math import exp

from asian.terms import DISCOUNT, DRIFT, SHOCK, SPOT, STEPS, STRIKE


def python(n: int, seed: int) -> list[float]:
    gauss = random.Random(seed).gauss
    payoffs = []
    for _ in range(n):
        level = total = 0.0
        for _ in range(STEPS):
            level += gauss(DRIFT, SHOCK)
            total += level
        payoffs.append(DISCOUNT * max(SPOT * exp(total / STEPS) - STRIKE, 0.0))
    return payoffs
