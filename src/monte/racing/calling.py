"""Calling a user's function as it was written. Start-up is timed through this, so it is light."""

import random
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple

Function = Callable[..., object]


class Call(NamedTuple):
    """How to call one function, given a count and a seed."""

    seeding: Literal["seed", "rng", "global", "second", "guess"]  # the last two are by position
    params: dict[str, Any]
    guessed: str = ""  # the parameter that is taken for a seed

    def of(self, function: Function, seed_globals: bool = True) -> Callable[[int, int], object]:
        def call(n: int, seed: int) -> object:
            if self.seeding == "seed":
                return function(n, seed=seed, **self.params)
            if self.seeding == "rng":
                from numpy.random import default_rng

                return function(n, rng=default_rng(seed), **self.params)
            if self.seeding != "global":
                return function(n, seed, **self.params)
            if seed_globals:
                _seed_globals(seed)
                if "numba" in sys.modules:
                    _for_numba()(seed)
            return function(n, **self.params)

        return call


def _seed_globals(seed: int) -> None:
    import numpy

    random.seed(seed)
    numpy.random.seed(seed)


@cache
def _for_numba() -> Any:
    """Numba's generators can only be seeded from compiled code."""
    import numba
    import numpy

    return numba.njit(lambda seed: (random.seed(seed), numpy.random.seed(seed ^ 1), seed)[2])
