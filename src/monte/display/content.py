"""What is to be said, as text, tables and charts, apart from how it is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import Generic, NamedTuple, TypeVar

NOTHING = "-"  # a cell with no figure

Item = TypeVar("Item")


class Tone(StrEnum):
    """The colour of a verdict, a cell or a dot. Words always say the same."""

    GOOD = auto()
    BAD = auto()
    UNSURE = auto()
    PLAIN = auto()


@dataclass(frozen=True)
class Marked:
    text: str
    tone: Tone

    def __str__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return bool(self.text)


Cell = str | Marked


def tone_of(cell: Cell) -> Tone:
    return cell.tone if isinstance(cell, Marked) else Tone.PLAIN


class Excerpt(NamedTuple, Generic[Item]):
    """A sorted list, parted into what is always shown and what may be left out."""

    head: Sequence[Item]
    middle: Sequence[Item]
    tail: Sequence[Item]


def excerpt(items: Sequence[Item], most: int, both_ends: bool) -> Excerpt[Item]:
    if len(items) <= most + 1:  # the note of what is left out takes a line too
        return Excerpt(items, [], [])
    in_tail = most // 3 if both_ends else 0
    head_ends = most - in_tail
    tail_begins = len(items) - in_tail
    return Excerpt(items[:head_ends], items[head_ends:tail_begins], items[tail_begins:])


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: Sequence[Sequence[Cell]]
    text_columns: int = 1  # these align left, and the rest right
    both_ends_matter: bool = False  # and not only its first rows

    @classmethod
    def of_rows(
        cls,
        rows: Sequence[Mapping[str, Cell]],
        text_columns: int = 1,
        both_ends_matter: bool = False,
    ) -> "Table":
        """From rows that have their cells by heading. An empty column is left out."""
        every_heading = dict.fromkeys(heading for row in rows for heading in row)
        headings = [
            heading
            for heading in every_heading
            if any(row.get(heading) for row in rows)
        ]
        cells = [[row.get(heading) or NOTHING for heading in headings] for row in rows]
        return cls(headings, cells, text_columns, both_ends_matter)

    def __bool__(self) -> bool:
        return bool(self.rows)

    def shortened(self, most_rows: int) -> "Table":
        head, middle, tail = excerpt(self.rows, most_rows, self.both_ends_matter)
        if not middle:
            return self
        gap = [f"... {len(middle):,} more"] + [""] * (len(self.headers) - 1)
        return replace(self, rows=[*head, gap, *tail])


class Quantity(Enum):
    """What an axis measures, and so how its ticks are written."""

    COUNT = auto()
    SECONDS = auto()
    NUMBER = auto()
    CHANGE = auto()  # a ratio of times, written in percent
    FACTOR = auto()  # a ratio of times, written as 2x on either side of 1


@dataclass(frozen=True)
class Axis:
    label: str
    quantity: Quantity
    ceiling: float | None = None
    categories: Sequence[str] = ()  # for values that a log scale cannot show: 0, 1, ...


@dataclass(frozen=True)
class Dot:
    name: str
    value: float
    interval: tuple[float, float] | None
    text: str  # the value and its interval, in figures
    remark: str = ""
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True)
class DotChart:
    """A row for each name, with a dot and its interval on a log scale."""

    title: str
    caption: str  # how to read it
    quantity: Quantity
    dots: list[Dot]
    limit: float | None = None
    both_ends_matter: bool = False
    minor_dots: Sequence[Dot] = ()  # a page folds these away, and a slide has none

    @property
    def description(self) -> str:
        figures = "; ".join(f"{dot.name}, {dot.text}" for dot in self.dots)
        return f"Dot chart. {self.title}: {figures}."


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


Chart = DotChart | LineChart | Histogram
Block = str | Table


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    chart: Chart | None = None  # only a page shows it

    def __bool__(self) -> bool:
        return any(self.blocks) or self.chart is not None

    def shortened(self, most_rows: int) -> "Section":
        blocks = [
            block.shortened(most_rows) if isinstance(block, Table) else block
            for block in self.blocks
        ]
        return replace(self, blocks=blocks)


@dataclass(frozen=True, kw_only=True)
class Answer:
    """All that a command has to say, for a terminal, a page and Markdown alike."""

    title: str
    tone: Tone
    sentences: list[str]  # the first is the verdict
    byline: str = ""  # under a page's verdict: what was timed, where and when
    warnings: list[str]
    brief: list[Section]  # what a terminal shows by default, in place of the next two
    lead: list[Section]  # what a page opens with
    parts: Mapping[str, list[Section]]  # the rest, by title; a page folds these away
    key: str = ""  # how to read the brackets
    fits_a_screen: bool = True  # or else the brief's tables are never shortened
    least_rows: int = 0  # of each table in the brief, which stay even if it overflows
    verdict_first: bool = False  # in a terminal; a log is read from its top

    @property
    def sections(self) -> list[Section]:
        return self.lead + [each for part in self.parts.values() for each in part]

    @property
    def chart(self) -> Chart | None:
        return next((section.chart for section in self.lead if section.chart), None)
