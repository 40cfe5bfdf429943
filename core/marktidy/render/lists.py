"""Puts top-level lists together again from their items, each of which is a block of its own."""

from marktidy.document import Block
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import per_block
from marktidy.document.lines import is_blank
from marktidy.document.parsing.markdown_parser import parse_events
from marktidy.patterns import LIST_MARKER, regex
from marktidy.render.placement import Placement
from marktidy.render.sites.rewriting import markdown_of

_ITEMS_BETWEEN_PAUSES = 256
_MARKER = regex(rf"\ufeff?[ \t]*{LIST_MARKER}")
_LINK_DEFINITION = regex(r" {0,3}\[")


def list_items(blocks: list[Block], start: int) -> list[Block]:
    """The block at `start`, and the blocks below it that are items of the same list."""
    end = start + 1
    while end < len(blocks) and continues_list(blocks[end - 1], blocks[end]):
        if end % _ITEMS_BETWEEN_PAUSES == 0:
            pause_point()
        end += 1
    return blocks[start:end]


def continues_list(above: Block, below: Block) -> bool:
    return "" != _delimiters(above)[1] == _delimiters(below)[0]


def is_loose(items: list[Block]) -> bool:
    """Whether a blank line stands between two of the items, or between two blocks of one."""
    return any(map(_ends_in_gap, items[:-1])) or any(map(_is_loose_inside, items))


@per_block
def _delimiters(block: Block) -> tuple[str, str]:
    """The last character of the marker, which a list's items share, at the block's start and end.

    Each is empty where the block does not start, or end, with an item.
    """
    if not block.nodes or block.nodes[0].kind != "item":
        return "", ""
    item = block.nodes[0]
    delimiter = found[0][-1] if (found := _MARKER.match(block.lines[item.start])) else ""
    is_followed = any(node.top_level for node in block.nodes[1:]) or any(
        map(_LINK_DEFINITION.match, block.lines[item.end :])
    )
    return delimiter, "" if is_followed else delimiter


@per_block
def _ends_in_gap(item: Block) -> bool:
    # A blank line in a code block that was never closed belongs to the code.
    return is_blank(item.lines[-1]) and (
        item.nodes[-1].kind != "code_block" or _parses_loose(item, len(item.lines))
    )


@per_block
def _is_loose_inside(item: Block) -> bool:
    end = item.nodes[0].end
    return any(map(is_blank, item.lines[:end])) and _parses_loose(item, end)


def _parses_loose(item: Block, end: int) -> bool:
    pause_point()
    lines = markdown_of(item, Placement(), strict=False)[0].split("\n")[:end]
    # Some blank lines count only once another item follows.
    events, _ = parse_events("\n".join([*lines, lines[item.nodes[0].start]]))
    return 'tight="false"' in next((event[2] for event in events if event[0] == "list"), "")
