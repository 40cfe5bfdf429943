"""Cuts a long table or list into slices, so that a keystroke in one spares the others.

A slice is a block, so `per_block` keeps what is known about it. The block that an edit puts in a
long one's place gets the very same slices where its lines are the same.
"""

import re
from collections.abc import Iterable, Iterator
from weakref import WeakValueDictionary
from zlib import crc32

from marktidy.document import Block, Document
from marktidy.document.blocks import Node
from marktidy.document.caching.queries import per_block, query
from marktidy.flavors import Flavor

# Lines of a block, or items of a list.
LONG = 256
LONGEST_SLICE = 128
_SHORTEST = 8
# A prime, since the low bits of the checksums of similar lines are alike.
_USUAL = 31


class _Slice(Block):
    __slots__ = ("__weakref__",)


# A slice lasts as long as a block that has it, or a result that has such a block.
_in_use = WeakValueDictionary[tuple[object, ...], _Slice]()


def slice_of(lines: list[str], flavor: Flavor, *nodes: Node) -> Block:
    return _in_use.setdefault((flavor, *nodes, *lines), _Slice(0, lines, list(nodes), flavor))


def slice_from(item: Block) -> Block:
    """Stands for the items from this one on, which are blocks already.

    Kept on the item itself, a result would hold replaced items, and those theirs, without end.
    """
    return _in_use.setdefault((id(item),), _Slice(0, [], [], item.flavor))


def cuts(lines: Iterable[str]) -> Iterator[tuple[int, int]]:
    """The start and end of each run. Content decides, so that a new line moves no later cut."""
    start = end = 0
    for end, line in enumerate(lines, 1):
        if end - start > _SHORTEST and (
            crc32(line.encode("utf-8", "replace")) % _USUAL == 0 or end - start == LONGEST_SLICE
        ):
            yield start, end
            start = end
    if start < end:
        yield start, end


@per_block
def table_slices(block: Block) -> list[Block]:
    """Empty unless the block is one long table. Each but the first has two lines added, as head."""
    if len(block.lines) <= LONG or len(block.nodes) != 1 or block.nodes[0].kind != "table":
        return []
    lines, [table] = block.lines, block.nodes
    body = table.start + 2
    # The real header may be very long.
    head = [re.sub("[-:]+", "x", lines[body - 1]), lines[body - 1]]
    slices = []
    for start, end in cuts(lines[body : table.end]):
        above = head if start else lines[:body]
        own = above + lines[body + start : body + end]
        node = Node("table", len(above) - 2, len(own), True)
        below = lines[table.end :] if body + end == table.end else []
        slices.append(slice_of(own + below, block.flavor, node))
    return slices


@query
def keep_table_slices(document: Document) -> object:
    """Its last result holds an edited table's slices until the new table has taken them."""
    return _table_slices.everywhere(document)


@per_block
def _table_slices(block: Block) -> list[Block]:
    """`everywhere` does not share its results with a function's other callers."""
    return table_slices(block) if len(block.lines) > LONG else []
