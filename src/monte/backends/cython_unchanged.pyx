# cython: annotation_typing=False, boundscheck=True, wraparound=True, cdivision=False
# The pure-Python backend, compiled as it stands and with no types. Only the benchmarks use it.
include "python_plain.py"
