# cython: boundscheck=False, wraparound=False, cdivision=True
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport exp, log, sqrt
from numpy.random cimport bitgen_t

import numpy as np

from asian import terms

cdef int STEPS = terms.STEPS
cdef double SPOT = terms.SPOT, STRIKE = terms.STRIKE, DISCOUNT = terms.DISCOUNT
cdef double DRIFT = terms.DRIFT, SHOCK = terms.SHOCK


cdef inline (double, double) two_normals(bitgen_t *rng) noexcept:
    # Marsaglia's polar method, as in the Numba port.
    cdef double x, y, square, scale
    while True:
        x = 2 * rng.next_double(rng.state) - 1
        y = 2 * rng.next_double(rng.state) - 1
        square = x * x + y * y
        if 0 < square < 1:
            scale = sqrt(-2 * log(square) / square)
            return x * scale, y * scale


def cython(Py_ssize_t n, seed):
    bits = np.random.PCG64(seed)
    cdef bitgen_t *rng = <bitgen_t *>PyCapsule_GetPointer(bits.capsule, "BitGenerator")
    cdef double[::1] payoffs = np.empty(n)
    cdef double level, total, first, second
    cdef Py_ssize_t path
    for path in range(n):
        level = total = 0.0
        for _ in range(STEPS // 2):
            first, second = two_normals(rng)
            level += DRIFT + SHOCK * first
            total += level
            level += DRIFT + SHOCK * second
            total += level
        payoffs[path] = DISCOUNT * max(SPOT * exp(total / STEPS) - STRIKE, 0.0)
    return np.asarray(payoffs)
