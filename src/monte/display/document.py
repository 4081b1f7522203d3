"""What is to be said, as plain text and tables, apart from how it is drawn."""

from collections.abc import Callable
from dataclasses import dataclass

NOTHING = "-"  # a cell with no figure


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these align left, and the rest right

    def split(self, widths: list[int], room: int) -> list[tuple[list[int], "Table"]]:
        """As many tables as it takes to fit, each led by the first column, with its columns."""
        parts: list[list[int]] = [[0]]
        for column in range(1, len(widths)):
            if len(parts[-1]) > 1 and sum(widths[i] for i in [*parts[-1], column]) > room:
                parts.append([0])
            parts[-1].append(column)
        return [(part, self._columns(part) if len(parts) > 1 else self) for part in parts]

    def _columns(self, kept: list[int]) -> "Table":
        rows = [[row[i] for i in kept] for row in self.rows]
        return Table(
            [self.headers[i] for i in kept],
            [row for row in rows if set(row[1:]) - {NOTHING, ""}],
            sum(i < self.text_columns for i in kept),
        )


@dataclass(frozen=True)
class Chart:
    description: str  # for those who cannot see it
    draw: Callable[[str, bool], bytes]  # given the kind of file, and whether it is for a slide


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[str | Table]
    chart: Chart | None = None  # only a page shows it
