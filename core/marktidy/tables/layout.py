"""Draws cells as lines, in Prettier's layout."""

from collections.abc import Sequence
from itertools import zip_longest

from marktidy.document.limits import check_table_area, check_table_size
from marktidy.settings import TableSettings
from marktidy.tables.rows import split_at_pipes
from marktidy.tables.table import Table
from marktidy.tables.width import text_widths

_MIN_WIDTH = 3
_DELIMITER_LINE = 1
_DELIMITER_ENDS = {"": "--", "left": ":-", "center": "::", "right": "-:"}


def draw_table(
    rows: Sequence[Sequence[str]],
    alignments: Sequence[str],
    settings: TableSettings,
    indent: int = 0,
) -> list[str]:
    """The header, the delimiter row and the body. Short rows get empty cells.

    `indent` is the width of what will stand before each line.
    """
    alignments = [*alignments, *[""] * (max(map(len, rows), default=0) - len(alignments))]
    check_table_area(len(rows), len(alignments))
    if settings.style == "compact":
        return _draw_compact(rows, alignments)
    # The alignments make sure that every column is there.
    columns = [cells for _, *cells in zip_longest(alignments, *rows, fillvalue="")]
    cell_widths = [text_widths(cells, settings.ambiguous_width) for cells in columns]
    widths = [_width_of(own, settings) for own in cell_widths]
    check_table_size(sum(widths) * len(rows))
    line_width = indent + len("|") + sum(width + len(" | ") for width in widths)
    if settings.style == "prettier" and line_width > settings.print_width:
        # No cell is padded. Unlike the compact style, this keeps both spaces of an empty cell.
        widths = [0] * len(widths)
    drawn = map(_draw_column, columns, cell_widths, widths, alignments)
    return [f"| {' | '.join(row)} |" for row in zip(*drawn, strict=True)]


def draw_in_place(table: Table, settings: TableSettings) -> list[str]:
    """The table's lines with their prefixes. Rows that must stay as they are take no part."""
    cells = [[] if isinstance(row, str) else row for row in table.rows]
    header, *others = draw_table(cells, table.alignments, settings, len(table.prefix.expandtabs(4)))
    lines = [table.header_prefix + header, *(table.prefix + line for line in others)]
    for number, row in enumerate(table.rows):
        if isinstance(row, str):
            lines[number + (number > 0)] = row
    return lines


def pipes_line_up(table: Table, lines: list[str], settings: TableSettings) -> bool:
    """Whether the pipes of the table's `lines` are in line, but for rows that stay as they are."""
    expected = None
    for number, line in enumerate(lines):
        if number != _DELIMITER_LINE and isinstance(table.rows[max(number - 1, 0)], str):
            continue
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


def _width_of(cell_widths: list[int], settings: TableSettings) -> int:
    """The width of a column: that of its widest cell within `max-column-width`."""
    if settings.style == "prettier":
        # With a column that fills the line, no cell is padded.
        width = min(max(cell_widths, default=0), settings.print_width)
    else:
        width = max((own for own in cell_widths if own <= settings.max_column_width), default=0)
    return max(width, _MIN_WIDTH)


def _draw_column(cells: list[str], cell_widths: list[int], width: int, alignment: str) -> list[str]:
    """The padded cells, with that of the delimiter row under the first."""
    padded = _pad(cells, cell_widths, width, alignment)
    padded.insert(_DELIMITER_LINE, _delimiter(alignment, max(width, _MIN_WIDTH)))
    return padded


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
