"""Draws cells as lines, in Prettier's layout."""

from collections.abc import Sequence
from itertools import chain, repeat, zip_longest
from typing import NamedTuple

from marktidy.document.limits import check_table_area, check_table_size
from marktidy.settings import TableSettings
from marktidy.tables.rows import split_at_pipes
from marktidy.tables.table import Table
from marktidy.tables.width import text_widths

_MIN_WIDTH = 3
_DELIMITER_LINE = 1
_DELIMITER_ENDS = {"": "--", "left": ":-", "center": "::", "right": "-:"}


class Widths(NamedTuple):
    """By column: the width of its cell on each line of the table, and its own."""

    cells: list[list[int]]
    columns: list[int]


def draw_table(
    rows: Sequence[Sequence[str]],
    alignments: Sequence[str],
    settings: TableSettings,
    widths: Widths | None = None,
) -> list[str]:
    """The header, the delimiter row and the body. Short rows get empty cells."""
    alignments = [*alignments, *repeat("", max(map(len, rows), default=0) - len(alignments))]
    check_table_area(len(rows), len(alignments))
    if settings.style == "compact":
        return _draw_compact(rows, alignments)
    columns = _columns(rows, len(alignments))
    widths = widths or _widths(columns, settings)
    padded = []
    for cells, own, width, alignment in zip(columns, *widths, alignments, strict=True):
        column = _pad(cells, own, width, alignment)
        column[bool(rows)] = _delimiter(alignment, width)
        padded.append(column)
    return [f"| {row} |" for row in map(" | ".join, zip(*padded, strict=True))]


def draw_in_place(table: Table, settings: TableSettings, widths: Widths | None = None) -> list[str]:
    """The table's lines with their prefixes. Rows that must stay as they are take no part."""
    lines = draw_table(_cells(table), table.alignments, settings, widths)
    header = table.header_prefix + lines[0]
    if table.prefix:
        lines = [table.prefix + line for line in lines]
    lines[0] = header
    for number, row in enumerate(table.rows):
        if isinstance(row, str):
            lines[number + (number > 0)] = row
    return lines


def measure(table: Table, settings: TableSettings) -> Widths:
    """What `draw_in_place` would measure, for a caller that keeps it."""
    if settings.style == "compact":
        return Widths([], [])
    return _widths(_columns(_cells(table), len(table.alignments)), settings)


def column_widths(cell_widths: list[list[int]], settings: TableSettings) -> list[int]:
    """Each column is as wide as its widest cell that does not overflow."""
    widths, limit = [], settings.max_column_width
    for cells in cell_widths:
        width = max(cells)
        if width > limit:
            width = max(own for own in cells if own <= limit)
        widths.append(max(width, _MIN_WIDTH))
    if widths:
        check_table_size(sum(widths) * (len(cell_widths[0]) - 1))
    return widths


def pipes_line_up(
    table: Table, lines: list[str], drawn: list[str], settings: TableSettings
) -> bool:
    """Whether the table's own `lines` already look aligned, though not as they would be `drawn`."""
    expected = None
    # A row that was just typed in is the likeliest to be out of line, so it comes first.
    changed = (number for number, line in enumerate(lines) if line != drawn[number])
    for number in chain([_DELIMITER_LINE], changed, range(len(lines))):
        if number != _DELIMITER_LINE and isinstance(table.rows[max(number - 1, 0)], str):
            continue
        line = lines[number]
        if number == 0:
            # List markers and the byte order mark are no part of the look.
            line = table.prefix + line.removeprefix(table.header_prefix)
        if "\t" in line.removeprefix(table.prefix):
            return False
        widths = text_widths(split_at_pipes(line)[:-1], settings.ambiguous_width)
        if expected is not None and widths != expected:
            return False
        expected = widths
    return True


def _cells(table: Table) -> list[list[str]]:
    return [[] if isinstance(row, str) else row for row in table.rows]


def _columns(rows: Sequence[Sequence[str]], count: int) -> list[tuple[str, ...]]:
    # The delimiter row takes part with empty cells, and makes sure that every column is there.
    return list(zip_longest(*rows[:1], [""] * count, *rows[1:], fillvalue=""))


def _widths(columns: list[tuple[str, ...]], settings: TableSettings) -> Widths:
    cells = [text_widths(column, settings.ambiguous_width) for column in columns]
    return Widths(cells, column_widths(cells, settings))


def _pad(cells: Sequence[str], widths: list[int], width: int, alignment: str) -> list[str]:
    pairs = zip(cells, widths, strict=True)
    if alignment == "right":
        return [" " * (width - own) + cell for cell, own in pairs]
    if alignment == "center":
        return [
            " " * ((width - own) // 2) + cell + " " * ((width - own + 1) // 2)
            for cell, own in pairs
        ]
    return [cell + " " * (width - own) for cell, own in pairs]


def _draw_compact(rows: Sequence[Sequence[str]], alignments: list[str]) -> list[str]:
    delimiters = [_delimiter(alignment, _MIN_WIDTH) for alignment in alignments]
    return [
        "|"
        + "".join([f" {cell} |" if cell else " |" for cell in row])
        + " |" * (len(alignments) - len(row))
        for row in (*rows[:1], delimiters, *rows[1:])
    ]


def _delimiter(alignment: str, width: int) -> str:
    ends = _DELIMITER_ENDS[alignment]
    return ends[0] + "-" * (width - 2) + ends[1]
