"""What is to be said, as text, tables and charts, apart from how it is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

NOTHING = "-"  # a cell with no figure


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these align left, and the rest right

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[str]], text_columns: int = 1) -> "Table":
        """From columns by their headings, leaving out any with nothing in it."""
        kept = {}
        for heading, cells in columns.items():
            if any(cells):
                kept[heading] = cells
        rows = []
        for cells in zip(*kept.values(), strict=True):
            rows.append([cell or NOTHING for cell in cells])
        return cls(list(kept), rows, text_columns)

    @classmethod
    def of_rows(
        cls,
        rows: Sequence[Mapping[str, str]],
        text_columns: int = 1,
    ) -> "Table":
        """The same, from rows that each have their cells by heading."""
        headings = dict.fromkeys(heading for row in rows for heading in row)
        columns = {}
        for heading in headings:
            columns[heading] = [row.get(heading, "") for row in rows]
        return cls.of(columns, text_columns)


@dataclass(frozen=True)
class Bar:
    seconds: float
    interval: tuple[float, float]
    text: str
    colour: int
    opacity: float = 1.0


@dataclass(frozen=True)
class BarChart:
    """Times on a log scale, as bars beside each name."""

    title: str
    description: str  # for those who cannot see it
    x_label: str
    bars: dict[str, list[Bar]]
    legend: list[str]  # what each colour stands for


class Quantity(Enum):
    """What an axis measures, and so how its ticks are written."""

    COUNT = auto()
    SECONDS = auto()
    NUMBER = auto()


@dataclass(frozen=True)
class Axis:
    label: str
    quantity: Quantity
    ceiling: float | None = None
    categories: Sequence[str] = ()  # for values that a log scale cannot show: 0, 1, ...


@dataclass(frozen=True)
class Curve:
    colour: int
    dashed: bool = False
    x: list[float] = field(default_factory=list)
    y: list[float] = field(default_factory=list)
    intervals: list[tuple[float, float]] = field(default_factory=list)  # of y, if any


@dataclass(frozen=True)
class LineChart:
    """A curve for each name, on log scales."""

    title: str
    description: str
    x_axis: Axis
    y_axis: Axis
    curves: dict[str, Curve]
    marks: dict[str, float] = field(default_factory=dict)  # places on the x axis


@dataclass(frozen=True)
class Histogram:
    """Each name's distribution, drawn over the first one's."""

    title: str
    description: str
    x_label: str
    bin_edges: list[float]
    shares: dict[str, list[float]]


Chart = BarChart | LineChart | Histogram
Block = str | Table


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    chart: Chart | None = None  # only a page shows it
