"""The pure-Python loop as it stands, handed to Numba, Cython or another Python."""
