"""A step goes where the entry at the walker's place says, plus a random distance."""

import numpy as np

SIZE, STEPS, REACH = 2**26, 32, 2**16

TABLE = np.arange(SIZE, dtype=np.uint32)
# An odd factor shuffles the numbers below a power of two.
TABLE *= np.uint32(2_654_435_761)
TABLE &= np.uint32(SIZE - 1)
