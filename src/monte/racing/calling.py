"""Calling a user's function as it was written. This is light, as start-up is timed."""

import random
import sys
from collections.abc import Callable
from enum import Enum, auto
from functools import cache, partial
from typing import NamedTuple

Function = Callable[..., object]


class Seeding(Enum):
    SEED = auto()  # a parameter of that name
    RNG = auto()  # a parameter of that name, for a NumPy Generator
    POSITIONAL = auto()  # the second parameter, whatever its name
    GLOBAL = auto()  # none, so we seed the global generators


class Call(NamedTuple):
    """How to call one function, given a count and a seed."""

    seeding: Seeding
    params: dict[str, object]
    guessed: str = ""  # a parameter taken for the seed, if the function then repeats

    def prepared(self, function: Function, n: int, seed: int) -> Callable[[], object]:
        """With the seeding done, so that it is no part of the time."""
        if self.seeding is Seeding.GLOBAL:
            seed_globals(seed)
        return self.bound(function, n, seed)

    def bound(self, function: Function, n: int, seed: int) -> Callable[[], object]:
        """The same, but the global generators are left alone."""
        if self.seeding is Seeding.SEED:
            return partial(function, n, seed=seed, **self.params)
        if self.seeding is Seeding.POSITIONAL:
            return partial(function, n, seed, **self.params)
        if self.seeding is Seeding.RNG:
            from numpy.random import default_rng

            return partial(function, n, rng=default_rng(seed), **self.params)
        return partial(function, n, **self.params)


def seed_globals(seed: int) -> None:
    import numpy

    random.seed(seed)
    numpy.random.seed(seed)
    if "numba" in sys.modules:
        _numba_seeder()(seed)


@cache
def _numba_seeder() -> Callable[[int], None]:
    """Numba's generators can be seeded only from compiled code."""
    import numba
    import numpy

    def seed_both(seed: int) -> None:
        random.seed(seed)
        numpy.random.seed(seed ^ 1)  # or the two would give the same numbers

    compiled: Callable[[int], None] = numba.njit(seed_both)
    return compiled
