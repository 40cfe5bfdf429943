"""The items of a list as they are written: their markers, task boxes and neighbours."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from marktidy.document import Block, Document, Edit, Node, Span
from marktidy.document.blocks import CONTAINERS
from marktidy.document.caching.queries import per_block
from marktidy.document.editing import edit_within_line
from marktidy.document.prefixes import (
    CONTAINER_MARKER,
    container_prefix,
    continuation_prefix,
    has_text,
)
from marktidy.document.verbatim import verbatim
from marktidy.patterns import LIST_MARKER, regex

_MARKER = regex(rf"({CONTAINER_MARKER})[ \t]*")
# A sign in the box is a task's state to Obsidian and GitLab, as in `[/]`, `[-]` and `[~]`.
BOX = r"\[(?:[xX]|[^\w\[\]\\])\]"
_BOX = regex(rf"{BOX}(?:[ \t]+|$)")
_LETTERED_BOX = regex(r"\[[^\[\]]\](?:[ \t]+|$)")
_ONLY_A_MARKER = regex(rf"[ \t>]*{LIST_MARKER}[ \t]*")
# What stands in for the text of an item that has none yet.
_PLACEHOLDER = "x"


class Item(NamedTuple):
    line: int
    end: int  # exclusive
    # The first line, in which the columns count.
    text: str
    column: int
    marker: str
    content_column: int
    # The task box with the space after it, if there is one.
    box: str
    # The kind of what follows the marker on its line, or "" where nothing does.
    opens_with: str
    # The container that holds the list. Lines count from the start of the block.
    parent: Node | None

    @property
    def number(self) -> int | None:
        return int(self.marker[:-1]) if len(self.marker) > 1 else None

    @property
    def indent(self) -> str:
        """What stands before the marker of a further item of this list."""
        return continuation_prefix(self.text[: self.column])

    @property
    def gap(self) -> str:
        """The spaces after the marker."""
        return self.text[self.column + len(self.marker) : self.content_column]

    @property
    def text_column(self) -> int:
        """Where the words start, after the marker and the box."""
        return self.content_column + len(self.box)


def with_placeholders(document: Document, lines: range) -> tuple[Document, dict[int, str]]:
    """The document with text on a list's lines that are only a marker, and that text by line.

    Under a line of text, the parser takes a lone `-` for an underline and a lone `1.` for a word.
    """
    added = {
        line: _PLACEHOLDER if text[-1] in " \t" else f" {_PLACEHOLDER}"
        for line in lines
        if _ONLY_A_MARKER.fullmatch(text := document.lines[line]) and items_around(document, line)
    }
    if not added:
        return document, added
    ends = {line: Span.caret(document.end_of(line)) for line in added}
    return document.draft(Edit(ends[line], text) for line, text in added.items()), added


def items_around(document: Document, line: int) -> list[Item]:
    """The items that hold the line, outermost first. Display math has none."""
    if verbatim(document).at(line):
        return []
    block = document.block_at(line)
    offset = line - block.start
    return [_placed(item, block) for item in _items_in(block) if item.line <= offset < item.end]


def items_starting_on(document: Document, lines: range) -> list[Item]:
    regions = verbatim(document)
    return [
        _placed(item, block)
        for block in document.blocks_in(lines.start, lines.stop)
        for item in _items_in(block)
        if (line := block.start + item.line) in lines and not regions.at(line)
    ]


def items_after(document: Document, item: Item) -> Iterator[Item]:
    """The later items of the same list."""
    for other in _candidates(document, item, 1):
        if not _are_neighbours(document, item, other):
            return
        yield (item := other)


def items_before(document: Document, item: Item) -> Iterator[Item]:
    """The earlier items of the same list, nearest first."""
    for other in _candidates(document, item, -1):
        if not _are_neighbours(document, other, item):
            return
        yield (item := other)


def item_above(document: Document, item: Item) -> Item | None:
    """The item before this one at its level, even if another marker makes it another list's."""
    above = next(_candidates(document, item, -1), None)
    return above if above and are_blank(document.lines[above.end : item.line]) else None


