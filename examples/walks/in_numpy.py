import numpy as np

from walks.table import REACH, SIZE, STEPS, TABLE


def numpy(n: int, seed: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    places, totals = rng.integers(SIZE, size=n), np.zeros(n, np.int64)
    for _ in range(STEPS):
        entries = TABLE[places]
        totals += entries
        places = (entries + rng.integers(REACH, size=n)) % SIZE
    return totals / SIZE
