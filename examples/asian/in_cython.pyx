# cython: boundscheck=False, wraparound=False, cdivision=True
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport exp
from numpy.random cimport bitgen_t
from numpy.random.c_distributions cimport random_standard_normal

import numpy as np

from asian import terms

cdef int STEPS = terms.STEPS
cdef double SPOT = terms.SPOT, STRIKE = terms.STRIKE, DISCOUNT = terms.DISCOUNT
cdef double DRIFT = terms.DRIFT, SHOCK = terms.SHOCK


def cython(Py_ssize_t n, seed):
    bits = np.random.PCG64(seed)
    cdef bitgen_t *rng = <bitgen_t *>PyCapsule_GetPointer(bits.capsule, "BitGenerator")
    cdef double[::1] payoffs = np.empty(n)
    cdef double level, total
    cdef Py_ssize_t path
    for path in range(n):
        level = total = 0.0
        for _ in range(STEPS):
            level += DRIFT + SHOCK * random_standard_normal(rng)
            total += level
        payoffs[path] = DISCOUNT * max(SPOT * exp(total / STEPS) - STRIKE, 0.0)
    return np.asarray(payoffs)