def outer_item(document: Document, item: Item) -> Item | None:
    """The item whose sublist this one is in, with no quote between them."""
    if not (item.parent and item.parent.kind == "item"):
        return None
    around = items_around(document, item.line)
    return around[around.index(item) - 1]


def last_subitem(document: Document, item: Item) -> Item | None:
    """The last item of the sublist that the item ends with."""
    lines = range(item.end - 1, item.line - 1, -1)
    around = items_around(document, next(at for at in lines if has_text(document.lines[at])))
    inner = around[around.index(item) + 1 :] if item in around else []
    return inner[0] if inner and outer_item(document, inner[0]) else None


def are_blank(lines: list[str]) -> bool:
    return not any(map(has_text, lines))


def line_edits(document: Document, new_lines: dict[int, str]) -> list[Edit]:
    """The edits that give these lines their new text."""
    return [
        edit_within_line(line, document.lines[line], text)
        for line, text in sorted(new_lines.items())
        if text != document.lines[line]
    ]


def nodes_around(document: Document, lines: range) -> list[tuple[str, int, int]]:
    """The kind, start and end of each node on these lines, and down to the next text after them."""
    below = range(lines.stop, len(document.lines))
    end = next((line for line in below if has_text(document.lines[line])), lines[-1])
    return [
        (node.kind, block.start + node.start, block.start + node.end)
        for block in document.blocks_in(lines.start, end + 1)
        for node in block.nodes
        if lines.start <= block.start + node.start <= end
    ]


def _candidates(document: Document, item: Item, step: int) -> Iterator[Item]:
    """The items with the same parent, going down from `item` or, with a `step` of -1, up."""
    blocks, index = document.blocks, document.block_index_at(item.line)
    if item.parent:
        block = blocks[index]
        siblings = _items_by_parent(block)[item.parent]
        own = bisect_left(siblings, item.line - block.start, key=attrgetter("line"))
        yield from (_placed(other, block) for other in siblings[own::step][1:])
        return
    # Each item of a top-level list starts a block.
    while 0 <= (index := index + step) < len(blocks):
        items = _items_in(blocks[index])
        if not items or items[0].parent:
            return
        yield _placed(items[0], blocks[index])


def _are_neighbours(document: Document, upper: Item, lower: Item) -> bool:
    between = document.lines[upper.end : lower.line]
    return upper.marker[-1] == lower.marker[-1] and are_blank(between)


def _placed(item: Item, block: Block) -> Item:
    return item._replace(line=block.start + item.line, end=block.start + item.end)


@per_block
def _items_by_parent(block: Block) -> dict[Node | None, list[Item]]:
    found: dict[Node | None, list[Item]] = {}
    for item in _items_in(block):
        found.setdefault(item.parent, []).append(item)
    return found


@per_block
def _items_in(block: Block) -> list[Item]:
    """The block's items, with lines counted from its start."""
    items = []
    box_pattern = _LETTERED_BOX if block.flavor.syntax.lettered_tasks else _BOX
    around: list[Node] = []
    for node, following in zip(block.nodes, [*block.nodes[1:], None], strict=False):
        while around and around[-1].end <= node.start:
            around.pop()
        if node.kind == "item" and (marker := _marker_of(node, around, block.lines[node.start])):
            inside = following if following and following.start == node.start else None
            box = box_pattern.match(block.lines[node.start], marker.end())
            items.append(
                Item(
                    line=node.start,
                    end=node.end,
                    text=block.lines[node.start],
                    column=marker.start(),
                    marker=marker[1],
                    content_column=marker.end(),
                    box=box[0] if box else "",
                    opens_with=inside.kind if inside else "",
                    parent=around[-1] if around else None,
                )
            )
        if node.kind in CONTAINERS:
            around.append(node)
    return items


def _marker_of(item: Node, around: list[Node], text: str) -> re.Match[str] | None:
    """The item's own marker, which follows those of the outer items that open on its line."""
    outer = sum(other.kind == "item" and other.start == item.start for other in around)
    markers = _MARKER.finditer(container_prefix(text))
    return next(islice((found for found in markers if found[1][0] not in ">["), outer, None), None)
