"""Draws cells as lines, in Prettier's layout."""

from collections.abc import Sequence
from itertools import chain, islice, repeat, zip_longest
from typing import NamedTuple

from marktidy.document.limits import check_table_area, check_table_size
from marktidy.settings import TableSettings
from marktidy.tables.rows import split_at_pipes
from marktidy.tables.table import Table
from marktidy.tables.width import text_widths

_MIN_WIDTH = 3
_DELIMITER_LINE = 1
_DELIMITER_ENDS = {"": "--", "left": ":-", "center": "::", "right": "-:"}


class Column(NamedTuple):
    """A cell for each line of the table, with an empty one for the delimiter row."""

    cells: tuple[str, ...]
    cell_widths: list[int]
    alignment: str
    width: int
    drawn: list[str]


def draw_table(
    rows: Sequence[Sequence[str]], alignments: Sequence[str], settings: TableSettings
) -> list[str]:
    """The header, the delimiter row and the body. Short rows get empty cells."""
    return _draw(rows, alignments, settings, indent=0)


def draw_in_place(
    table: Table, settings: TableSettings, columns: list[Column] | None = None
) -> list[str]:
    """The table's lines with their prefixes. Rows that must stay as they are take no part."""
    indent = len(table.prefix.expandtabs(4))
    if columns:
        lines = _lines_of(columns, settings, indent)
    else:
        lines = _draw(_cells(table), table.alignments, settings, indent)
    header = table.header_prefix + lines[0]
    if table.prefix:
        lines = [table.prefix + line for line in lines]
    lines[0] = header
    for number, row in enumerate(table.rows):
        if isinstance(row, str):
            lines[number + (number > 0)] = row
    return lines


def columns_of(table: Table, settings: TableSettings) -> list[Column]:
    """The table's drawn columns, to keep and give to `draw_in_place`. Compact tables have none."""
    is_compact = settings.style == "compact"
    return [] if is_compact else _columns(_cells(table), table.alignments, settings)


def spliced(old: Column, lines: slice, new: Column, settings: TableSettings) -> Column:
    """The old column with the body of the new one in place of its `lines`."""
    body, start, end = slice(_DELIMITER_LINE + 1, None), lines.start, lines.stop
    if old.cells[lines] == new.cells[body]:
        return old
    cells = old.cells[:start] + new.cells[body] + old.cells[end:]
    widths = old.cell_widths[:start] + new.cell_widths[body] + old.cell_widths[end:]
    width = _width_of(widths, settings)
    if width != old.width:
        check_table_size(width * len(cells))
        return _column(cells, widths, old.alignment, width)
    drawn = _pad(new.cells[body], new.cell_widths[body], width, old.alignment)
    return Column(cells, widths, old.alignment, width, old.drawn[:start] + drawn + old.drawn[end:])


def pipes_line_up(table: Table, lines: list[str], likeliest: int, settings: TableSettings) -> bool:
    """Whether the pipes of the table's `lines` are in line. Line `likeliest` is tried first."""
    expected = None
    for number in chain([_DELIMITER_LINE, likeliest], range(len(lines))):
        if number != _DELIMITER_LINE and isinstance(table.rows[max(number - 1, 0)], str):
            continue
        line = lines[number]
        if number == 0:
            # List markers and the byte order mark do not count as misalignment.
            line = table.prefix + line.removeprefix(table.header_prefix)
        if "\t" in line.removeprefix(table.prefix):
            return False
        widths = text_widths(split_at_pipes(line)[:-1], settings.ambiguous_width)
        if expected is not None and widths != expected:
            return False
        expected = widths
    return True


def _draw(
    rows: Sequence[Sequence[str]], alignments: Sequence[str], settings: TableSettings, indent: int
) -> list[str]:
    alignments = [*alignments, *repeat("", max(map(len, rows), default=0) - len(alignments))]
    check_table_area(len(rows), len(alignments))
    if settings.style == "compact":
        return _draw_compact(rows, alignments)
    return _lines_of(_columns(rows, alignments, settings), settings, indent)


def _cells(table: Table) -> list[list[str]]:
    return [[] if isinstance(row, str) else row for row in table.rows]


def _columns(
    rows: Sequence[Sequence[str]], alignments: list[str], settings: TableSettings
) -> list[Column]:
    # The delimiter row's cells make sure that every column is there.
    by_column = list(zip_longest(*rows[:1], [""] * len(alignments), *rows[1:], fillvalue=""))
    all_widths = iter(text_widths([*chain.from_iterable(by_column)], settings.ambiguous_width))
    columns, size = [], 0
    for cells, alignment in zip(by_column, alignments, strict=True):
        widths = list(islice(all_widths, len(cells)))
        width = _width_of(widths, settings)
        size += width * len(rows)
        check_table_size(size)
        columns.append(_column(cells, widths, alignment, width))
    return columns


def _width_of(cell_widths: list[int], settings: TableSettings) -> int:
    """The width of a column: that of its widest cell within `max-column-width`."""
    width = max(cell_widths)
    if settings.style == "prettier":
        # With a column that fills the line, no cell is padded.
        width = min(width, settings.print_width)
    elif width > settings.max_column_width:
        width = max(own for own in cell_widths if own <= settings.max_column_width)
    return max(width, _MIN_WIDTH)


def _column(cells: tuple[str, ...], widths: list[int], alignment: str, width: int) -> Column:
    drawn = _pad(cells, widths, width, alignment)
    # Without a header, the delimiter row is the only line.
    drawn[min(_DELIMITER_LINE, len(drawn) - 1)] = _delimiter(alignment, width)
    return Column(cells, widths, alignment, width, drawn)


def _lines_of(columns: list[Column], settings: TableSettings, indent: int) -> list[str]:
    drawn: list[Sequence[str]] = [column.drawn for column in columns]
    width = indent + len("|") + sum(column.width + len(" | ") for column in columns)
    if settings.style == "prettier" and width > settings.print_width:
        # Unlike the compact style, this keeps both spaces of an empty cell.
        drawn = [
            (cells[0], _delimiter(alignment, _MIN_WIDTH), *cells[_DELIMITER_LINE + 1 :])
            for cells, _, alignment, *_ in columns
        ]
    return [f"| {row} |" for row in map(" | ".join, zip(*drawn, strict=True))]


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
