"""Display math and highlight shortcodes: Markdown to GitHub's parser, but not to their writer.

They may hold blank lines and so span blocks. Pairing their fences afterwards, and not in the
parser, keeps an unclosed one from hiding the rest of the document.
"""

import re
from bisect import bisect_right
from typing import NamedTuple

from marktidy.document.blocks import LITERAL, PROSE, Block
from marktidy.document.caching.queries import only_blocks_with, per_block, query
from marktidy.document.document import Document
from marktidy.document.prefixes import container_prefix
from marktidy.document.source_map import source_map
from marktidy.patterns import regex

# Any but the dollars that open a table's cell, as a price class does, and end no line.
_MAY_BE_FENCE = regex(r"\$\$(?:(?<!\| \$\$)(?<!\$\$\$)|[ \t]*+(?![^\n]))")
# A label or punctuation may follow. Words would make it a price.
_CLOSES_MATH = regex(r"\$\$ *(?:[.,;，。]|\(.*\)|\{.*\})?\Z")


class Place(NamedTuple):
    """A line that stays right when its block moves."""

    block: Block
    offset: int

    @property
    def line(self) -> int:
        return self.block.start + self.offset


class Region(NamedTuple):
    kind: str  # "math" or "highlight"
    first: Place
    last: Place


class _Fence(NamedTuple):
    kind: str
    offset: int
    opens: bool
    closes: bool


class Verbatim(NamedTuple):
    regions: list[Region]
    # The fence at the end of the text that still waits for its partner.
    unclosed: Place | None

    def at(self, line: int) -> Region | None:
        index = bisect_right(self.regions, line, key=lambda region: region.first.line)
        return (
            self.regions[index - 1] if index and line <= self.regions[index - 1].last.line else None
        )


@query
def verbatim(document: Document) -> Verbatim:
    fences = _fences_in.everywhere(document)
    regions, unclosed = _pair(fences)
    if any(first.block is not last.block for _, first, last in regions):
        # No formula holds a `#` heading, so the dollars on either side of one are prices.
        fences = sorted(fences + _headings_in.everywhere(document), key=lambda each: each[0].start)
        regions, unclosed = _pair(fences)
    return Verbatim(regions, unclosed)


def is_literal(document: Document, line: int) -> bool:
    """Whether `line` is code, math, raw HTML or front matter, and so holds no Markdown."""
    in_literal_node = any(node.kind in LITERAL for node in document.nodes_at(line))
    return in_literal_node or verbatim(document).at(line) is not None


@only_blocks_with("$$", "{{", "{%", "%%")
@per_block
def _fences_in(block: Block) -> list[_Fence]:
    source = "\n".join(block.lines)
    raw_tag = re.compile(block.flavor.syntax.raw_tag)
    if not (_MAY_BE_FENCE.search(source) or raw_tag.search(source)):
        return []
    # Imported here because a save that comes this way seldom needs it.
    from marktidy.document.inline.inlines import inlines

    fences = []
    characters, starts = list(source), source_map(block).starts
    for code in inlines(block) if "`" in source else ():
        if code.kind == "code":
            characters[code.start : code.end] = "`" * (code.end - code.start)
    for node in block.nodes:
        # A sample of HTML takes the closing tag below it into its block.
        is_html = node.kind == "html_block"
        if not (is_html or node.kind in PROSE or node.kind == "site_code"):
            continue
        for offset in range(node.start, node.end):
            line = "".join(characters[starts[offset] : starts[offset + 1] - 1])
            text = line[len(container_prefix(line)) :].rstrip(" \t")
            if tags := [tag.lastgroup for tag in raw_tag.finditer(text)]:
                fences += [_Fence("highlight", offset, tag != "closes", bool(tag)) for tag in tags]
            elif (
                not is_html
                and text.count("$$") % 2
                and (text.startswith("$$") or text.endswith("$$"))
            ):
                closes = bool(_CLOSES_MATH.search(text))
                fences.append(_Fence("math", offset, text.startswith("$$"), closes))
    math = [fence for fence in fences if fence.kind == "math"]
    if len(math) % 2 == 0:
        # Fences that pair up within a block do so, whatever stray `$$` stands above them.
        opening = set(math[::2])
        return [
            fence._replace(opens=fence in opening, closes=fence not in opening)
            if fence.kind == "math"
            else fence
            for fence in fences
        ]
    return fences


@only_blocks_with("# ", "#\t")
@per_block
def _headings_in(block: Block) -> list[_Fence]:
    """The block's `#` headings. An underlined one may be a formula with a line of `=`."""
    return [
        _Fence("heading", node.start, opens=False, closes=False)
        for node in block.nodes
        if node.kind == "heading" and node.top_level and node.end - node.start == 1
    ]


def _pair(entries: list[tuple[Block, list[_Fence]]]) -> tuple[list[Region], Place | None]:
    regions = []
    kind, first = "", None
    for block, fences in entries:
        for fence in fences:
            if first and fence.closes and fence.kind == kind:
                regions.append(Region(kind, first, Place(block, fence.offset)))
                first = None
            elif fence.kind == "heading" and kind == "math":
                first = None
            elif fence.opens and not (first and kind == "highlight" and fence.kind == "math"):
                kind, first = fence.kind, Place(block, fence.offset)
    return regions, first
