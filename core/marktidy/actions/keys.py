"""What a key does beyond its ordinary meaning in the editor. None leaves it at that.

Enter, a space and a pipe have been typed by the time they are asked about. The others have not.
"""

from marktidy.actions.enter import after_enter
from marktidy.actions.lists.continue_list import outdent_empty_item
from marktidy.actions.lists.items import (
    Item,
    item_above,
    items_starting_on,
    outer_item,
    with_placeholders,
)
from marktidy.actions.lists.nesting import indent_item, outdent_item
from marktidy.actions.lists.retyped_marker import replace_marker
from marktidy.actions.offer import Context, Outcome
from marktidy.actions.tables.cells import next_cell, previous_cell
from marktidy.actions.tables.keys import tab_in_lone_header
from marktidy.document import Document, Span
from marktidy.document.tracking import span_after
from marktidy.document.verbatim import is_literal
from marktidy.errors import MarktidyError
from marktidy.tables.on_type import edits_after_pipe


def after_typing(context: Context, key: str, replaced: str = "") -> Outcome | None:
    """What follows a typed `\\n`, space or `|`. `replaced` is the selection that it was typed over.

    The edits leave a cursor that moves with its text at the outcome's selection.
    """
    try:
        if key == "\n":
            return after_enter(context, replaced)
        if key == " ":
            return replace_marker(context)
    except MarktidyError:
        # The writer asked for nothing, and has the key as it was typed.
        return None
    edits = edits_after_pipe(context.document, context.settings, context.cursor)
    return Outcome(edits, span_after(context.selection, edits)) if edits else None


def on_tab(context: Context, *, backward: bool) -> Outcome | None:
    document, selection = context.document, context.selection
    if selection.start.line == selection.end.line:
        if offer := (previous_cell if backward else next_cell)(context):
            return offer.perform()
        if not backward and (outcome := tab_in_lone_header(context)):
            return outcome
        if not backward and _is_tab_in_text(document, selection):
            return None
    return on_indent(context, backward=backward)


def on_indent(context: Context, *, backward: bool) -> Outcome | None:
    """Nests items or takes them out, if an indenting key's selection starts on an item's line."""
    document, lines = context.document, context.selection.lines
    draft, item = _item_starting(document, lines[0])
    offer = item and (outdent_item if backward else indent_item)(context._replace(by_name=True))
    if not (item and offer):
        return None
    outer, is_empty = outer_item(draft, item), not document.lines[item.line][item.text_column :]
    try:
        if backward and outer and is_empty and len(lines) == 1:
            return outdent_empty_item(context, outer)
        return offer.perform()
    except MarktidyError:
        # The editor's indentation would make code of the item, or tear it from its content.
        is_stray = backward and not outer and item.text.startswith((" ", "\t"))
        return None if is_stray else Outcome((), context.selection)


def _item_starting(document: Document, line: int) -> tuple[Document, Item | None]:
    """The item that starts on the line, with the document or draft in which it was found."""
    draft, _ = with_placeholders(document, range(line, line + 1))
    items = [] if is_literal(document, line) else items_starting_on(draft, range(line, line + 1))
    return draft, items[0] if items else None


def _is_tab_in_text(document: Document, selection: Span) -> bool:
    """Whether it is amid an item's words, or after those of an item with none to nest under."""
    draft, item = _item_starting(document, selection.start.line)
    if item is None:
        return False
    text = document.lines[item.line]
    end = len(text.rstrip()) if item_above(draft, item) else len(text) + 1
    return any(item.text_column < position.column < end for position in selection)
