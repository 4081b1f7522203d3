# cython: boundscheck=False, wraparound=False, cdivision=True
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint32_t, uint64_t
from numpy.random cimport bitgen_t

import numpy as np

from walks import table as source

cdef uint32_t SIZE = source.SIZE, REACH = source.REACH
cdef int STEPS = source.STEPS


def cython(Py_ssize_t n, seed):
    bits = np.random.PCG64(seed)
    cdef bitgen_t *rng = <bitgen_t *>PyCapsule_GetPointer(bits.capsule, "BitGenerator")
    cdef const uint32_t[::1] table = source.TABLE
    cdef double[::1] totals = np.empty(n)
    cdef uint32_t place, entry
    cdef uint64_t total
    cdef Py_ssize_t walker
    for walker in range(n):
        place, total = <uint32_t>(rng.next_double(rng.state) * SIZE), 0
        for _ in range(STEPS):
            entry = table[place]
            total += entry
            place = (entry + <uint32_t>(rng.next_double(rng.state) * REACH)) & (SIZE - 1)
        totals[walker] = <double>total / SIZE
    return np.asarray(totals)
