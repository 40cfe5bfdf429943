"""Puts top-level lists together again from their items, each of which is a block of its own."""

from typing import NamedTuple

from marktidy.document import Block
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import per_block
from marktidy.document.lines import is_blank
from marktidy.document.parsing.markdown_parser import parse_events
from marktidy.patterns import regex
from marktidy.render.placement import Placement
from marktidy.render.sites.rewriting import markdown_of
from marktidy.render.slices import LONG, LONGEST_SLICE, cuts, slice_from

# The character that all markers of one list share.
_DELIMITER = regex(r"\ufeff?[ \t]*[0-9]*(.)")
_LINK_DEFINITION = regex(r" {0,3}\[")


class Run(NamedTuple):
    """Some items of a list, and the slice that keeps what is known about them."""

    slice: Block
    items: list[Block]
    is_loose: bool


def runs_of_list(blocks: list[Block], start: int) -> list[Run]:
    """The list whose item ends `blocks[start]`, or else that block.

    A short list is one run. A long one's first item is a run by itself.
    """
    first, end = blocks[start], start + 1
    while end < len(blocks) and continues_list(blocks[end - 1], blocks[end]):
        end += 1
        if end - start > LONG:
            head = Run(first, [first], is_loose(blocks[start : start + 2]))
            return [head, *_kept(first, _runs_from(blocks, start + 1))]
    return [Run(first, blocks[start:end], end > start + 1 and is_loose(blocks[start:end]))]


def continues_list(above: Block, below: Block) -> bool:
    return "" != _delimiters(above)[1] == _delimiters(below)[0]


def is_loose(items: list[Block]) -> bool:
    """Whether a blank line stands between two of the items, or between two blocks of one."""
    # An item of one line has no blank one.
    return any(len(item.lines) > 1 and _ends_in_gap(item) for item in items[:-1]) or any(
        len(item.lines) > 1 and _is_loose_inside(item) for item in items
    )


def _runs_from(blocks: list[Block], start: int) -> list[Run]:
    runs, goes_on = [], True
    while goes_on:
        pause_point()
        own = slice_from(blocks[start])
        items, loose, goes_on = _run(own, blocks[start : start + LONGEST_SLICE + 1])
        runs.append(Run(own, items, loose))
        start += len(items)
    return runs


@per_block
def _run(_slice: Block, ahead: list[Block]) -> tuple[list[Block], bool, bool]:
    """The items up to the first cut, whether they are loose, and whether the list goes on."""
    _, cut = next(cuts(block.lines[0] for block in ahead))
    items = ahead[:1]
    for below in ahead[1 : cut + 1]:
        if not continues_list(items[-1], below):
            break
        items.append(below)
    return items[:cut], is_loose(items), len(items) > cut


@per_block
def _kept(_first: Block, runs: list[Run]) -> list[Run]:
    """A list's first item holds its slices."""
    return runs


@per_block
def _delimiters(block: Block) -> tuple[str, str]:
    """Of the item that starts the block, and of the one that ends it. Empty where none does."""
    if not block.nodes or block.nodes[0].kind != "item":
        return "", ""
    item = block.nodes[0]
    delimiter = found[1] if (found := _DELIMITER.match(block.lines[item.start])) else ""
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
    lines = markdown_of(item, Placement(), strict=False)[0].split("\n")[:end]
    # Some blank lines count only once another item follows.
    events, _ = parse_events("\n".join([*lines, lines[item.nodes[0].start]]))
    return 'tight="false"' in next((event[2] for event in events if event[0] == "list"), "")
