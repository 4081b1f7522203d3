# The same kernel once more. setup.py compiles this copy for AVX-512.
include "cython_lockstep.pyx"
