import numpy as np
from numba import njit

from asian.terms import DISCOUNT, DRIFT, SHOCK, SPOT, STEPS, STRIKE


@njit
def price_paths(n: int, rng: np.random.Generator) -> np.ndarray:
    payoffs = np.empty(n)
    for path in range(n):
        level = total = 0.0
        for _ in range(STEPS):
            level += DRIFT + SHOCK * rng.standard_normal()
            total += level
        payoffs[path] = DISCOUNT * max(SPOT * np.exp(total / STEPS) - STRIKE, 0.0)
    return payoffs


def numba(n: int, seed: int) -> np.ndarray:
    return price_paths(n, np.random.default_rng(seed))
