"""Parses a window of lines into blocks."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from marktidy.document.blocks import Block, Node
from marktidy.document.limits import MAX_BLOCK_MARKS
from marktidy.document.lines import BOM, is_blank
from marktidy.document.parsing.guards import check_marks, check_window
from marktidy.document.parsing.markdown_parser import Structure, code_of
from marktidy.document.parsing.site_syntax import STAND_INS, as_commonmark, site_kind
from marktidy.document.parsing.table_bodies import without_table_bodies
from marktidy.flavors import Flavor
from marktidy.patterns import LIST_MARKER, regex

_FENCE = regex("```|~~~")
_ITEM_START = regex(rf"( *+{LIST_MARKER})(?: {{1,4}}+(?=\S))?")
_NO_TEXT = regex(rf"\s*+(?:{LIST_MARKER}\s*+)?")
_FRONT_MATTER_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}
# Lines count from the block, so most nodes equal an earlier one, which they can share.
_node = lru_cache(maxsize=4096)(Node)


def parse_window(lines: list[str], start: int, end: int, flavor: Flavor) -> list[Block]:
    """The blocks of `lines[start:end]`, where `start` begins a block. The last may be cut short."""
    return Window(lines, start, end, flavor).blocks()


class Window:
    """A run of lines that the parser reads once, when its first block is asked for.

    Building a block costs more than parsing it, so `blocks_around` builds only a few.
    """

    def __init__(self, lines: list[str], start: int, end: int, flavor: Flavor) -> None:
        self._lines, self._start, self._flavor = lines[start:end], start, flavor
        check_window(self._lines, start)

    def blocks(self) -> list[Block]:
        return self._build(self._parsed.structure.tags(), 0, len(self._lines))

    def blocks_around(self, line: int) -> list[Block]:
        """The block that holds the line, and any that no blank line parts from it."""
        lines, offsets = self._cuts
        after = bisect_right(lines, line - self._start)
        tags = self._parsed.structure.tags(offsets[after - 1], offsets[after])
        return self._build(tags, lines[after - 1], lines[after])

    def hash_headings(self) -> list[tuple[int, int]]:
        """The line and the level of each top-level `#` heading, for which no block is built."""
        found = self._parsed.structure.hash_headings()
        return [(self._start + int(line) - 2, int(level)) for line, level in found]

    @cached_property
    def _parsed(self) -> "_Parsed":
        source = "\n".join(self._lines)
        if self._start == 0:
            source = source.removeprefix(BOM)
        if self._flavor.syntax.has_blocks:
            source = as_commonmark(source, self._flavor.syntax)
        shortened, bodies = without_table_bodies(source)
        structure = self._structure_of(shortened)
        if bodies and not _are_rows_or_code(bodies, structure):
            structure, bodies = self._structure_of(source), {}
        return _Parsed(structure, bodies)

    def _structure_of(self, source: str) -> Structure:
        if len(source) > MAX_BLOCK_MARKS:
            check_marks(source, self._start)
        # The leading line keeps comrak from dropping a U+FEFF that is not the file's first
        # character. Its numbers for lines are therefore two higher than ours.
        return Structure(f"\n{source}\n")

    @cached_property
    def _cuts(self) -> tuple[list[int], list[int]]:
        """The lines at which a block is sure to start or end, and the offsets of their tags."""
        lines, offsets = [0], [0]
        for tag in self._parsed.structure.outermost():
            line = int(tag[1]) - 2
            if line > lines[-1] and not self._lines[line - 1].strip(" \t"):
                lines.append(line)
                offsets.append(tag.start())
        return [*lines, len(self._lines)], [*offsets, sys.maxsize]

    def _build(self, tags: Iterable[re.Match[str]], first: int, end: int) -> list[Block]:
        """The blocks from line `first` up to `end`, whose elements have those tags."""
        window, start, flavor, bodies = self._lines, self._start, self._flavor, self._parsed.bodies
        blocks = []
        nodes: list[Node] = []
        links: list[tuple[str, str]] = []
        after_heading = last_item_start = -1
        for tag in tags:
            indent, kind, first_line, last_line, value = tag.groups()
            if kind == "link" or kind == "image":
                links.append((kind, value))
                continue
            node_start, node_end = int(first_line) - 2, int(last_line) - 1
            top_level = len(indent) == (4 if kind == "item" else 2)
            if kind in STAND_INS and flavor.syntax.has_blocks:
                starts_line = node_start != last_item_start
                last_item_start = node_start if kind == "item" else last_item_start
                line_text = window[node_start].removeprefix(BOM)
                kind = site_kind(kind, line_text, flavor.syntax, starts_line=starts_line)
            if top_level:
                if kind == "table":
                    node_end = bodies.get(node_end, node_end)
                is_atx_heading = kind == "heading" and node_end - node_start == 1
                if node_start > first and (
                    kind in ("item", "admonition")
                    or is_atx_heading
                    or node_start == after_heading
                    or not window[node_start - 1].strip(" \t")
                ):
                    lines = window[first:node_start]
                    blocks.append(Block(start + first, lines, nodes, flavor, links))
                    first, nodes, links = node_start, [], []
                if is_atx_heading:
                    after_heading = node_end
            elif kind == "code_block" and first_line == last_line:
                # comrak ends a fence that is left open, and its containers, on the fence's line.
                node_end += _lines_under_fence(window[node_start], code_of(tag))
                node_end = min(node_end, len(window))
                if node_end > node_start + 1:
                    _lengthen(nodes, node_start - first, node_end - first)
            if kind != "code_block" and kind != "html_block":
                # comrak counts some of the blank lines after a container as part of it.
                while node_end > node_start + 1 and not window[node_end - 1].strip(" \t"):
                    node_end -= 1
            level = int(value) if value else 0
            nodes.append(_node(kind, node_start - first, node_end - first, top_level, level))
        blocks.append(Block(start + first, window[first:end], nodes, flavor, links))
        for block in blocks:
            if block.nodes and block.nodes[0].kind == "item" and "]:" in block.source:
                _take_in_definitions(block)
        return blocks


class _Parsed(NamedTuple):
    structure: Structure
    # The end of each table's body that the parser was not shown, by its first line.
    bodies: dict[int, int]


def _are_rows_or_code(bodies: dict[int, int], structure: Structure) -> bool:
    """Whether each run of hidden lines stands directly under a table, or inside code."""
    outermost = list(structure.outermost())
    for line in bodies:
        above = bisect_right(outermost, line, key=lambda tag: int(tag[1]) - 2)
        tag = next(structure.tags(outermost[above - 1].start()), None) if above else None
        if tag is None or len(tag[1]) > 2:
            return False
        kind, end = tag[2], int(tag[4]) - 1
        if not (end == line if kind == "table" else kind == "code_block" and end > line):
            return False
    return True


def _take_in_definitions(block: Block) -> None:
    """Makes an item reach over the link definitions at its end.

    In a list's last item comrak counts them or not by what follows, which is another block.
    """
    item, lines = block.nodes[0], block.lines
    stop = next((node.start for node in block.nodes[1:] if node.top_level), len(lines))
    marker = _ITEM_START.match(lines[item.start].removeprefix(BOM).expandtabs(4))
    indent = " " * len(marker[0].ljust(len(marker[1]) + 1)) if marker else "    "
    leaves_end = max((node.end for node in block.nodes[1:] if node.start < stop), default=0)
    for line in range(item.end, stop):
        if is_blank(lines[line]):
            continue
        # Under a definition, a line needs no indentation.
        is_lazy = line > leaves_end and not _NO_TEXT.fullmatch(lines[line - 1])
        if not (is_lazy or lines[line].expandtabs(4).startswith(indent)):
            return
        block.nodes[0] = item._replace(end=line + 1)


def _lines_under_fence(line: str, code: str) -> int:
    """How many lines the code has, unless it is the indented code on `line` itself."""
    lines = code.count("\n")
    return lines if lines > 1 or (_FENCE.search(line) and not _FENCE.search(code)) else 0


def _lengthen(nodes: list[Node], start: int, end: int) -> None:
    """Makes the containers around line `start` reach to `end`."""
    for index, node in enumerate(nodes):
        if start < node.end < end:
            nodes[index] = node._replace(end=end)


def front_matter(lines: list[str], flavor: Flavor) -> Block | None:
    """The YAML or TOML block that opens the document. One that is never closed is Markdown."""
    closer = front_matter_closer(lines, 1, len(lines))
    if closer is None:
        return None
    return Block(
        0, lines[: closer + 1], [Node("front_matter", 0, closer + 1, top_level=True)], flavor
    )


def front_matter_closer(lines: list[str], start: int, end: int) -> int | None:
    """The first line from `start` to `end` that would close front matter opened on line 0."""
    closers = _FRONT_MATTER_CLOSERS.get(lines[0].removeprefix(BOM).rstrip(" \t"))
    if closers is None:
        return None
    return next((line for line in range(start, end) if lines[line].rstrip(" \t") in closers), None)
