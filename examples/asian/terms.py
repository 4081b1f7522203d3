"""A one-year option. The starting price is not one of the prices that are averaged."""

from math import exp, sqrt

SPOT, STRIKE, RATE, VOLATILITY, STEPS = 100.0, 100.0, 0.05, 0.2, 50

DRIFT = (RATE - VOLATILITY**2 / 2) / STEPS  # of the logarithm of the price, each step
SHOCK = VOLATILITY / sqrt(STEPS)
DISCOUNT = exp(-RATE)
