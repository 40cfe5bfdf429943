"""Makes an action of a function from one table to another."""

from collections.abc import Callable
from functools import wraps

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.tables.cursor import TableCursor, rewrite, table_cursor, table_node_at

Change = Callable[[TableCursor], TableCursor]


def table_edit(title: str) -> Callable[[Change], Callable[[Context], Offer | None]]:
    """The action is offered in any table. It aligns the result and selects the cursor's cell."""

    def as_action(change: Change) -> Callable[[Context], Offer | None]:
        @wraps(change, assigned=("__module__", "__name__", "__doc__"))
        def offer(context: Context) -> Offer | None:
            def perform() -> Outcome:
                before = table_cursor(context.document, context.cursor)
                return Outcome(
                    *rewrite(context.document, before, change(before), context.settings.table)
                )

            return offer_in_table(context, title, perform)

        return offer

    return as_action


def offer_in_table(context: Context, title: str, perform: Callable[[], Outcome]) -> Offer | None:
    return Offer(title, perform) if table_node_at(context.document, context.cursor.line) else None
