"""Typed access to a JSON document that anyone may have written. Errors say where and what."""

import math
from dataclasses import dataclass
from typing import Any, TypeVar

from monte.arguments import shown

Kind = TypeVar("Kind")

LARGEST = 1e30  # with SMALLEST, keeps every ratio of two numbers finite
SMALLEST = 1e-30
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "a boolean"}


@dataclass(frozen=True)
class Fields:
    values: dict[str, Any]
    where: str = ""

    def get(self, key: str, kind: type[Kind], default: Kind | None = None) -> Kind:
        """A field of this type. With a default, it may be absent or null."""
        value = self.values.get(key)
        if value is None and default is not None:
            return default
        if kind is int and type(value) is float and value.is_integer():
            value = int(value)  # some tools write every number with a point
        if type(value) is not kind:
            raise self.wrong(key, value, _KINDS[kind])
        return value

    def part(self, key: str) -> "Fields":
        return Fields(self.get(key, dict, {}), f"{self.where}{key}.")

    def parts(self, key: str) -> list["Fields"]:
        items = Fields(
            {f"{key}[{i}]": x for i, x in enumerate(self.get(key, list, []))}, self.where
        )
        return [Fields(items.get(name, dict), f"{self.where}{name}.") for name in items.values]

    def count(self, key: str, default: int | None = None, least: int = 1) -> int:
        value = self.get(key, int, default)
        if not least <= value <= LARGEST:
            raise self.wrong(key, value, f"a count of {least} or more")
        return value

    def number(self, key: str) -> float | None:
        value = self.values.get(key)
        return None if value is None else self._number(key, value)

    def numbers(self, key: str) -> list[float]:
        values = self.get(key, list, [])
        if not values or (
            set(map(type, values)) == {float}
            and SMALLEST <= min(values) <= max(values) <= LARGEST
            and math.isfinite(sum(values))
        ):
            return values
        return [self._number(key, value) for value in values]

    def shown(self, *keys: str) -> str:
        """The first of these fields that says something, for display only."""
        found = (self.values.get(key) for key in keys)
        return next((str(value).strip() for value in found if value not in (None, "")), "")

    def wrong(self, key: str, value: object, wanted: str) -> ValueError:
        found = "missing" if value is None else f"{shown(value)}, not {wanted}"
        return ValueError(f"{self.where}{key} is {found}")

    def _number(self, key: str, value: Any) -> float:
        if type(value) not in (int, float) or value != value:
            raise self.wrong(key, value, "a number")
        if value < 0:
            raise ValueError(f"{self.where}{key} is negative ({shown(value)})")
        if value and not SMALLEST <= value <= LARGEST:
            raise self.wrong(key, value, "a believable number")
        return float(value)
