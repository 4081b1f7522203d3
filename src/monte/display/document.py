"""What is to be said, as plain text, tables and charts, apart from how it is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rich.cells import cell_len

from monte.display.text import printable

NOTHING = "-"  # a cell with no figure
GAP = 2  # characters between columns
NARROWEST, WIDEST_NAME = 24, 40  # for a column of text


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these align left, and the rest right

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[str | None]], text_columns: int = 1) -> "Table":
        """By heading, leaving out any column with nothing in it."""
        kept = {heading: cells for heading, cells in columns.items() if any(cells)}
        rows = [[cell or NOTHING for cell in row] for row in zip(*kept.values(), strict=True)]
        return cls([*kept], rows, text_columns)

    def laid_out(self, room: int) -> list[tuple["Table", list[int]]]:
        """As many tables as it takes to fit, each led by the first column, with their widths."""
        lines = [list(map(printable, line)) for line in (self.headers, *self.rows)]
        widths = self._narrowed([max(map(cell_len, x)) for x in zip(*lines, strict=True)], room)
        parts: list[list[int]] = [[0]]
        for column in range(1, len(widths)):
            if parts[-1][1:] and sum(widths[i] + GAP for i in parts[-1]) + widths[column] > room:
                parts.append([0])
            parts[-1].append(column)
        found = []
        for part in parts:
            headers, *rows = ([line[i] for i in part] for line in lines)
            rows = [row for row in rows if len(parts) == 1 or set(row[1:]) - {NOTHING, ""}]
            table = Table(headers, rows, sum(i < self.text_columns for i in part))
            found += [(table, [widths[i] for i in part])] if rows else []
        return found

    def _narrowed(self, widths: list[int], room: int) -> list[int]:
        """Where it is too wide, long names get less than they need, and text wraps."""
        first, *others = widths
        spare, headings = room - sum(x + GAP for x in others), [*map(cell_len, self.headers)]
        if first > spare and (spare >= NARROWEST or first > WIDEST_NAME):
            first = min(WIDEST_NAME, max(spare, headings[0]))
        if first > spare and self.text_columns == len(widths) > 1:
            share = max(NARROWEST, (room - first) // len(others) - GAP)
            others = [min(x, max(share, y)) for x, y in zip(others, headings[1:], strict=True)]
        return [first, *(min(x, room - first - GAP) for x in others)]


class Bar(NamedTuple):
    value: float
    interval: tuple[float, float]
    text: str
    colour: int
    strength: float = 1.0


class Curve(NamedTuple):
    across: list[float]
    up: list[float]
    colour: int
    dashed: bool


@dataclass(frozen=True)
class Chart:
    """Times on a log scale: as bars beside each name, or as a curve for each name."""

    title: str
    description: str  # for those who cannot see it
    across: str
    up: str = ""
    bars: dict[str, list[Bar]] = field(default_factory=dict)
    legend: list[str] = field(default_factory=list)  # what each colour of bar stands for
    curves: dict[str, Curve] = field(default_factory=dict)
    ceiling: float | None = None


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[str | Table]
    chart: Chart | None = None  # only a page shows it
