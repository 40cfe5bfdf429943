"""Ticks or clears every selected task. Where no selected item is a task, each gets a box.

Before:

    - [ ] Boil$0
    - [ ] Steep

After:

    - [x] Boil$0
    - [ ] Steep
"""

from marktidy.actions.lists.items import Item, items_around, items_starting_on
from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.document import Edit, Span
from marktidy.document.tracking import span_after


def toggle_task(context: Context) -> Offer | None:
    if not context.invoked:
        return None
    document, lines = context.document, context.selection.lines
    selected = {*items_around(document, lines[0])[-1:], *items_starting_on(document, lines)}
    # A box counts only at the start of a paragraph.
    items = sorted(item for item in selected if item.opens_with in ("paragraph", ""))
    if not items:
        return None
    tasks = [item for item in items if item.box]

    def perform() -> Outcome:
        edits = [*map(_toggled, tasks)] or [*map(_boxed, items)]
        return Outcome(edits, span_after(context.selection, edits))

    if tasks:
        return Offer("Toggle task" if len(tasks) == 1 else "Toggle tasks", perform)
    return Offer("Add task box" if len(items) == 1 else "Add task boxes", perform)


def _toggled(task: Item) -> Edit:
    mark = Span.on_line(task.line, task.content_column + 1, task.content_column + 2)
    return Edit(mark, "x" if task.box[1] == " " else " ")


def _boxed(item: Item) -> Edit:
    place = Span.on_line(item.line, item.content_column, item.content_column)
    return Edit(place, "[ ] " if item.gap else " [ ] ")
