"""Sorts, transposes and compacts the table under the cursor.

Before:

    | Tea     | Cups$0 |
    | ------- | ---- |
    | sencha  | 10   |
    | rooibos | 9    |

After sort_ascending:

    | Tea     | $0Cups$0 |
    | ------- | ---- |
    | rooibos | 9    |
    | sencha  | 10   |
"""

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.actions.tables.table_edit import offer_in_table, table_edit
from marktidy.tables.cursor import TableCursor, rewrite, table_cursor
from marktidy.tables.layout import draw_in_place


@table_edit("Sort by this column, ascending")
def sort_ascending(at: TableCursor) -> TableCursor:
    return _sorted(at, descending=False)


@table_edit("Sort by this column, descending")
def sort_descending(at: TableCursor) -> TableCursor:
    return _sorted(at, descending=True)


@table_edit("Transpose table")
def transpose_table(at: TableCursor) -> TableCursor:
    columns = zip(*at.full_rows(), strict=True)
    table = at.table._replace(
        rows=[list(column) for column in columns], alignments=[""] * len(at.table.rows)
    )
    return at._replace(table=table, rows=at.columns, columns=at.rows)


def compact_table(context: Context) -> Offer | None:
    def perform() -> Outcome:
        settings = context.settings
        at = table_cursor(context.document, *context.selection)
        lines = draw_in_place(at.table, settings.table._replace(style="compact"))
        edits, cell = rewrite(context.document, at, at, lines)
        is_undone = settings.format_on_save and settings.table.style != "compact"
        advice = "To keep it compact on save, put <!-- marktidy-ignore --> above the table."
        return Outcome(edits, cell, advice if is_undone else None)

    return offer_in_table(context, "Compact table", perform)


def _sorted(at: TableCursor, *, descending: bool) -> TableCursor:
    """Sorts the selected rows, if there are several, and otherwise all.

    Equal rows keep their order, and those with an empty cell come last either way.
    """
    from marktidy.tables.sorting import sort_keys

    cells = [row[at.column] for row in at.full_rows()]
    selected = range(max(at.row, 1), at.rows.stop)
    body = selected if len(selected) > 1 else range(1, len(cells))
    keys = sort_keys(cells[0], cells[1:])
    filled = [row for row in body if cells[row]]
    filled.sort(key=lambda row: keys[row - 1], reverse=descending)
    order = list(range(len(cells)))
    order[body.start : body.stop] = [*filled, *(row for row in body if not cells[row])]
    result = at.with_rows([at.table.rows[row] for row in order])
    return result if len(selected) > 1 else result.at_cell(order.index(at.row), at.column)
