"""Gives list items other numbers, and moves their content where a marker's width changes."""

import re
from collections.abc import Iterable
from itertools import islice

from marktidy.actions.lists.items import Item, items_after, items_before, line_edits, nodes_around
from marktidy.document import Document, Edit
from marktidy.document.prefixes import has_text, width
from marktidy.errors import MarktidyError

# A tenth digit would make plain text of the item.
_MAX_NUMBER = 999_999_999
# An editor would keep the typist waiting over more edits. Any numbers show the same list.
_MAX_RENUMBERED = 500
_TAB = 4


def numbering_edits(document: Document, numbers: Iterable[tuple[Item, int]]) -> list[Edit]:
    """The edits that give each item its number. The items may be nested in one another."""
    lines: dict[int, str] = {}
    # From the inside out, so that the columns of the markers still to come stay true.
    in_order = sorted(numbers, key=lambda pair: (pair[0].line, pair[0].column))
    for item, number in reversed(in_order):
        start = item.text[: item.column] + marker_for(item, number)
        if _would_take_in_next_line(document, item, start):
            start = start.ljust(item.content_column)
        first = lines.get(item.line, item.text)
        lines[item.line] = start + first[item.content_column :]
        content = {
            line: lines.get(line, document.lines[line]) for line in range(item.line + 1, item.end)
        }
        lines |= moved_content(document, item, start, content)
    edits = line_edits(document, lines)
    if any(len(str(number)) != len(str(item.number)) for item, number in in_order):
        changed = range(in_order[0][0].line, max(item.end for item, _ in in_order))
        if nodes_around(document.draft(edits), changed) != nodes_around(document, changed):
            raise MarktidyError("other numbers would change how this unevenly indented list nests")
    return edits


def shifting_edits(document: Document, item: Item, by: int) -> list[Edit]:
    """Changes the numbers after the item's, as far as they count on from it, where that is safe."""
    if item.number is None:
        return []
    numbers = []
    following = islice(items_after(document, item), _MAX_RENUMBERED + 1)
    for number, other in enumerate(following, item.number + 1):
        if other.number != number:
            break
        numbers.append((other, number + by))
    try:
        return numbering_edits(document, numbers) if len(numbers) <= _MAX_RENUMBERED else []
    except MarktidyError:
        return []


def marker_after(document: Document, item: Item, places: int = 1) -> str:
    """The marker, with its space, of a new item so many places after this one in its list."""
    marker = item.text[item.column : item.content_column]
    if item.number is not None and not repeats_its_number(document, item):
        marker = marker_for(item, item.number + places)
    bare = marker.rstrip(" \t")
    return marker if 0 < len(marker) - len(bare) <= _TAB else bare + " "


def repeats_its_number(document: Document, item: Item) -> bool:
    neighbour = next(items_before(document, item), None) or next(items_after(document, item), None)
    return neighbour is not None and neighbour.number == item.number


def marker_for(item: Item, number: int) -> str:
    """The item's marker with another number, and the space after it."""
    digits = len(item.marker) - 1 if item.marker.startswith("0") else 1
    marker = f"{min(number, _MAX_NUMBER):0{digits}}{item.marker[-1]}"
    # Text set off by several spaces keeps its column. From five on they indent code.
    if item.gap in ("  ", "   ", "    ") and item.opens_with:
        return (marker + " ").ljust(min(len(item.marker + item.gap), len(marker) + _TAB))
    return marker + item.gap


def moved_content(
    document: Document, item: Item, start: str, content: dict[int, str]
) -> dict[int, str]:
    """The item's further lines, as they must be when its first begins with `start`."""
    old, new = _indent_under(item.text[: item.content_column], item), _indent_under(start, item)
    if old == new:
        return {}
    lead = lead_in(item)
    # Lines with less indent only continue a paragraph, wherever they start.
    inside = {
        line: found
        for line, text in content.items()
        if (found := lead.match(text)) and width(found[0]) - width(found[1]) >= old
    }
    least = min(inside.values(), key=lambda found: width(found[0]), default=None)
    if least is None:
        return {}
    # Content that is indented by a whole tab stop is inside under `9.` and `10.` alike.
    outer = _indent_under(item.text[: item.column], None)
    is_by_tab_stop = width(least[0]) - width(least[1]) == outer + _TAB
    is_meant = old < outer + _TAB or "\t" in least[2] or document.flavor.spelling.list_indent
    if is_by_tab_stop and is_meant and new <= outer + _TAB:
        return {}
    return {line: _shifted(found, old, new) for line, found in inside.items()}


def _would_take_in_next_line(document: Document, item: Item, start: str) -> bool:
    """Whether the line after the item is indented enough for the content of a shorter `start`."""
    if len(start) >= item.content_column:
        return False
    below = (document.lines[line] for line in range(item.end, len(document.lines)))
    text = next((text for text in below if has_text(text)), "")
    lead = lead_in(item).match(text)
    return lead is not None and width(lead[0]) - width(lead[1]) >= _indent_under(start, item)


def lead_in(item: Item) -> re.Pattern[str]:
    """Matches the quote markers that the item stands in, and the indentation after them."""
    quotes = item.text.count(">", 0, item.column)
    return re.compile(rf"((?:[ \t]*+>){{{quotes}}})([ \t]*+)(?=.)")


def _shifted(lead: re.Match[str], old: int, new: int) -> str:
    """The line with its new indent. Tabs past the old one are content, as in a Makefile."""
    quotes, rest = lead[1], lead.string[lead.end(1) :]
    while "\t" in rest[:old]:
        before, _, after = rest.partition("\t")
        rest = before + " " * (_TAB - width(quotes + before) % _TAB) + after
    return quotes + " " * new + rest[old:]


def _indent_under(start: str, item: Item | None) -> int:
    """The columns from the last quote marker to the content of an item that begins so."""
    marker = start.rstrip(" \t")
    is_code = width(start) - width(marker) > _TAB
    if item and (is_code or not item.opens_with):
        start = marker + " "
    return width(start) - width(start[: start.rfind(">") + 1])
