import numpy as np
from numba import njit

from walks.table import REACH, SIZE, STEPS, TABLE


@njit
def walk(n: int, rng: np.random.Generator, table: np.ndarray) -> np.ndarray:
    totals = np.empty(n)
    for walker in range(n):
        place, total = int(rng.random() * SIZE), 0
        for _ in range(STEPS):
            entry = table[place]
            total += entry
            place = (entry + int(rng.random() * REACH)) % SIZE
        totals[walker] = total / SIZE
    return totals


def numba(n: int, seed: int) -> np.ndarray:
    return walk(n, np.random.default_rng(seed), TABLE)
