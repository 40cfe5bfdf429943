"""Numbers the list under the cursor from its first item on, or every list in the selection.

Before:

    9. Boil$0
    3. Steep

       Three minutes.

After:

    9. Boil$0
    10. Steep

        Three minutes.
"""

from marktidy.actions.lists.items import (
    Item,
    items_after,
    items_around,
    items_before,
    items_starting_on,
)
from marktidy.actions.lists.numbers import numbering_edits
from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.document.tracking import span_after


def renumber_list(context: Context) -> Offer | None:
    if not context.invoked:
        return None
    document, lines = context.document, context.selection.lines
    around = [item for item in items_around(document, lines[0]) if item.number is not None]
    numbers: dict[Item, int] = {}
    for item in around[-1:] + items_starting_on(document, lines):
        if item.number is not None and item not in numbers:
            earlier = list(items_before(document, item))
            whole = [*reversed(earlier), item, *items_after(document, item)]
            numbers |= {each: number for number, each in enumerate(whole, whole[0].number or 0)}
    wrong = [(item, number) for item, number in numbers.items() if item.number != number]
    if not (numbers if context.by_name else wrong):
        return None

    def perform() -> Outcome:
        edits = numbering_edits(document, wrong)
        return Outcome(edits, span_after(context.selection, edits))

    return Offer("Renumber list", perform)
