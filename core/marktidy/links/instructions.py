"""The places in a page that a site fills with more than the source has: includes, components."""

import re
from bisect import bisect_left
from typing import NamedTuple

from marktidy.document import Block, Document
from marktidy.document.caching.queries import per_block, query
from marktidy.document.inline.inlines import inlines
from marktidy.document.source_map import source_map
from marktidy.document.verbatim import verbatim
from marktidy.links.mentions import Mention, links_in

# The kinds of mention that a reader follows, and that bring nothing in.
KINDS_OF_PROSE = frozenset({"link", "definition", "wiki", "embed", "image", "href", "src", "ref"})


class WrittenInstruction(NamedTuple):
    text: str
    # The files that it names.
    mentions: tuple[Mention, ...]


@query
def instructions(document: Document) -> list[WrittenInstruction]:
    """The document's instructions outside code, in order."""
    if not document.flavor.anchors.instructions:
        return []
    return [
        instruction
        for block, found in _instructions_in.everywhere(document)
        for offset, instruction in found
        if not _is_in_sample(document, block.start + offset)
    ]


def _is_in_sample(document: Document, line: int) -> bool:
    """Whether the line is inside `highlight`. Other raw tags, as `code-tabs`, may hold ids."""
    region = verbatim(document).at(line)
    if region is None or not region.first.line < line < region.last.line:
        return False
    return "highlight" in document.lines[region.first.line]


@per_block
def _instructions_in(block: Block) -> list[tuple[int, WrittenInstruction]]:
    """The block's instructions, each with its line in the block."""
    pattern = re.compile(block.flavor.anchors.instructions or "")
    if not pattern.search("\n".join(block.lines)):
        return []
    source = source_map(block)
    characters = list(source.text)
    for node in block.nodes:
        if node.kind == "code_block":
            start, end = source.offsets_of(node)
            characters[start:end] = "\n" * (end - start)
    for inline in inlines(block):
        # The words of a code span count in a term or a tab's title.
        if inline.kind == "code":
            start, end = inline.start, inline.end
            characters[start:end] = re.sub(r"\W", "`", source.text[start:end])
    return [
        (
            source.position(found.start()).line,
            WrittenInstruction(found[0], _mentions_between(block, *found.span())),
        )
        for found in pattern.finditer("".join(characters))
    ]


def _mentions_between(block: Block, start: int, end: int) -> tuple[Mention, ...]:
    links = links_in(block)
    first, last = (
        bisect_left(links, at, key=lambda link: link.inline.start) for at in (start, end)
    )
    return tuple(
        Mention(address, inline.kind)
        for inline, address in links[first:last]
        if inline.kind not in KINDS_OF_PROSE
    )
