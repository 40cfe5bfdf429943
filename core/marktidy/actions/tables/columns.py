"""Inserts, moves, deletes and aligns the selected columns.

Before:

    | Tea    | Cups$0 |
    | ------ | ---: |
    | sencha |    1 |

After move_column_left:

    | $0Cups$0 | Tea    |
    | ---: | ------ |
    |    1 | sencha |
"""

from collections.abc import Sequence

from marktidy.actions.tables.table_edit import table_edit
from marktidy.errors import MarktidyError
from marktidy.tables.cursor import TableCursor


@table_edit("Insert column left")
def insert_column_left(at: TableCursor) -> TableCursor:
    return _inserted_at(at, at.column)


@table_edit("Insert column right")
def insert_column_right(at: TableCursor) -> TableCursor:
    return _inserted_at(at, at.columns.stop)


@table_edit("Move column left")
def move_column_left(at: TableCursor) -> TableCursor:
    return _moved(at, -1)


@table_edit("Move column right")
def move_column_right(at: TableCursor) -> TableCursor:
    return _moved(at, 1)


@table_edit("Delete column")
def delete_column(at: TableCursor) -> TableCursor:
    order = _other_columns(at)
    if not order:
        raise MarktidyError("a table needs at least one column")
    return _arranged(at, order).at_cell(at.row, min(at.column, len(order) - 1))


@table_edit("Align column left")
def align_column_left(at: TableCursor) -> TableCursor:
    return _aligned(at, "left")


@table_edit("Center column")
def align_column_center(at: TableCursor) -> TableCursor:
    return _aligned(at, "center")


@table_edit("Align column right")
def align_column_right(at: TableCursor) -> TableCursor:
    return _aligned(at, "right")


@table_edit("Remove column alignment")
def align_column_default(at: TableCursor) -> TableCursor:
    return _aligned(at, "")


def _inserted_at(at: TableCursor, column: int) -> TableCursor:
    order = [*range(column), None, *range(column, len(at.table.alignments))]
    return _arranged(at, order).at_cell(at.row, column)


def _moved(at: TableCursor, step: int) -> TableCursor:
    moved = range(at.column + step, at.columns.stop + step)
    if moved.start < 0 or moved.stop > len(at.table.alignments):
        raise MarktidyError(f"this is already the {'first' if step < 0 else 'last'} column")
    order = _other_columns(at)
    order[moved.start : moved.start] = at.columns
    return _arranged(at, order)._replace(columns=moved)


def _other_columns(at: TableCursor) -> list[int]:
    return [column for column in range(len(at.table.alignments)) if column not in at.columns]


def _arranged(at: TableCursor, order: Sequence[int | None]) -> TableCursor:
    """The table with its columns in `order`, where None stands for a new, empty column."""

    def arrange(cells: list[str]) -> list[str]:
        return ["" if old is None else cells[old] for old in order]

    table = at.table._replace(
        rows=[arrange(row) for row in at.full_rows()], alignments=arrange(at.table.alignments)
    )
    return at._replace(table=table)


def _aligned(at: TableCursor, alignment: str) -> TableCursor:
    alignments = list(at.table.alignments)
    alignments[at.column : at.columns.stop] = [alignment] * len(at.columns)
    return at._replace(table=at.table._replace(alignments=alignments))
