"""What Enter does in a list: it starts the next item or, on an empty item, ends the list."""

from itertools import islice

from marktidy.actions.lists.items import Item, items_after, items_around, items_before
from marktidy.actions.lists.numbers import marker_for, moved_content, numbering_edits
from marktidy.document import Document, Edit, Position, Span
from marktidy.document.blocks import PROSE
from marktidy.document.editing import edit_within_line
from marktidy.document.lines import BOM
from marktidy.document.prefixes import continuation_prefix
from marktidy.patterns import LIST_MARKER, regex
from marktidy.settings import Settings

# An editor would keep the typist waiting over more edits. Any numbers show the same list.
_MAX_RENUMBERED = 500
_EMPTY_ITEM = regex(rf"[ \t>]*{LIST_MARKER}[ \t]+")


def edits_after_enter(document: Document, settings: Settings, cursor: Position) -> list[Edit]:
    """The edits after Enter. `cursor` is where the editor's line break and indent left it.

    The cursor belongs at the end of the first edit.
    """
    line = document.lines[cursor.line]
    if not cursor.line or line[: cursor.column].strip(" \t>"):
        return []
    around = items_around(document, cursor.line - 1)
    # What is typed under an item's text can make a heading or a table of it.
    if not around or around[-1].opens_with not in (*PROSE, ""):
        return []
    item, rest = around[-1], line[cursor.column :].lstrip(" \t")
    indent = Span(Position(cursor.line, 0), cursor)
    if item.line != cursor.line - 1:
        # To the parser, an empty item that was just indented is a further line of the one above.
        above = document.lines[cursor.line - 1]
        is_empty_item = item.line == cursor.line - 2 and _EMPTY_ITEM.fullmatch(above)
        return _outdenting(document, item, cursor) if is_empty_item and not rest else []
    written = item.text[item.content_column + len(item.box) :]
    if not (written or rest):
        return _ending(document, item, around[:-1], cursor)
    if written.endswith(("\\", "  ")):
        # After a hard break the item goes on.
        return [Edit(indent, continuation_prefix(item.text[: item.content_column]))]
    start, renumbering = _next_item(document, item)
    below = {number: document.lines[number] for number in range(cursor.line + 1, item.end)}
    moved = [
        edit_within_line(number, below[number], text)
        for number, text in moved_content(document, item, start, below).items()
    ]
    edits = [Edit(indent, start + "[ ] " * bool(item.box))]
    if rest != line[cursor.column :]:
        edits.append(Edit(Span.on_line(cursor.line, cursor.column, len(line) - len(rest)), ""))
    return [*edits, *moved, *renumbering]


def _ending(document: Document, item: Item, outer: list[Item], cursor: Position) -> list[Edit]:
    """Replaces an empty item with the next item of the list around it, or with a blank line."""
    before = item.text[: item.column]
    if outer and outer[-1].line == item.line:
        # In `- - `, the outer item is there already.
        return [Edit(Span(Position(item.line, item.column), cursor), "")]
    if outer and outer[-1].text.count(">", 0, outer[-1].column) == before.count(">"):
        return _outdenting(document, outer[-1], cursor)
    has_bom = before.startswith(BOM)
    # Without the blank line, what is typed next would still belong to the last item.
    quotes = before[has_bom : before.rfind(">") + 1]
    further = continuation_prefix(quotes) + " " * bool(quotes)
    is_first = next(items_before(document, item), None) is None
    text = further if is_first else quotes + document.line_end + further
    whole = Span(Position(item.line, int(has_bom)), cursor)
    return [Edit(whole, text), *_shifted(document, item, -1)]


def _outdenting(document: Document, outer: Item, cursor: Position) -> list[Edit]:
    start, renumbering = _next_item(document, outer)
    whole = Span(Position(cursor.line - 1, 0), cursor)
    return [Edit(whole, start + "[ ] " * bool(outer.box)), *renumbering]


def _next_item(document: Document, item: Item) -> tuple[str, list[Edit]]:
    """The start of a new item after this one, and the edits that make room for its number."""
    before = continuation_prefix(item.text[: item.column])
    marker = item.text[item.column : item.content_column]
    renumbering: list[Edit] = []
    if item.number is not None and not _repeats_its_number(document, item):
        marker, renumbering = marker_for(item, item.number + 1), _shifted(document, item, 1)
    return before + marker + " " * (marker[-1] not in " \t"), renumbering


def _repeats_its_number(document: Document, item: Item) -> bool:
    neighbour = next(items_before(document, item), None) or next(items_after(document, item), None)
    return neighbour is not None and neighbour.number == item.number


def _shifted(document: Document, item: Item, by: int) -> list[Edit]:
    """Changes the numbers after the item's, as far as they count on from it."""
    if item.number is None:
        return []
    numbers = []
    following = islice(items_after(document, item), _MAX_RENUMBERED + 1)
    for number, other in enumerate(following, item.number + 1):
        if other.number != number:
            break
        numbers.append((other, number + by))
    return numbering_edits(document, numbers) if len(numbers) <= _MAX_RENUMBERED else []
