"""Typed access to a JSON document that anyone may have written. Errors say where and what."""

import contextlib
import math
from collections.abc import Collection
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, cast, get_args, get_origin, get_type_hints

from monte.arguments import quoted

Record = TypeVar("Record")

LARGEST = 1e30  # with SMALLEST, keeps every ratio of two times finite
SMALLEST = 1e-30
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "a boolean"}
_hints = cache(get_type_hints)


@dataclass(frozen=True)
class Fields:
    """Only `time`, `times` and the vital fields of a `record` ever refuse a document."""

    values: dict[str, Any]
    where: str = ""

    def part(self, key: str) -> "Fields":
        value = self.values.get(key)
        return Fields(value if isinstance(value, dict) else {}, f"{self.where}{key}.")

    def text(self, *keys: str) -> str:
        """The first of these fields that says something, for display only."""
        found = (self.values.get(key) for key in keys)
        said = (str(x).strip() for x in found if isinstance(x, str | int | float))
        return next(filter(None, said), "")

    def time(self, key: str) -> float:
        return _time(self.values.get(key), self.where + key)

    def times(self, key: str) -> list[float]:
        return _times(self.values.get(key) or [], self.where + key)

    def record(self, kind: type[Record], vital: Collection[str] = ()) -> Record:
        """One of schema.py's records. A damaged field that is not vital takes its default."""
        return cast(Record, _typed(kind, self.values, self.where.removesuffix("."), vital))


def _typed(kind: Any, value: Any, where: str, vital: Collection[str]) -> Any:
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return _typed(inner[0], value, where, vital)
    if origin is Literal:
        if value not in inner:
            raise _wrong(where, value, f"one of {inner}")
        return value
    if kind is float:
        if type(value) not in (int, float) or not abs(value) < 1e300:
            raise _wrong(where, value, "a number")
        return float(value)
    if kind == list[float]:
        return _times(value, where)
    if kind is int and type(value) is float and value.is_integer():
        value = int(value)  # some tools write every number with a point
    shape: Any = dict if is_dataclass(kind) else origin or kind
    if type(value) is not shape or (kind is int and not 0 <= value <= LARGEST):
        raise _wrong(where, value, _KINDS[shape])
    if origin is list:
        return [_typed(inner[0], x, f"{where}[{i}]", vital) for i, x in enumerate(value)]
    if origin is dict:
        return {key: _typed(inner[1], x, f"{where}.{key}", vital) for key, x in value.items()}
    return _record(kind, value, where, vital) if is_dataclass(kind) else value


def _record(kind: Any, values: dict[str, Any], where: str, vital: Collection[str]) -> Any:
    found = {}
    for each in fields(kind):
        name, required = each.name, each.default is each.default_factory is MISSING
        if values.get(name) is not None or required:
            with contextlib.suppress(*(() if required or name in vital else (ValueError,))):
                found[name] = _typed(_hints(kind)[name], values.get(name), f"{where}.{name}", vital)
    try:
        return kind(**found)
    except ValueError as error:
        raise ValueError(f"{where}.{error}") from None


def _times(values: Any, where: str) -> list[float]:
    if type(values) is not list:
        raise _wrong(where, values, "a list")
    if (
        set(map(type, values)) == {float}
        and SMALLEST <= min(values) <= max(values) <= LARGEST
        and math.isfinite(sum(values))
    ):
        return values
    return [_time(value, where) for value in values]


def _time(value: Any, where: str) -> float:
    if type(value) not in (int, float) or value != value:
        raise _wrong(where, value, "a number")
    if value < 0:
        raise ValueError(f"{where} is negative ({quoted(value)})")
    if value and not SMALLEST <= value <= LARGEST:
        raise _wrong(where, value, "a believable number")
    return float(value)


def _wrong(where: str, value: object, wanted: str) -> ValueError:
    return ValueError(
        f"{where} is " + ("missing" if value is None else f"{quoted(value)}, not {wanted}")
    )
