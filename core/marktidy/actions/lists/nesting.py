"""Nests the selected items under the item above them, or takes them out of their sublist.

Before:

    1. Dig
    2. North$0
       - by the wall
    3. Sow

After indent_item:

    1. Dig
       1. North$0
          - by the wall
    2. Sow
"""

from collections.abc import Callable

from marktidy.actions.lists.items import (
    Item,
    item_above,
    items_after,
    items_around,
    items_starting_on,
    last_subitem,
    line_edits,
    nodes_around,
    outer_item,
    with_placeholders,
)
from marktidy.actions.lists.numbers import marker_after, shifting_edits
from marktidy.actions.lists.reindenting import indent_under, moving_edits
from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.document import Document, Edit, Position, Span
from marktidy.document.prefixes import container_prefix
from marktidy.errors import MarktidyError

_WOULD_HARM = "that would change how the text around this item is read"
# Moves items that follow one another in a draft, or says that they have nowhere to go.
_Move = Callable[[Document, list[Item]], bool]
# An item's new indentation, and its new marker with the space after it.
_Place = tuple[str, str]


def indent_item(context: Context) -> Offer | None:
    if not _applies(context, item_above):
        return None
    refusal = "there is no item above to nest this one under"
    return Offer("Indent item", lambda: _moved(context, _indent, refusal))


def outdent_item(context: Context) -> Offer | None:
    if not _applies(context, outer_item):
        return None
    return Offer("Outdent item", lambda: _moved(context, _outdent, "this item is in no sublist"))


def _applies(context: Context, destination: Callable[[Document, Item], Item | None]) -> bool:
    """A menu offers the action only where the first item has somewhere to go."""
    if not context.invoked:
        return False
    document, lines = context.document, context.selection.lines
    items = items_around(document, lines[0])[-1:] or items_starting_on(document, lines)
    return bool(items) and (context.by_name or destination(document, items[0]) is not None)


def _moved(context: Context, move: _Move, refusal: str) -> Outcome:
    document, lines = context.document, context.selection.lines
    before, placeholders = with_placeholders(document, lines)
    draft = before.draft()
    runs = _selected_runs(draft, lines)
    # One run's move can shift the next, so each is looked up when its turn has come.
    moved = [move(draft, [_item_on(draft, line) for line in run]) for run in runs]
    if not any(moved):
        raise MarktidyError(refusal)
    changed = [line for line, text in enumerate(draft.lines) if text != before.lines[line]]
    if changed and _outline(draft, changed) != _outline(before, changed):
        raise MarktidyError(_WOULD_HARM)
    new = {line: draft.lines[line].removesuffix(placeholders.get(line, "")) for line in changed}
    return Outcome(line_edits(document, new), _selection_in(new, document, context.selection))


def _indent(draft: Document, run: list[Item]) -> bool:
    above = item_above(draft, run[0])
    if above is None:
        return False
    # The later items count on from the one above, whose number the first may have repeated.
    freed = len(run) - (above.number == run[0].number)
    edits = _moving(draft, run, _places_under(draft, above, run))
    draft.apply([*edits, *shifting_edits(draft, run[-1], -freed)])
    return True


def _outdent(draft: Document, run: list[Item]) -> bool:
    outer = outer_item(draft, run[0])
    if outer is None or outer.line == run[0].line:
        return False
    later = list(items_after(draft, run[-1]))
    edits = _moving(draft, run, _places_after(draft, outer, len(run)))
    edits += shifting_edits(draft, outer, len(run))
    if later:
        # They keep their place in the text, and so become the last moved item's sublist.
        moved = draft.draft([*edits, Edit(draft.span_of_lines(later[0].line, later[-1].end), "")])
        edits += _moving(draft, later, _places_under(moved, _item_on(moved, run[-1].line), later))
    draft.apply(edits)
    return True


def _moving(document: Document, items: list[Item], places: list[_Place]) -> list[Edit]:
    pairs = zip(items, places, strict=True)
    return [edit for item, place in pairs for edit in moving_edits(document, item, *place)]


def _places_under(document: Document, outer: Item, items: list[Item]) -> list[_Place]:
    """Where the items would stand as the last of `outer`'s sublist."""
    if last := last_subitem(document, outer):
        return _places_after(document, last, len(items))
    indent, first, places = indent_under(document, outer), items[0], []
    for number, item in enumerate(items, 1):
        # A list that starts with another number than 1 cannot follow a line of text.
        marker = first.marker if first.number is None else f"{number}{first.marker[-1]}"
        places.append((indent, marker + (item.gap or " ")))
    return places


def _places_after(document: Document, sibling: Item, count: int) -> list[_Place]:
    """Where so many items would stand as the next ones of `sibling`'s list."""
    return [(sibling.indent, marker_after(document, sibling, at + 1)) for at in range(count)]


def _selected_runs(document: Document, lines: range) -> list[list[int]]:
    """The first lines of the selected items that are in no other of them, list by list."""
    starting = items_starting_on(document, lines) if len(lines) > 1 else []
    runs: list[list[Item]] = []
    for item in starting or items_around(document, lines[0])[-1:]:
        if runs and item.line < runs[-1][-1].end:
            continue
        if runs and next(items_after(document, runs[-1][-1]), None) == item:
            runs[-1].append(item)
        else:
            runs.append([item])
    return [[item.line for item in run] for run in runs]


def _item_on(document: Document, line: int) -> Item:
    found = items_starting_on(document, range(line, line + 1))
    if not found:
        raise MarktidyError(_WOULD_HARM)
    return found[0]


def _outline(document: Document, changed: list[int]) -> list[tuple[str, int]]:
    """What starts on each line. The ends are left out, since nesting is meant to change those."""
    lines = range(changed[0], changed[-1] + 1)
    return [(kind, start) for kind, start, _ in nodes_around(document, lines)]


def _selection_in(new: dict[int, str], document: Document, selection: Span) -> Span:
    """The same text in the new lines. A selection of whole lines stays one."""

    def carried(position: Position) -> Position:
        line, column = position
        if line not in new or (column == 0 and not selection.is_empty):
            return position
        from_end = len(document.lines[line]) - column
        return Position(line, max(len(new[line]) - from_end, len(container_prefix(new[line]))))

    return Span(carried(selection.start), carried(selection.end))
