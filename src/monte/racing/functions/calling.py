"""Calling a user's function as it was written. This is light, as start-up is timed."""

import random
import sys
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import cache, partial
from typing import NamedTuple

Function = Callable[..., object]

SMALLEST = 4  # trials in a call


class Seeding(Enum):
    SEED = auto()  # a parameter, by its name
    RNG = auto()  # a parameter named rng, for a NumPy Generator
    POSITIONAL_RNG = auto()  # the same in second place, which is quicker to pass
    POSITIONAL = auto()  # the second parameter, whatever its name
    GLOBAL = auto()  # none, so we seed the global generators


class Counting(Enum):
    """How a function is told the number of trials."""

    FIRST = auto()  # by its first parameter
    NAMED = auto()
    ONE_A_CALL = auto()  # it is not, and we do the looping


class Call(NamedTuple):
    """How to call one function, given a count and a seed."""

    seeding: Seeding
    params: dict[str, object]
    guessed: str = ""  # a parameter taken for the seed, if the function then repeats
    counting: Counting = Counting.FIRST
    count_name: str = ""
    seed_name: str = "seed"

    def in_a_row(
        self, function: Function, n: int, seeds: list[int]
    ) -> Callable[[], object]:
        """What makes a call for each seed, and returns the last one's result.

        A generator is seeded here, once for all, so that it is no part of the time.
        """
        if self.seeding is Seeding.GLOBAL:
            seed_globals(seeds[0])
        return self.bound(function, n, *seeds)

    def bound(self, function: Function, n: int, *seeds: int) -> Callable[[], object]:
        """The same, but the global generators are left alone."""
        params = self.params
        after_n = []
        if self.seeding in (Seeding.RNG, Seeding.POSITIONAL_RNG):
            from numpy.random import default_rng

            rng = default_rng(seeds[0])
            if self.seeding is Seeding.RNG:
                params = params | {"rng": rng}
            else:
                after_n.append(rng)

        call: Function
        if self.counting is Counting.FIRST:
            call = partial(function, n, *after_n, **params)
        elif self.counting is Counting.NAMED:
            call = partial(function, **params, **{self.count_name: n})
        elif self.seeding is Seeding.SEED:
            call = partial(
                _seeded_trials, partial(function, **params), n, self.seed_name
            )
            return partial(_with_each_seed, call, seeds)
        else:
            call = partial(_trials, partial(function, **params), n)

        if self.seeding is Seeding.POSITIONAL:
            return partial(_with_each_seed, call, seeds)
        if self.seeding is Seeding.SEED:
            return partial(_with_each_named_seed, call, self.seed_name, seeds)
        return partial(_once_for_each, call, seeds)


# These loops are inside the time, so each does as little as its kind of call allows.


def _with_each_seed(call: Function, seeds: Iterable[int]) -> object:
    for seed in seeds:
        result = call(seed)
    return result


def _with_each_named_seed(call: Function, name: str, seeds: Iterable[int]) -> object:
    for seed in seeds:
        result = call(**{name: seed})
    return result


def _once_for_each(call: Function, seeds: Iterable[int]) -> object:
    for _ in seeds:
        result = call()
    return result


def _trials(one_trial: Function, n: int) -> list[object]:
    return [one_trial() for _ in range(n)]


def _seeded_trials(one_trial: Function, n: int, name: str, seed: int) -> list[object]:
    bits = random.Random(seed).getrandbits
    return [one_trial(**{name: bits(31)}) for _ in range(n)]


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
