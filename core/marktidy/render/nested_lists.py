"""Takes a long list out of the item that holds it, so that its items are blocks of their own."""

from typing import NamedTuple

from marktidy.document import Block
from marktidy.document.blocks import Node
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import per_block
from marktidy.document.lines import is_blank
from marktidy.document.parsing.structure import parse_window
from marktidy.patterns import regex
from marktidy.render.lists import Run, is_loose
from marktidy.render.sites.regions import as_one_block
from marktidy.render.slices import LONG, cuts, slice_of

_MARKER = regex(r"([ \t]+)[0-9]*([-+*.)])")


class NestedList(NamedTuple):
    # The block, with one item at `line`, of `stand_in_lines` lines, for all but the list's ends.
    frame: Block
    line: int
    stand_in_lines: int
    runs: list[Run]


@per_block
def nested_list(block: Block) -> NestedList | None:
    lines, (starts, slices) = block.lines, _sliced(block)
    if not slices:
        return None
    first, last = starts[0], starts[-1]
    marker = _MARKER.match(lines[first])
    assert marker
    runs = []
    for own, items in slices:
        if not (parsed := _parsed(own, marker[1], items)):
            return None
        runs.append(Run(own, *parsed))
    stand_in = [f"{marker[0]} x", *[""] * any(run.is_loose for run in runs)]
    frame = as_one_block([*lines[:first], *stand_in, *lines[last:]], block)
    return NestedList(frame, first, len(stand_in), runs)


@per_block
def _sliced(block: Block) -> tuple[list[int], list[tuple[Block, int]]]:
    """The lines of the items after the first, and each slice with its number of items.

    It is kept by itself so that the slices outlast a pause in their parsing.
    """
    lines = block.lines
    if len(lines) <= LONG or block.nodes[0].kind != "item":
        return [], []
    starts = [item.start for item in _longest_list(block)[1:]]
    if len(starts) < 2 or starts[-1] - starts[0] <= LONG:
        return [], []
    return starts, [
        (slice_of(lines[starts[start] : starts[end]], block.flavor), end - start)
        for start, end in cuts([lines[start] for start in starts[:-1]])
    ]


def _longest_list(block: Block) -> list[Node]:
    """Items that follow each other, with the same indentation and the same kind of marker."""
    lines = block.lines
    lists: list[list[Node]] = [[]]
    latest: dict[tuple[str, ...], list[Node]] = {}
    for node in block.nodes:
        if node.kind == "item" and (marker := _MARKER.match(lines[node.start])):
            items = latest.get(kind := marker.groups())
            if items and items[-1].end == node.start:
                items.append(node)
            elif not items or not all(map(is_blank, lines[items[-1].end : node.start])):
                latest[kind] = [node]
                lists.append(latest[kind])
            elif items[-1].start != node.start:
                items.append(node)
        elif node.kind == "footnote_definition":
            return []
    return max(lists, key=lambda items: items[-1].start - items[0].end if items else 0)


@per_block
def _parsed(own: Block, indent: str, items: int) -> tuple[list[Block], bool] | None:
    """The items, and whether they are loose. None where they may depend on their indentation."""
    pause_point()
    has_moved_tabs = "\t" in own.source and len(indent.expandtabs(4)) % 4
    if has_moved_tabs or not all(line.startswith(indent) or is_blank(line) for line in own.lines):
        return None
    lines = [line.removeprefix(indent) for line in own.lines]
    blocks = parse_window(lines, 0, len(lines), own.flavor)
    if sum(node.top_level for block in blocks for node in block.nodes) != items:
        return None
    # The last of them has an item after it too.
    return blocks, is_loose([*blocks, blocks[0]])
