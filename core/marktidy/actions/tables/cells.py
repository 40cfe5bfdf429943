"""Aligns the table and selects the next or the previous cell. After the last comes a new row.

Before:

    | Tea | Cups |
    |-|-|
    | sencha | 1$0 |

After next_cell:

    | Tea    | Cups |
    | ------ | ---- |
    | sencha | 1    |
    | $0       |      |
"""

from marktidy.actions.tables.rows import inserted_at
from marktidy.actions.tables.table_edit import table_edit
from marktidy.tables.cursor import TableCursor


@table_edit("Next cell")
def next_cell(at: TableCursor) -> TableCursor:
    if at.column + 1 < len(at.table.alignments):
        return at.at_cell(at.row, at.column + 1)
    return first_cell_below(at)


@table_edit("Previous cell")
def previous_cell(at: TableCursor) -> TableCursor:
    if at.column or not at.row:
        return at.at_cell(at.row, max(at.column - 1, 0))
    return at.at_cell(at.row - 1, len(at.table.alignments) - 1)


def first_cell_below(at: TableCursor) -> TableCursor:
    """The first cell of the next row. Under the last row, that is a new one."""
    below = at.row + 1
    return (inserted_at(at, below) if below == len(at.table.rows) else at).at_cell(below, 0)
