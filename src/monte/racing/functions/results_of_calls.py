"""Reading what a call returned: some outputs, each of one number or of n outcomes."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from monte.display.text import few
from monte.system.arguments import quoted
from monte.system.errors import ContenderError

MAX_OUTPUTS = 32
LARGEST = 1e100

Floats = NDArray[np.float64]  # as in stats/, which a timing worker need not import
Outputs = dict[str, Floats]


@dataclass
class ResultReader:
    """It learns the form of the results from the first, and holds the rest to it."""

    tuples_are_outcomes: bool = False
    names: list[str] = field(default_factory=list)
    has_own_names: bool = False  # as a dict's keys are; the others are numbered
    totals: set[str] = field(default_factory=set)  # outputs to be divided by n

    def read(self, result: object, n: int) -> Outputs:
        named = _by_own_names(result)
        if named is None:
            parts = enumerate(self._parts(result, n), start=1)
            outputs = {str(place): part for place, part in parts}
        else:
            outputs = {str(name): _numbers(part) for name, part in named.items()}
        for values in outputs.values():
            _check_values(values, n)
        if not self.names:
            self.names = list(outputs)
            self.has_own_names = named is not None
        self._check_names(outputs, n)
        for name in self.totals:
            outputs[name] = outputs[name] / n
        return outputs

    def _parts(self, result: object, n: int) -> list[Floats]:
        if isinstance(result, tuple) and not self.tuples_are_outcomes:
            return [_numbers(part) for part in result]
        values = _numbers(result)
        has_a_row_for_each_trial = values.ndim == 2 and len(values) == n
        if has_a_row_for_each_trial:
            return list(values.T)
        return [values]

    def _check_names(self, outputs: Outputs, n: int) -> None:
        count = len(outputs)
        if not 1 <= count <= MAX_OUTPUTS or count != len(self.names):
            raise ContenderError(
                f"for n={n} it returned {count} outputs; 1 to {MAX_OUTPUTS} must stay "
                "the same"
            )
        if outputs.keys() != set(self.names):
            before = few(self.names)
            raise ContenderError(f"its keys changed from {before} to {few(outputs)}")


def _by_own_names(result: object) -> Mapping[object, object] | None:
    if isinstance(result, Mapping):
        return result
    if isinstance(result, tuple) and hasattr(result, "_fields"):
        return dict(zip(result._fields, result, strict=True))
    if isinstance(result, list) and result and _by_own_names(result[0]) is not None:
        return _by_output(result)
    if hasattr(result, "columns"):  # a data frame
        return {name: result[name] for name in result.columns}  # type: ignore[index]
    return None


def _by_output(trials: list[object]) -> dict[object, list[object]]:
    """From a list that has a dict, or a named tuple, for each trial."""
    outputs = defaultdict(list)
    for trial in trials:
        for name, value in (_by_own_names(trial) or {}).items():
            outputs[name].append(value)
    return outputs


def _numbers(part: object) -> Floats:
    if np.ma.is_masked(part):
        raise ContenderError(
            "it returned an array with a mask, whose masked values may or may not "
            "count; return its .filled(...) or its .mean()"
        )
    try:
        values = np.asarray(part)
        if part is not None and values.dtype.kind in "biufO":
            return values.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ContenderError(f"it returned {quoted(part)}, not a number or n of them")


def _check_values(values: Floats, n: int) -> None:
    if values.shape not in ((), (n,)):
        raise ContenderError(
            f"wrong length: for n={n} it returned shape {values.shape}, and not n "
            "outcomes or their mean"
        )
    largest = np.abs(values).max()
    if np.isnan(largest):
        raise ContenderError(f"it returned NaN (with n={n})")
    if largest >= LARGEST:
        raise ContenderError(
            f"it returned infinity, or a number above 1e100 (with n={n})"
        )
