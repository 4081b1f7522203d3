import numpy as np
from numba import njit

from asian.terms import DISCOUNT, DRIFT, SHOCK, SPOT, STEPS, STRIKE


@njit(inline="always")
def two_normals(rng: np.random.Generator) -> tuple[float, float]:
    # Marsaglia's polar method, as in the Cython port.
    while True:
        x = 2 * rng.random() - 1
        y = 2 * rng.random() - 1
        square = x * x + y * y
        if 0 < square < 1:
            scale = np.sqrt(-2 * np.log(square) / square)
            return x * scale, y * scale


@njit
def price_paths(n: int, rng: np.random.Generator) -> np.ndarray:
    payoffs = np.empty(n)
    for path in range(n):
        level = total = 0.0
        for _ in range(STEPS // 2):
            first, second = two_normals(rng)
            level += DRIFT + SHOCK * first
            total += level
            level += DRIFT + SHOCK * second
            total += level
        payoffs[path] = DISCOUNT * max(SPOT * np.exp(total / STEPS) - STRIKE, 0.0)
    return payoffs


def numba(n: int, seed: int) -> np.ndarray:
    return price_paths(n, np.random.default_rng(seed))
