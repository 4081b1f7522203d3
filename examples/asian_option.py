"""The price of an Asian call option on the geometric average of 50 prices.

A trial is one path. It is floating-point work: a normal draw and a few sums for each
step. Race it with `make examples`.
"""

from contextlib import suppress
from math import exp, log, sqrt
from statistics import NormalDist

from asian.terms import DISCOUNT, DRIFT, SHOCK, SPOT, STEPS, STRIKE

# isort: off
from asian.in_python import python  # noqa: F401
from asian.in_numpy import numpy  # noqa: F401
from asian.in_numba import numba  # noqa: F401

with suppress(ModuleNotFoundError):  # until `make examples` has built it
    from asian.in_cython import cython  # noqa: F401

# The logarithm of the average is normal, so the price has a closed form.
_mean = log(SPOT) + DRIFT * (STEPS + 1) / 2
_spread = SHOCK * sqrt((STEPS + 1) * (2 * STEPS + 1) / (6 * STEPS))
_above = (_mean - log(STRIKE)) / _spread
_cdf = NormalDist().cdf
expected = DISCOUNT * (
    exp(_mean + _spread**2 / 2) * _cdf(_above + _spread) - STRIKE * _cdf(_above)
)
