"""Draws cells as lines, in Prettier's layout."""

from collections.abc import Sequence
from itertools import chain, compress, count, repeat, zip_longest
from operator import ne

from marktidy.document.limits import check_table_area, check_table_size
from marktidy.settings import TableSettings
from marktidy.tables.rows import split_at_pipes
from marktidy.tables.table import Table
from marktidy.tables.width import text_widths

_MIN_WIDTH = 3
_DELIMITER_ENDS = {"": "--", "left": ":-", "center": "::", "right": "-:"}


def draw_table(
    rows: Sequence[Sequence[str]], alignments: Sequence[str], settings: TableSettings
) -> list[str]:
    """The header, the delimiter row and the body. Short rows get empty cells."""
    alignments = [*alignments, *repeat("", max(map(len, rows), default=0) - len(alignments))]
    check_table_area(len(rows), len(alignments))
    if settings.style == "compact":
        return _draw_compact(rows, alignments)

    # The delimiter row takes part with empty cells, and makes sure that every column is there.
    columns = zip_longest(*rows[:1], [""] * len(alignments), *rows[1:], fillvalue="")
    padded, size, limit = [], 0, settings.max_column_width
    for cells, alignment in zip(columns, alignments, strict=True):
        widths = text_widths(cells, settings.ambiguous_width)
        width = max(widths)
        if width > limit:
            width = max(own for own in widths if own <= limit)
        width = max(width, _MIN_WIDTH)
        size += width * len(rows)
        check_table_size(size)
        column = _pad(cells, widths, width, alignment)
        column[bool(rows)] = _delimiter(alignment, width)
        padded.append(column)
    return [f"| {row} |" for row in map(" | ".join, zip(*padded, strict=True))]


def draw_in_place(table: Table, settings: TableSettings) -> list[str]:
    """The table's lines with their prefixes. Rows that must stay as they are take no part."""
    rows = table.rows
    cells = [row for row in rows[1:] if not isinstance(row, str)]
    lines = draw_table(
        [[] if isinstance(rows[0], str) else rows[0], *cells], table.alignments, settings
    )
    header = rows[0] if isinstance(rows[0], str) else table.header_prefix + lines[0]
    if table.prefix:
        lines = [table.prefix + line for line in lines]
    lines[0] = header
    if len(cells) + 1 < len(rows):
        drawn = iter(lines[2:])
        lines[2:] = [row if isinstance(row, str) else next(drawn) for row in rows[1:]]
    return lines


def pipes_line_up(
    table: Table, lines: list[str], drawn: list[str], settings: TableSettings
) -> bool:
    """Whether the table's own `lines` already look aligned, though not as they would be `drawn`."""
    expected = None
    # The lines that differ are the likeliest to be out of line.
    for number in chain([1], compress(count(), map(ne, lines, drawn)), range(len(lines))):
        if number != 1 and isinstance(table.rows[max(number - 1, 0)], str):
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
