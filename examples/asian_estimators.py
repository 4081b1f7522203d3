"""Three estimators of the Asian option's price, which differ in spread on purpose.

monte race examples/asian_estimators.py --estimators --unit path
"""

import numpy as np
from asian.terms import DISCOUNT, DRIFT, SHOCK, SPOT, STEPS, STRIKE

# The payoff rises by about so much with the mean of the logarithms of the prices.
SLOPE = 62.0
MEAN_LEVEL = DRIFT * (STEPS + 1) / 2


def plain(n: int, seed: int) -> np.ndarray:
    return _payoffs(_levels(n, seed))


def antithetic(n: int, seed: int) -> np.ndarray:
    """Each path is paired with its mirror image, so their errors partly cancel."""
    levels = _levels(n // 2, seed)
    mirrored = 2 * MEAN_LEVEL - levels
    return _payoffs(np.concatenate([levels, mirrored]))


def control_variate(n: int, seed: int) -> np.ndarray:
    """We know what the levels should average, and take out the luck that shows."""
    levels = _levels(n, seed)
    return _payoffs(levels) - SLOPE * (levels - MEAN_LEVEL)


def _levels(n: int, seed: int) -> np.ndarray:
    """For each path, the mean logarithm of its prices over the starting price."""
    steps = np.random.default_rng(seed).normal(DRIFT, SHOCK, (n, STEPS))
    return steps.cumsum(axis=1).mean(axis=1)


def _payoffs(levels: np.ndarray) -> np.ndarray:
    return DISCOUNT * np.maximum(SPOT * np.exp(levels) - STRIKE, 0.0)
