"""Fitting a table into so many characters across."""

from dataclasses import dataclass

from rich.cells import cell_len

from monte.display.document import NOTHING, Table
from monte.display.text import printable

GAP = 2  # characters between columns
NARROWEST_TEXT = 24
WIDEST_NAME = 40


@dataclass(frozen=True)
class FittedTable:
    table: Table
    widths: list[int]


def fit(table: Table, room: int) -> list[FittedTable]:
    """As many tables as it takes, each of which starts with the first column."""
    table = _made_printable(table)
    widths = _column_widths(table, room)
    parts = _split_columns(widths, room)
    fitted = []
    for columns in parts:
        rows = [_picked(row, columns) for row in table.rows]
        if len(parts) > 1:
            rows = [row for row in rows if _has_a_figure(row)]
        if rows:
            text_columns = [column for column in columns if column < table.text_columns]
            headers = _picked(table.headers, columns)
            part = Table(headers, rows, len(text_columns))
            own_widths = [widths[column] for column in columns]
            fitted.append(FittedTable(part, own_widths))
    return fitted


def _made_printable(table: Table) -> Table:
    headers = [printable(header) for header in table.headers]
    rows = [list(map(printable, row)) for row in table.rows]
    return Table(headers, rows, table.text_columns)


def _picked(cells: list[str], columns: list[int]) -> list[str]:
    return [cells[column] for column in columns]


def _has_a_figure(row: list[str]) -> bool:
    figures = row[1:]
    return any(cell not in (NOTHING, "") for cell in figures)


def _column_widths(table: Table, room: int) -> list[int]:
    """Where it is too wide, long names get less than they need, and text wraps."""
    columns = zip(table.headers, *table.rows, strict=True)
    first, *others = (max(map(cell_len, column)) for column in columns)
    first_heading, *other_headings = map(cell_len, table.headers)

    spare = room - sum(width + GAP for width in others)
    if first > spare and (spare >= NARROWEST_TEXT or first > WIDEST_NAME):
        first = min(WIDEST_NAME, max(spare, first_heading))

    all_text = table.text_columns == len(table.headers)
    if first > spare and others and all_text:
        even_share = (room - first) // len(others)
        share = max(NARROWEST_TEXT, even_share - GAP)
        limits = [max(share, heading) for heading in other_headings]
        others = [min(pair) for pair in zip(others, limits, strict=True)]

    widest = room - first - GAP
    return [first] + [min(width, widest) for width in others]


def _split_columns(widths: list[int], room: int) -> list[list[int]]:
    parts = [[0]]
    for column in range(1, len(widths)):
        part = parts[-1]
        used = sum(widths[taken] + GAP for taken in part)
        is_full = used + widths[column] > room
        if is_full and len(part) > 1:
            parts.append([0])
        parts[-1].append(column)
    return parts
