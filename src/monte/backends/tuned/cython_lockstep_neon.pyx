# The same kernel once more. setup.py compiles this copy for NEON.
include "cython_lockstep.pyx"
