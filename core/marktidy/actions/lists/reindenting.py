"""How far a sublist is indented, and the edits that take an item to another indentation."""

from marktidy.actions.lists.items import Item, items_starting_on, line_edits, outer_item
from marktidy.actions.lists.numbers import lead_in, moved_content
from marktidy.document import Document, Edit
from marktidy.document.prefixes import width
from marktidy.document.verbatim import is_literal

_TAB = 4
# How many lines around an item are searched for the writer's way of nesting.
_NEARBY = 100


def indent_under(document: Document, item: Item) -> str:
    """What stands before the markers of a new sublist of the item."""
    least = width(item.text[: item.content_column]) - width(item.indent)
    habit = _nearest_step(document, item)
    if habit and width(item.indent + habit) - width(item.indent) >= least:
        return item.indent + habit
    step = max(least, len(item.marker) + 1, document.flavor.spelling.list_indent)
    return item.indent + " " * step


def moving_edits(document: Document, item: Item, indent: str, marker: str) -> list[Edit]:
    """Gives the item another indentation and marker. Its content goes along."""
    content = {line: document.lines[line] for line in range(item.line + 1, item.end)}
    content |= moved_content(document, item, item.text[: item.column] + marker, content)
    new = {item.line: indent + marker + item.text[item.content_column :]}
    for line, text in content.items():
        new[line] = _reindented(text, item, indent, is_code=is_literal(document, line))
    return line_edits(document, new)


def _nearest_step(document: Document, item: Item) -> str | None:
    """A tab or four spaces, if the nearest sublist is indented by that and not by its marker."""
    lines = range(max(item.line - _NEARBY, 0), min(item.line + _NEARBY, len(document.lines)))
    nearby = sorted(items_starting_on(document, lines), key=lambda one: abs(one.line - item.line))
    for inner in nearby:
        if (outer := outer_item(document, inner)) and outer.line != inner.line:
            step = inner.text[len(outer.indent) : inner.column]
            is_wider = len(step) > outer.content_column - outer.column
            return step if step == "\t" or (step == " " * _TAB and is_wider) else None
    return None


def _reindented(text: str, item: Item, indent: str, *, is_code: bool) -> str:
    """A further line of the item, as it must be when `indent` stands before the marker."""
    old, lead = item.indent, lead_in(item).match(text)
    # A line with less indentation only continues a paragraph, wherever it starts.
    if lead is None or width(lead[0]) <= width(old):
        return text
    keeps_tab_stops = (width(indent) - width(old)) % _TAB == 0
    if text.startswith(old) and (keeps_tab_stops or "\t" not in lead[2]):
        return indent + text[len(old) :]
    # In code, tabs past the item's own indentation are content, as in a Makefile.
    end = lead.end()
    while is_code and end and width(text[: end - 1]) >= width(item.text[: item.content_column]):
        end -= 1
    return indent + " " * (width(text[:end]) - width(old)) + text[end:]
