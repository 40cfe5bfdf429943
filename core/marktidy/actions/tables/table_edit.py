"""Makes an action of a function from one table to another."""

from collections.abc import Callable
from functools import wraps

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.document.ignores import is_ignored
from marktidy.tables.aligning import lines_to_keep
from marktidy.tables.cursor import (
    TableCursor,
    draw_as_written,
    rewrite,
    table_cursor,
    table_node_at,
)
from marktidy.tables.layout import draw_in_place

Change = Callable[[TableCursor], TableCursor]


def table_edit(title: str) -> Callable[[Change], Callable[[Context], Offer | None]]:
    """Makes an action for any table, which aligns the result and selects the cursor's cells.

    In ignored or generated text the rows stay as they are written, unless the columns change.
    """

    def as_action(change: Change) -> Callable[[Context], Offer | None]:
        @wraps(change, assigned=("__module__", "__name__", "__doc__"))
        def offer(context: Context) -> Offer | None:
            def perform() -> Outcome:
                document = context.document
                before = table_cursor(document, *context.selection)
                own = range(context.selection.start.line, context.selection.end.line + 1)
                others = frozenset(each.line for each in context.cursors if each.line not in own)
                after = change(before._replace(other_lines=others))
                lines = None
                if is_ignored(lines_to_keep(document), before.start):
                    lines = draw_as_written(document, before, after)
                lines = lines or draw_in_place(after.table, context.settings.table)
                return Outcome(*rewrite(document, before, after, lines))

            return offer_in_table(context, title, perform)

        return offer

    return as_action


def offer_in_table(context: Context, title: str, perform: Callable[[], Outcome]) -> Offer | None:
    return Offer(title, perform) if table_node_at(context.document, context.cursor.line) else None
