"""Random walks of 32 steps over a table of 256 MB, adding up what they find.

A trial is one walk. It is memory-bound work: each step needs a look-up that no cache
holds. Race it with `make examples`.
"""

from contextlib import suppress

from walks.table import SIZE, STEPS

# isort: off
from walks.in_python import python  # noqa: F401
from walks.in_numpy import numpy  # noqa: F401
from walks.in_numba import numba  # noqa: F401

with suppress(ModuleNotFoundError):  # until `make examples` has built it
    from walks.in_cython import cython  # noqa: F401

# A walk starts anywhere, and the table is a permutation, so every entry is always
# equally likely.
expected = STEPS * (SIZE - 1) / 2 / SIZE
