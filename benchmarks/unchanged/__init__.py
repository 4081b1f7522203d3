"""The pure-Python loop as it stands, handed to Numba, to Cython, or to another interpreter."""
