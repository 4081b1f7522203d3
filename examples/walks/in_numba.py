import numpy as np
from numba import njit

from walks.table import REACH, SIZE, STEPS, TABLE


@njit
def walk(n: int, rng: np.random.Generator, table: np.ndarray) -> np.ndarray:
    places = rng.integers(0, SIZE, n)
    totals = np.zeros(n, np.int64)
    for _ in range(STEPS):
        distances = rng.integers(0, REACH, n)
        # No look-up waits for another walker's, so the CPU makes many at once.
        for walker in range(n):
            entry = table[places[walker]]
            totals[walker] += entry
            places[walker] = (entry + distances[walker]) % SIZE
    return totals / SIZE


def numba(n: int, seed: int) -> np.ndarray:
    return walk(n, np.random.default_rng(seed), TABLE)
