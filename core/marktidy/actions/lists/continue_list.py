"""What Enter does in a list or a quote: it starts the next item or line, or ends an empty one."""

from collections.abc import Sequence

from marktidy.actions.lists.items import (
    Item,
    are_blank,
    items_around,
    items_before,
    line_edits,
    outer_item,
    with_placeholders,
)
from marktidy.actions.lists.nesting import outdent_item
from marktidy.actions.lists.numbers import (
    marker_after,
    moved_content,
    repeats_its_number,
    shifting_edits,
)
from marktidy.actions.offer import Context, Outcome
from marktidy.document import Document, Edit, Node, Position, Span
from marktidy.document.blocks import CONTAINERS, LITERAL
from marktidy.document.containers import CODE_FENCE, closes_fence
from marktidy.document.editing import lines_after
from marktidy.document.lines import BOM
from marktidy.document.prefixes import container_prefix, continuation_prefix
from marktidy.document.tracking import span_after
from marktidy.document.verbatim import verbatim
from marktidy.tables.table import row_prefix

_EMPTY_BOX = "[ ] "


def continue_list(context: Context, indent: str) -> Outcome | None:
    """What becomes of a line break at the cursor. The editor would put `indent` after it."""
    document, cursor = context.document, context.cursor
    if verbatim(document).at(cursor.line):
        return None
    nodes = document.nodes_at(cursor.line)
    containers = [node for node in nodes if node.kind in CONTAINERS]
    if not containers or containers[-1].kind not in ("item", "block_quote"):
        return None
    text = document.lines[cursor.line]
    is_code = nodes[-1].kind in LITERAL
    if cursor.column < len(container_prefix(text).rstrip(" \t")) and not is_code:
        return None
    if is_code and not _ends_code(document, nodes[-1], cursor):
        return _further_code_line(document, nodes[-1], cursor, indent)
    quotes = [node for node in containers if node.kind == "block_quote"]
    if containers[-1].kind == "item" and not are_blank([text]):
        return None if nodes[-1].kind == "thematic_break" else _in_item(context)
    return _in_quote(document, quotes[-1], nodes[-1], cursor) if quotes else None


def _in_item(context: Context) -> Outcome | None:
    """What Enter does on a line of an item's own text."""
    document, cursor = context.document, context.cursor
    text = document.lines[cursor.line]
    draft, _ = with_placeholders(document, range(cursor.line, cursor.line + 1))
    around = items_around(draft, cursor.line)
    if not around:
        return None
    item, is_first_line = around[-1], around[-1].line == cursor.line
    start = item.text_column if is_first_line else len(row_prefix(text))
    inside = continuation_prefix(item.text[: item.content_column])
    if not text[start:]:
        return _ending(context, draft, item)
    if cursor.column <= start and is_first_line:
        return _opening_above(draft, item)
    if is_first_line and item.box and CODE_FENCE.match(text, start):
        # A box would make the fence plain text.
        without_box = Edit(Span.on_line(item.line, item.content_column, start), "")
        return _breaking(document, cursor, inside, [without_box])
    # After a hard break the item goes on, and so does a table that is being typed in it.
    if text[start : cursor.column].endswith(("\\", "  ")) or text.startswith("|", start):
        return _breaking(document, cursor, inside if is_first_line else text[:start])
    new_start, below = _next_item(document, item, cursor.line)
    return _breaking(document, cursor, new_start + _EMPTY_BOX * bool(item.box), below)


def _in_quote(document: Document, quote: Node, leaf: Node, cursor: Position) -> Outcome:
    text = document.lines[cursor.line]
    prefix = container_prefix(text)
    if prefix != text:
        # A paragraph's further lines may leave the marker out.
        first = container_prefix(document.lines[leaf.start])
        own = prefix if prefix.count(">") >= first.count(">") else first
        return _breaking(document, cursor, continuation_prefix(own))
    if cursor.line + 1 < quote.end:
        return _replacing(document, cursor.line, cursor, [text.rstrip(), continuation_prefix(text)])
    # An empty last line ends the quote. The blank line keeps what follows out of its paragraph.
    outside = text[: text.rfind(">")].removeprefix(BOM)
    top = cursor.line
    while top > quote.start and document.lines[top - 1].rstrip() == text.rstrip():
        top -= 1
    lines = [outside] if top == quote.start else [outside.rstrip(), outside]
    return _replacing(document, top, cursor, lines)


