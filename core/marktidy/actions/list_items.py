"""The items of a list as they are written: their markers, task boxes and neighbours."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document import Block, Document, Node
from marktidy.document.blocks import CONTAINERS
from marktidy.document.prefixes import CONTAINER_MARKER, container_prefix
from marktidy.document.verbatim import verbatim

_MARKER = re.compile(rf"({CONTAINER_MARKER})[ \t]*")
_BOX = re.compile(r"\[[ xX]\](?:[ \t]+|$)")


class Item(NamedTuple):
    line: int
    end: int  # exclusive
    # The first line, in which the columns count.
    text: str
    column: int
    marker: str
    content_column: int
    # The kind of what follows the marker on its line, or "" where nothing does.
    opens_with: str
    # The container that holds the list. Lines count from the start of the block.
    parent: Node | None

    @property
    def number(self) -> int | None:
        return int(self.marker[:-1]) if len(self.marker) > 1 else None

    @property
    def box(self) -> str:
        """The task box with the space after it, if there is one."""
        found = _BOX.match(self.text, self.content_column)
        return found[0] if found else ""


def items_around(document: Document, line: int) -> list[Item]:
    """Outermost first. In display math there are none, whatever the parser makes of a `- x`."""
    if verbatim(document).at(line):
        return []
    return [item for item in _items_in(document.block_at(line)) if item.line <= line < item.end]


def items_starting_on(document: Document, lines: range) -> list[Item]:
    first, last = document.block_index_at(lines[0]), document.block_index_at(lines[-1])
    regions = verbatim(document)
    return [
        item
        for block in document.blocks[first : last + 1]
        for item in _items_in(block)
        if item.line in lines and not regions.at(item.line)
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


def _candidates(document: Document, item: Item, step: int) -> Iterator[Item]:
    """The items with the same parent, going down from `item` or, with a `step` of -1, up."""
    blocks, index = document.blocks, document.block_index_at(item.line)
    if item.parent:
        siblings = [other for other in _items_in(blocks[index]) if other.parent == item.parent]
        yield from siblings[siblings.index(item) :: step][1:]
        return
    # Each item of a top-level list starts a block.
    while 0 <= (index := index + step) < len(blocks):
        first = next(_items_in(blocks[index]), None)
        if first is None or first.parent:
            return
        yield first


def _are_neighbours(document: Document, upper: Item, lower: Item) -> bool:
    between = document.lines[upper.end : lower.line]
    return upper.marker[-1] == lower.marker[-1] and not any(line.strip(" \t>") for line in between)


def _items_in(block: Block) -> Iterator[Item]:
    around: list[Node] = []
    for node, following in zip(block.nodes, [*block.nodes[1:], None], strict=False):
        while around and around[-1].end <= node.start:
            around.pop()
        if node.kind == "item":
            text = block.lines[node.start]
            # Items that open on this line around this one have the markers before its own.
            outer = sum(other.kind == "item" and other.start == node.start for other in around)
            markers = _MARKER.finditer(container_prefix(text))
            own = [found for found in markers if found[1][0] not in ">["][outer : outer + 1]
            for found in own:
                yield Item(
                    line=block.start + node.start,
                    end=block.start + node.end,
                    text=text,
                    column=found.start(),
                    marker=found[1],
                    content_column=found.end(),
                    opens_with=following.kind
                    if following and following.start == node.start
                    else "",
                    parent=around[-1] if around else None,
                )
        if node.kind in CONTAINERS:
            around.append(node)
