"""Takes a long list out of the item that holds it, so that its items are blocks of their own."""

from typing import NamedTuple
from weakref import WeakValueDictionary

from marktidy.document import Block
from marktidy.document.blocks import Node
from marktidy.document.lines import is_blank
from marktidy.document.pausing import pause_point
from marktidy.document.queries import per_block
from marktidy.document.structure import parse_window
from marktidy.flavors import Flavor
from marktidy.patterns import regex
from marktidy.render.lists import is_loose
from marktidy.render.regions import as_one_block
from marktidy.render.slices import LONG, cuts

_MARKER = regex(r"([ \t]+)[0-9]*([-+*.)])")


class _Slice(list[Block]):
    """A list that can be referred to weakly."""


# The block before an edit keeps its slices alive until the one after it has taken them.
_slices = WeakValueDictionary[tuple[Flavor, str], _Slice]()


class NestedList(NamedTuple):
    # The block, with one item at `line`, of `stand_in_lines` lines, for all but the list's ends.
    frame: Block
    line: int
    stand_in_lines: int
    items: list[Block]
    slices: list[_Slice]


@per_block
def nested_list(block: Block) -> NestedList | None:
    lines = block.lines
    if len(lines) <= LONG or block.nodes[0].kind != "item":
        return None
    starts = [item.start for item in _longest_list(block)[1:]]
    if len(starts) < 2 or starts[-1] - starts[0] <= LONG:
        return None
    first, last = starts[0], starts[-1]
    marker = _MARKER.match(lines[first])
    assert marker
    slices = []
    for start, end in cuts([lines[start] for start in starts[:-1]]):
        text = "\n".join(lines[starts[start] : starts[end]])
        if (own := _slices.get((block.flavor, text))) is None:
            if (own := _parsed(text, marker[1], end - start, block.flavor)) is None:
                return None
            _slices[block.flavor, text] = own
        slices.append(own)
    items = [item for own in slices for item in own]
    # The last of them has an item after it too.
    stand_in = [f"{marker[0]} x", *[""] * is_loose([*items, items[0]])]
    frame = as_one_block([*lines[:first], *stand_in, *lines[last:]], block)
    return NestedList(frame, first, len(stand_in), items, slices)


def _longest_list(block: Block) -> list[Node]:
    """Items that follow each other, with the same indentation and the same kind of marker."""
    lists: list[list[Node]] = [[]]
    latest: dict[tuple[str, ...], list[Node]] = {}
    for node in block.nodes:
        if node.kind == "footnote_definition":
            return []
        if node.kind == "item" and (marker := _MARKER.match(block.lines[node.start])):
            items = latest.get(kind := marker.groups())
            if items and items[-1].start == node.start:
                continue
            if not (items and all(map(is_blank, block.lines[items[-1].end : node.start]))):
                lists.append(items := [])
                latest[kind] = items
            items.append(node)
    return max(lists, key=lambda items: items[-1].start - items[0].end if items else 0)


def _parsed(text: str, indent: str, items: int, flavor: Flavor) -> _Slice | None:
    """None where the lines might mean something else without their indentation."""
    pause_point()
    lines = text.split("\n")
    has_moved_tabs = "\t" in text and len(indent.expandtabs(4)) % 4
    if has_moved_tabs or not all(line.startswith(indent) or is_blank(line) for line in lines):
        return None
    blocks = parse_window([line.removeprefix(indent) for line in lines], 0, len(lines), flavor)
    is_same = sum(node.top_level for block in blocks for node in block.nodes) == items
    return _Slice(blocks) if is_same else None
