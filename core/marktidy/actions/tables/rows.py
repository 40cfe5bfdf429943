"""Inserts, moves and deletes the selected rows.

Before:

    | Tea     | Cups |
    | ------- | ---- |
    | sencha  | 1    |
    | rooibos | 2$0  |

After move_row_up:

    | Tea     | Cups |
    | ------- | ---- |
    | rooibos | $02$0    |
    | sencha  | 1    |
"""

from marktidy.actions.tables.table_edit import table_edit
from marktidy.errors import MarktidyError
from marktidy.tables.cursor import TableCursor


@table_edit("Insert row above")
def insert_row_above(at: TableCursor) -> TableCursor:
    if at.row == 0:
        raise MarktidyError("no row can stand above the header")
    return inserted_at(at, at.row)


@table_edit("Insert row below")
def insert_row_below(at: TableCursor) -> TableCursor:
    return inserted_at(at, at.rows.stop)


@table_edit("Move row up")
def move_row_up(at: TableCursor) -> TableCursor:
    return _moved(at, -1)


@table_edit("Move row down")
def move_row_down(at: TableCursor) -> TableCursor:
    return _moved(at, 1)


@table_edit("Delete row")
def delete_row(at: TableCursor) -> TableCursor:
    lines = {at.line_of(number): number for number in range(len(at.table.rows))}
    if at.is_on_delimiter or at.start + 1 in at.other_lines:
        raise MarktidyError("a table needs its delimiter row")
    if outside := at.other_lines.difference(lines):
        raise MarktidyError(f"the cursor on line {min(outside) + 1} is outside this table")
    deleted = {*at.rows, *map(lines.__getitem__, at.other_lines)}
    rows = [row for number, row in enumerate(at.table.rows) if number not in deleted]
    if not rows or (0 in deleted and isinstance(rows[0], str)):
        raise MarktidyError("a table needs a header, and no other row can take its place")
    return at.with_rows(rows).at_cell(min(*deleted, len(rows) - 1), at.column)


def inserted_at(at: TableCursor, row: int) -> TableCursor:
    return at.with_rows([*at.table.rows[:row], [], *at.table.rows[row:]]).at_cell(row, at.column)


def _moved(at: TableCursor, step: int) -> TableCursor:
    if at.row == 0:
        raise MarktidyError("the header stays at the top")
    moved = range(at.row + step, at.rows.stop + step)
    if moved.start < 1 or moved.stop > len(at.table.rows):
        raise MarktidyError(f"this is already the {'first' if step < 0 else 'last'} row")
    rows = at.table.rows[: at.row] + at.table.rows[at.rows.stop :]
    rows[moved.start : moved.start] = at.table.rows[at.row : at.rows.stop]
    return at.with_rows(rows)._replace(rows=moved)
