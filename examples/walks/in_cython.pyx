# cython: boundscheck=False, wraparound=False, cdivision=True
from libc.stdint cimport int64_t, uint32_t

import numpy as np

from walks import table as source

cdef int64_t SIZE = source.SIZE, REACH = source.REACH
cdef int STEPS = source.STEPS


def cython(Py_ssize_t n, seed):
    rng = np.random.default_rng(seed)
    cdef const uint32_t[::1] table = source.TABLE
    cdef int64_t[::1] places = rng.integers(0, SIZE, n)
    cdef int64_t[::1] totals = np.zeros(n, np.int64)
    cdef int64_t[::1] distances
    cdef uint32_t entry
    cdef Py_ssize_t walker
    for _ in range(STEPS):
        distances = rng.integers(0, REACH, n)
        # No look-up waits for another walker's, so the CPU makes many at once.
        for walker in range(n):
            entry = table[places[walker]]
            totals[walker] += entry
            # The same as % SIZE. Numba sees that by itself, as its globals are constants.
            places[walker] = (entry + distances[walker]) & (SIZE - 1)
    return np.asarray(totals) / SIZE
