"""Typed access to JSON that anyone may have written. Errors say where and what."""

from dataclasses import dataclass
from typing import TypeVar

import msgspec

from monte.schema import Document
from monte.system.arguments import quoted
from monte.system.errors import UsageError

Record = TypeVar("Record")

# Seconds. Within these, every ratio of two times is finite.
SHORTEST = 1e-30
LONGEST = 1e30


@dataclass(frozen=True)
class Fields:
    """A JSON object and its place in the document, for errors to name.

    Only `time`, `times` and `record` raise for a bad value. The rest give an empty one.
    """

    values: Document
    where: str = ""

    def part(self, key: str) -> "Fields":
        value = self.values.get(key)
        inner = value if isinstance(value, dict) else {}
        return Fields(inner, f"{self.where}{key}.")

    def text(self, *keys: str) -> str:
        """The first of these fields that is not blank, as text for display only."""
        for key in keys:
            value = self.values.get(key)
            if isinstance(value, float) and value.is_integer():
                value = int(value)  # so 4.0 does not differ from 4
            is_plain = isinstance(value, str | int | float)
            if is_plain and str(value).strip():
                return str(value).strip()
        return ""

    def time(self, key: str) -> float:
        return checked_time(self.values.get(key), self.where + key)

    def times(self, key: str) -> list[float]:
        values = self.values.get(key) or []
        if not isinstance(values, list):
            raise UsageError(f"{self.where}{key} is {quoted(values)}, not a list")
        return [checked_time(value, self.where + key) for value in values]

    def record(self, kind: type[Record]) -> Record:
        """The object as one of the record classes in schema.py."""
        try:
            return msgspec.convert(self.values, kind, strict=False)
        except msgspec.ValidationError as error:
            raise UsageError(f"{self.where.rstrip('.')} is damaged: {error}") from None


def checked_time(value: object, where: str) -> float:
    """The value as seconds, or else a UsageError. A coarse timer's zero is allowed."""
    if value is None:
        raise UsageError(f"{where} is missing")
    if isinstance(value, int | float) and not isinstance(value, bool):
        if SHORTEST <= value <= LONGEST or value == 0:
            return float(value)
        if value < 0:
            raise UsageError(
                f"{where} is negative: {quoted(value)}, not a believable time"
            )
    raise UsageError(f"{where} is {quoted(value)}, not a believable time")