def _ends_code(document: Document, code: Node, cursor: Position) -> bool:
    """Whether the cursor stands after a closing fence."""
    first, text = document.lines[code.start], document.lines[cursor.line]
    fence = CODE_FENCE.match(first, len(container_prefix(first)))
    is_on_last_line = cursor.line == code.end - 1 and cursor.line != code.start
    if not (fence and is_on_last_line) or text[cursor.column :].strip():
        return False
    return closes_fence(text.removeprefix(row_prefix(text)), fence[0])


def _further_code_line(
    document: Document, code: Node, cursor: Position, indent: str
) -> Outcome | None:
    """Keeps the new line of code inside its item or quote, if the editor's `indent` does not."""
    inside = continuation_prefix(container_prefix(document.lines[code.start]))
    text = document.lines[cursor.line]
    if not text.strip(" \t") and text.startswith(inside):
        return _replacing(document, cursor.line, cursor, ["", text])
    if indent.startswith(inside) or cursor.column < len(inside.rstrip()):
        return None
    own = text.removeprefix(inside) if text.startswith(inside) else ""
    return _breaking(document, cursor, inside + own[: len(own) - len(own.lstrip(" \t"))])


def _opening_above(document: Document, item: Item) -> Outcome:
    """An empty item takes this one's place. The box stays with its words."""
    start, below = _next_item(document, item, item.line)
    place = Span.caret(Position(item.line, item.content_column))
    opened = Edit(place, _EMPTY_BOX * bool(item.box) + document.line_end + start)
    cursor = Position(item.line + 1, len(start + item.box))
    return Outcome([opened, *below], Span.caret(cursor))


def _ending(context: Context, draft: Document, item: Item) -> Outcome | None:
    """Replaces an empty item with the next item of the list around it, or with a blank line."""
    document, cursor = context.document, context.cursor
    before, outer = item.text[: item.column].removeprefix(BOM), outer_item(draft, item)
    if outer and outer.line == item.line:
        # In `- - `, the outer item is there already.
        return _replacing(document, item.line, cursor, [before])
    if outer:
        return outdent_empty_item(context, outer)
    # Without the blank line, what is typed next would still belong to the last item.
    quotes = before[: before.rfind(">") + 1]
    further = continuation_prefix(quotes) + " " * bool(quotes)
    is_first = next(items_before(draft, item), None) is None
    is_set_off = are_blank(document.lines[max(item.line - 1, 0) : item.line])
    lines = [further] if is_first and is_set_off else [quotes, further]
    return _replacing(document, item.line, cursor, lines, shifting_edits(draft, item, -1))


def outdent_empty_item(context: Context, outer: Item) -> Outcome | None:
    """Makes the cursor's empty item the next of the outer list, and a task if those are."""
    document, line = context.document, context.cursor.line
    offer = outdent_item(context._replace(by_name=True))
    if offer is None:
        return None
    edits = offer.perform().edits
    start = container_prefix(lines_after(document, edits)[line])
    text = start + " " * (start[-1] not in " \t") + _EMPTY_BOX * bool(outer.box)
    others = [edit for edit in edits if edit.span.start.line != line]
    return _replacing(document, line, context.cursor, [text], others)


def _next_item(document: Document, item: Item, line: int) -> tuple[str, list[Edit]]:
    """The start of an item that takes over what this one has below `line`, and the edits there."""
    start = item.indent + marker_after(document, item)
    below = {number: document.lines[number] for number in range(line + 1, item.end)}
    edits = line_edits(document, moved_content(document, item, start, below))
    if not repeats_its_number(document, item):
        edits += shifting_edits(document, item, 1)
    return start, edits


def _breaking(
    document: Document, cursor: Position, start: str, others: Sequence[Edit] = ()
) -> Outcome:
    """Breaks the line at the cursor. The rest, less its leading spaces, follows `start`."""
    rest = document.lines[cursor.line][cursor.column :]
    span = Span.on_line(*cursor, cursor.column + len(rest) - len(rest.lstrip(" \t")))
    edits = [Edit(span, document.line_end + start), *others]
    return Outcome(edits, span_after(Span.caret(span.end), edits))


def _replacing(
    document: Document,
    top: int,
    cursor: Position,
    lines: list[str],
    others: Sequence[Edit] = (),
) -> Outcome:
    """Replaces the lines from `top` to the cursor's, and leaves the cursor after the new ones."""
    start = Position(top, int(document.lines[top].startswith(BOM)))
    end = document.end_of(cursor.line)
    edits = [Edit(Span(start, end), document.line_end.join(lines)), *others]
    return Outcome(edits, span_after(Span.caret(end), edits))
