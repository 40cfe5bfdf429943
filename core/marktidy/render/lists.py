"""Puts top-level lists together again from their items, each of which is a block of its own."""

from itertools import pairwise
from typing import NamedTuple

from marktidy.document import Block
from marktidy.document.lines import is_blank
from marktidy.document.markdown_parser import parse_events
from marktidy.document.pausing import pause_point
from marktidy.document.queries import per_block
from marktidy.patterns import regex
from marktidy.render.placement import Placement
from marktidy.render.rewriting import markdown_of
from marktidy.render.slices import LONGEST_SLICE, cuts

# The character that all markers of one list share.
_DELIMITER = regex(r"\ufeff?[ \t]*[0-9]*(.)")
_LINK_DEFINITION = regex(r" {0,3}\[")


class Run(NamedTuple):
    """A slice of a list."""

    items: list[Block]
    is_loose: bool
    goes_on: bool


def runs_of_list(blocks: list[Block], start: int) -> list[Run]:
    """The list whose item ends `blocks[start]`, or else that block alone."""
    if start + 1 == len(blocks) or not continues_list(blocks[start], blocks[start + 1]):
        return [Run([blocks[start]], is_loose=False, goes_on=False)]
    runs: list[Run] = []
    while not runs or runs[-1].goes_on:
        runs.append(_run(blocks[start], blocks[start + 1 : start + 1 + LONGEST_SLICE]))
        start += len(runs[-1].items)
    return runs


def continues_list(above: Block, below: Block) -> bool:
    return "" != _delimiters(above)[1] == _delimiters(below)[0]


def is_loose(items: list[Block]) -> bool:
    """Whether a blank line stands between two of the items, or between two blocks of one."""
    # An item of one line has no blank one.
    return any(len(item.lines) > 1 and _ends_in_gap(item) for item in items[:-1]) or any(
        len(item.lines) > 1 and _is_loose_inside(item) for item in items
    )


@per_block
def _run(first: Block, following: list[Block]) -> Run:
    pause_point()
    items = [first]
    for above, below in pairwise([first, *following]):
        if not continues_list(above, below):
            break
        items.append(below)
    _, end = next(cuts(item.lines[0] for item in items))
    return Run(items[:end], is_loose(items[: end + 1]), goes_on=end < len(items))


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
