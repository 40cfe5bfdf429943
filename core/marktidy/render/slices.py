"""Cuts a long table or list into slices, so that a keystroke in one spares the others."""

import re
from collections.abc import Iterator, Sequence
from zlib import crc32

from marktidy.document import Block
from marktidy.document.blocks import Node
from marktidy.document.queries import per_block
from marktidy.flavors import Flavor

# Lines of a block, or items of a list.
LONG = 256
# A prime, since the low bits of the checksums of similar lines are alike.
_USUAL = 31
_SHORTEST = 8
_LONGEST = 128


def cuts(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The start and end of each run. Content decides, so that a new line moves no later cut."""
    start = 0
    for end, line in enumerate(lines, 1):
        if end - start == _LONGEST or (
            crc32(line.encode("utf-8", "replace")) % _USUAL == 0 and end - start > _SHORTEST
        ):
            yield start, end
            start = end
    if start < len(lines):
        yield start, len(lines)


@per_block
def table_slices(block: Block) -> list[tuple[str, ...]]:
    """The lines of each slice, as a table by itself. Empty unless the block is one long table."""
    if len(block.lines) <= LONG or len(block.nodes) != 1 or block.nodes[0].kind != "table":
        return []
    head, delimiters, *rows = block.lines[block.nodes[0].start : block.nodes[0].end]
    # Later slices need a header only to be a table, and the real one may be very long.
    bare = re.sub("[-:]+", "x", delimiters)
    return [(bare if start else head, delimiters, *rows[start:end]) for start, end in cuts(rows)]


def as_table(lines: tuple[str, ...], flavor: Flavor) -> Block:
    return Block(0, list(lines), [Node("table", 0, len(lines), True)], flavor)
