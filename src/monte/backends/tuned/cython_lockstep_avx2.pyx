# The same kernel once more. setup.py compiles this copy for AVX2.
include "cython_lockstep.pyx"
