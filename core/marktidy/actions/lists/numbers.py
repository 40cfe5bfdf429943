"""Gives list items other numbers, and moves their content where a marker's width changes."""

import re
from collections.abc import Iterable

from marktidy.actions.lists.items import Item
from marktidy.document import Document, Edit
from marktidy.document.editing import edit_within_line
from marktidy.document.lines import BOM

# A tenth digit would make plain text of the item.
_MAX_NUMBER = 999_999_999
_TAB = 4


def numbering_edits(document: Document, numbers: Iterable[tuple[Item, int]]) -> list[Edit]:
    """The edits that give each item its number. The items may be nested in one another."""
    lines: dict[int, str] = {}
    # From the inside out, so that the columns of the markers still to come stay true.
    in_order = sorted(numbers, key=lambda pair: (pair[0].line, pair[0].column))
    for item, number in reversed(in_order):
        start = item.text[: item.column] + marker_for(item, number)
        first = lines.get(item.line, item.text)
        lines[item.line] = start + first[item.content_column :]
        content = {
            line: lines.get(line, document.lines[line]) for line in range(item.line + 1, item.end)
        }
        lines |= moved_content(document, item, start, content)
    return [
        edit_within_line(line, document.lines[line], text)
        for line, text in sorted(lines.items())
        if text != document.lines[line]
    ]


def marker_for(item: Item, number: int) -> str:
    """The item's marker with another number, and the space after it."""
    digits = len(item.marker) - 1 if item.marker.startswith("0") else 1
    marker = f"{min(number, _MAX_NUMBER):0{digits}}{item.marker[-1]}"
    gap = item.text[item.column + len(item.marker) : item.content_column]
    # Text set off by several spaces keeps its column. From five on they indent code.
    if gap in ("  ", "   ", "    ") and item.opens_with:
        return (marker + " ").ljust(min(len(item.marker + gap), len(marker) + _TAB))
    return marker + gap


def moved_content(
    document: Document, item: Item, start: str, content: dict[int, str]
) -> dict[int, str]:
    """The item's further lines, as they must be when its first begins with `start`."""
    old, new = _indent_under(item.text[: item.content_column], item), _indent_under(start, item)
    if old == new:
        return {}
    quotes = item.text.count(">", 0, item.column)
    lead = re.compile(rf"((?:[ \t]*+>){{{quotes}}})([ \t]*+)(?=.)")
    # Lines with less indent only continue a paragraph, wherever they start.
    inside = {
        line: found
        for line, text in content.items()
        if (found := lead.match(text)) and _width(found[0]) - _width(found[1]) >= old
    }
    least = min(inside.values(), key=lambda found: _width(found[0]), default=None)
    if least is None:
        return {}
    # Content that is indented by a whole tab stop is inside under `9.` and `10.` alike.
    outer = _indent_under(item.text[: item.column], None)
    is_by_tab_stop = _width(least[0]) - _width(least[1]) == outer + _TAB
    is_meant = old < outer + _TAB or "\t" in least[2] or document.flavor.spelling.list_indent
    if is_by_tab_stop and is_meant and new <= outer + _TAB:
        return {}
    return {line: _shifted(found, old, new) for line, found in inside.items()}


def _shifted(lead: re.Match[str], old: int, new: int) -> str:
    """The line with its new indent. Tabs past the old one are content, as in a Makefile."""
    quotes, rest = lead[1], lead.string[lead.end(1) :]
    while "\t" in rest[:old]:
        before, _, after = rest.partition("\t")
        rest = before + " " * (_TAB - _width(quotes + before) % _TAB) + after
    return quotes + " " * new + rest[old:]


def _indent_under(start: str, item: Item | None) -> int:
    """The columns from the last quote marker to the content of an item that begins so."""
    marker = start.rstrip(" \t")
    is_code = _width(start) - _width(marker) > _TAB
    if item and (is_code or not item.opens_with):
        start = marker + " "
    return _width(start) - _width(start[: start.rfind(">") + 1])


def _width(text: str) -> int:
    return len(text.removeprefix(BOM).expandtabs(_TAB))
