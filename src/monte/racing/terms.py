"""The terms of a race, checked before any work is done."""

import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple, cast

import numpy as np

from monte.racing.functions.signatures import Params
from monte.system.arguments import MAX_GAMES, chosen_seed, quoted, whole_number
from monte.system.errors import UsageError
from monte.system.privacy import public_name

MAX_SECONDS = 86_400
MAX_UNIT = 30  # characters
MAX_POINTS = 20  # sizes, or values of a sweep


def setting(name: str, value: object) -> str:
    """As a title has it. Private folders go first, as they could be cut in two."""
    if isinstance(value, str | PurePath):
        value = public_name(str(value))
    return f"{name}={quoted(value)}"


class Sweep(NamedTuple):
    name: str
    values: list[object]

    def label(self, value: object) -> str:
        return setting(self.name, value)


@dataclass(frozen=True)
class Terms:
    seed: int
    expected: float | None = None
    seconds: float = 10  # for the check
    estimators: bool = False
    runs: int = 0  # of timing
    quick: bool = False
    sizes: tuple[int, ...] = ()
    sweep: Sweep | None = None
    unit: str = "trial"
    label: str = ""
    trials_args: tuple[str, ...] = ()

    def starting_params(self, params: object) -> Params:
        """The user's, with the first value of any sweep."""
        if not isinstance(params, Mapping):
            raise TypeError(
                f"params must be a dict of names and values, not {quoted(params)}"
            )
        if self.sweep is None:
            return params
        if self.sweep.name in params:
            raise UsageError(f"{quoted(self.sweep.name)} is both set and swept")
        return {**params, self.sweep.name: self.sweep.values[0]}


def checked_terms(
    *,
    seed: object,
    expected: object,
    seconds: object = 10,
    estimators: bool = False,
    runs: int = 0,
    quick: bool = False,
    sizes: object = None,
    sweep: object = None,
    unit: object = "trial",
    label: str = "",
    trials_arg: object = None,
) -> Terms:
    if sizes is not None and sweep is not None:
        raise UsageError("choose either sizes or a sweep, not both")
    return Terms(
        seed=chosen_seed("seed", seed),
        expected=None if expected is None else _finite("expected", expected),
        seconds=_checked_seconds(seconds),
        estimators=bool(estimators),
        runs=runs,
        quick=quick,
        sizes=() if sizes is None else _checked_sizes(sizes),
        sweep=None if sweep is None else _checked_sweep(sweep),
        unit=_checked_unit(unit),
        label=label,
        trials_args=_checked_names(trials_arg),
    )


def _finite(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {quoted(value)}")
    if not -1e100 < cast(float, value) < 1e100:
        raise UsageError(f"{name} must be a finite number, not {quoted(value)}")
    return float(value)


def _checked_seconds(value: object) -> float:
    seconds = _finite("seconds", value)
    if not 0 < seconds <= MAX_SECONDS:
        raise UsageError(f"seconds must be above 0 and at most a day, not {seconds:g}")
    return seconds


def _checked_names(given: object) -> tuple[str, ...]:
    if given is None:
        return ()
    names = given if isinstance(given, list | tuple) else [given]
    for name in names:
        if not isinstance(name, str) or not name.isidentifier():
            raise UsageError(
                f"--trials-arg must be a parameter's name, not {quoted(name)}"
            )
    return tuple(map(str, names))


def _checked_unit(unit: object) -> str:
    if not isinstance(unit, str) or not 0 < len(unit.strip()) <= MAX_UNIT:
        raise UsageError(f"unit must be 1 to {MAX_UNIT} characters, not {quoted(unit)}")
    return unit.strip()


def _checked_sizes(sizes: object) -> tuple[int, ...]:
    counts = {
        whole_number("each size", n, 1, MAX_GAMES) for n in _points("sizes", sizes)
    }
    return tuple(sorted(counts))


def _checked_sweep(sweep: object) -> Sweep:
    if not isinstance(sweep, Mapping) or len(sweep) != 1:
        raise TypeError(
            f"sweep must be one name and its values, as in {{'N': [10, 100]}}, not "
            f"{quoted(sweep)}"
        )
    [(name, values)] = sweep.items()
    points = _points("a sweep", values)
    different = {repr(value) for value in points}
    if len(different) < len(points):
        raise UsageError(f"the sweep of {quoted(name)} has a value twice")
    return Sweep(name, points)


def _points(what: str, values: object) -> list[object]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"{what} must be a list, not {quoted(values)}")
    points = list(islice(values, MAX_POINTS + 1))
    if not 1 <= len(points) <= MAX_POINTS:
        raise UsageError(f"{what} must have 1 to {MAX_POINTS} values")
    # A NumPy array holds numbers of NumPy's own kinds.
    return [each.item() if isinstance(each, np.generic) else each for each in points]
