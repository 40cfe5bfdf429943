"""Makes a list that lands at the start of an item into items of the list that is there."""

import re
from typing import NamedTuple

from marktidy.document import Document, Span
from marktidy.document.lines import BOM, is_blank
from marktidy.document.prefixes import container_prefix, continuation_prefix, has_text
from marktidy.from_html.emitter.writer import prefixed
from marktidy.patterns import LIST_MARKER, regex

_ITEM_START = regex(rf"^({LIST_MARKER}(?: {{1,4}}|$))", re.MULTILINE)
_LAST_MARKER = regex(rf"({LIST_MARKER})( {{0,4}})$")
_BOX = regex(r"\[[ xX]\] ")


class _Marker(NamedTuple):
    """How the items of a list start."""

    column: int
    number: int | None
    # The bullet, or what follows the number, with the spaces after it.
    ending: str
    is_task: bool

    def of_item(self, index: int) -> str:
        return self.ending if self.number is None else f"{self.number + index}{self.ending}"


def as_items(markdown: str, following: str, document: Document, span: Span) -> str | None:
    """The text for a list and the blocks that follow it, or None where they join no list."""
    leading, *parts = _ITEM_START.split(markdown)
    (first, start), (last, end) = span
    line, tail = document.lines[first], document.lines[last][end:]
    head, own = line[:start].removeprefix(BOM), _marker_on(document, first)
    if leading or not parts or any(map(_is_outside_items, parts[1::2])):
        return None
    indent = document.flavor.spelling.list_indent
    if own and start > own.column:
        # The line keeps its marker and its box for the first item, and its text gets new ones.
        opening = line[own.column : start]
        box = opening[len(own.of_item(0)) :]
        if box and not _BOX.fullmatch(box):
            return None
        text = _with_markers(parts, own._replace(is_task=bool(box)), 0, indent)
        text = text[len(opening) :] + following
        if not is_blank(tail):
            text += ("\n\n" if following else "\n") + own.of_item(len(parts) // 2) + box
        return prefixed(text, continuation_prefix(line[: own.column]))
    if own and first == last and start == end and not line[: own.column].strip(BOM + " \t>"):
        text = _with_markers(parts, own, 0, indent) + following + "\n" * bool(following)
        outer = line[: own.column].removeprefix(BOM)
        return outer[len(head) :] + prefixed(text, outer) + "\n" + head
    above = _marker_above(document, first, start) if not has_text(head + tail) else None
    if above and (above.number is None) == (not parts[0][0].isdigit()):
        return prefixed(_with_markers(parts, above, 1, indent) + following, head)
    return None


def _is_outside_items(body: str) -> bool:
    return any(line and line[0] not in " \t" for line in body.split("\n")[1:])


def _marker_on(document: Document, number: int) -> _Marker | None:
    """The marker of the innermost item that starts on the line."""
    line = document.lines[number]
    prefix = container_prefix(line)
    found = _LAST_MARKER.search(prefix)
    is_item = any(
        node.kind == "item" and node.start == number for node in document.nodes_at(number)
    )
    # Under a line of text, an item that is still empty is none to the parser.
    if found is None or not (is_item or prefix == line):
        return None
    marker, gap = found.groups()
    value = int(marker[:-1]) if marker[:-1] else None
    is_task = _BOX.match(line, len(prefix)) is not None
    return _Marker(found.start(), value, marker[-1] + (gap or " "), is_task)


def _marker_above(document: Document, line: int, column: int) -> _Marker | None:
    """The marker of the item that ends just above an empty line, unless text follows below."""
    below = document.lines[line + 1] if line + 1 < len(document.lines) else ""
    if not line or (has_text(below) and not _marker_on(document, line + 1)):
        return None
    items = [node for node in document.nodes_at(line - 1) if node.kind == "item"]
    markers = (_marker_on(document, item.start) for item in items if item.end == line)
    return next((marker for marker in markers if marker and marker.column == column), None)


def _with_markers(parts: list[str], marker: _Marker, first_index: int, least_indent: int) -> str:
    """The items with new markers. `parts` are each item's old marker and its text, in turn."""
    items = []
    for index, (old, body) in enumerate(zip(parts[::2], parts[1::2], strict=True), first_index):
        new = marker.of_item(index)
        old_indent = max(len(old), len(old.strip()) + 1, least_indent)
        body = re.sub(rf"\n {{1,{old_indent}}}", "\n" + " " * max(len(new), least_indent), body)
        items.append(new + ("[ ] " if marker.is_task and not _BOX.match(body) else "") + body)
    return "".join(items)
