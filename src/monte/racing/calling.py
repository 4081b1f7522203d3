"""Calling a user's function as it was written. Start-up is timed through this, so it is light."""

import random
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

Function = Callable[..., object]


class Call(NamedTuple):
    """How to call one function, given a count and a seed."""

    seeding: str  # by the parameter "seed" or "rng", by the "second" one, or "global"
    params: dict[str, Any]
    guessed: str = ""  # a second parameter that is taken for a seed, if the function then repeats

    def of(self, function: Function, seed_globals: bool = True) -> Callable[[int, int], object]:
        def call(n: int, seed: int) -> object:
            if self.seeding == "seed":
                return function(n, seed=seed, **self.params)
            if self.seeding == "rng":
                from numpy.random import default_rng

                return function(n, rng=default_rng(seed), **self.params)
            if self.seeding == "second":
                return function(n, seed, **self.params)
            if seed_globals:
                _seed_globals(seed)
            return function(n, **self.params)

        return call


def _seed_globals(seed: int) -> None:
    import numpy

    random.seed(seed)
    numpy.random.seed(seed)
    if "numba" in sys.modules:
        _for_numba()(seed)


@cache
def _for_numba() -> Any:
    """Numba's generators can only be seeded from compiled code."""
    import numba
    import numpy

    return numba.njit(lambda seed: (random.seed(seed), numpy.random.seed(seed ^ 1), seed)[2])
