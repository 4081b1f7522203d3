import numpy as np

from asian.terms import DISCOUNT, DRIFT, SHOCK, SPOT, STEPS, STRIKE


def numpy(n: int, seed: int) -> np.ndarray:
    levels = np.random.default_rng(seed).normal(DRIFT, SHOCK, (n, STEPS)).cumsum(axis=1)
    return DISCOUNT * np.maximum(SPOT * np.exp(levels.mean(axis=1)) - STRIKE, 0.0)
