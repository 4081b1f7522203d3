"""Typed access to a JSON document that anyone may have written. Errors say where and what."""

from collections.abc import Collection
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import msgspec

from monte.system.arguments import quoted

SMALLEST, LARGEST = 1e-30, 1e30  # keep every ratio of two times finite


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
        return checked_time(self.values.get(key), self.where + key)

    def times(self, key: str) -> list[float]:
        if type(values := self.values.get(key) or []) is not list:
            raise ValueError(f"{self.where}{key} is {quoted(values)}, not a list")
        return [checked_time(value, self.where + key) for value in values]

    def record(self, kind: Any, vital: Collection[str] = ()) -> Any:
        """One of schema.py's records. A damaged field that is not vital takes its default."""
        found = {}
        for each in (each for each in fields(kind) if self.values.get(each.name) is not None):
            try:
                found[each.name] = msgspec.convert(self.values[each.name], each.type, strict=False)
            except msgspec.ValidationError as error:
                if each.name in vital:
                    raise ValueError(f"{self.where}{each.name} is damaged: {error}") from None
                if is_dataclass(each.type):
                    found[each.name] = self.part(each.name).record(each.type)
        return kind(**found)


def checked_time(value: Any, where: str) -> float:
    if type(value) in (int, float) and (SMALLEST <= value <= LARGEST or value == 0):
        return float(value)
    negative = "negative: " * (type(value) in (int, float) and value < 0)
    found = "missing" if value is None else f"{negative}{quoted(value)}, not a believable time"
    raise ValueError(f"{where} is {found}")
