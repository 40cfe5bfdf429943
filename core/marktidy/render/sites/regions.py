"""Joins the regions that the parser cuts up though they are not Markdown: `$$` math, raw tags.

Each becomes fenced code in a block that replaces all the blocks that the region touches.
"""

import re

from marktidy.document import Block, Document
from marktidy.document.caching.queries import per_block, query
from marktidy.document.parsing.structure import parse_window
from marktidy.document.prefixes import container_prefix, continuation_prefix
from marktidy.document.verbatim import Region, verbatim
from marktidy.patterns import regex

_FENCE = "~" * 12
_LANGUAGE = regex(r"""(?:highlight\s+["']?|\s(?=mermaid|math))([\w+#-]+)""")


def joined_blocks(document: Document) -> list[tuple[Block, Block, Block]]:
    """The first and last block of each group of regions, and one block to show in their place."""
    found = []
    for group in _region_groups(document):
        first, last = group[0].first.block, group[-1].last.block
        start, end = document.block_index_at(first.start), document.block_index_at(last.start)
        fences = [(each.first.line - first.start, each.last.line - first.start) for each in group]
        joined = _fenced(first, document.blocks[start + 1 : end + 1], fences)
        joined.start = first.start
        found.append((first, last, joined))
    return found


@query
def _region_groups(document: Document) -> list[list[Region]]:
    groups: list[list[Region]] = []
    for region in filter(_is_cut_up, verbatim(document).regions):
        if groups and groups[-1][-1].last.block is region.first.block:
            groups[-1].append(region)
        else:
            groups.append([region])
    return groups


def _is_cut_up(region: Region) -> bool:
    kind, first, last = region
    opener, closer = first.block.lines[first.offset], last.block.lines[last.offset]
    starts_line = opener.startswith("$$", len(container_prefix(opener)))
    if kind != "math":
        syntax = first.block.flavor.syntax
        # Only a site runs these tags, and only one on a line of its own can become a fence.
        return (
            bool(syntax.code_span)
            and first.line < last.line
            and all(
                re.match(syntax.raw_tag, line[len(container_prefix(line)) :])
                for line in (opener, closer)
            )
        )
    if not (starts_line and closer.rstrip().endswith("$$")):
        return False
    return first.block is not last.block or not any(
        node.kind == "paragraph" and node.start <= first.offset and last.offset < node.end
        for node in first.block.nodes
    )


@per_block
def _fenced(first: Block, others: list[Block], fences: list[tuple[int, int]]) -> Block:
    lines = [line for block in (first, *others) for line in block.lines]
    for top, bottom in fences:
        prefix = container_prefix(lines[top])
        indent = continuation_prefix(prefix)
        if lines[top].startswith("%%", len(prefix)):
            # Obsidian's comment.
            lines[top : bottom + 1] = [prefix, *[indent] * (bottom - top)]
            continue
        if not lines[top].startswith("$$", len(prefix)):
            language = found[1] if (found := _LANGUAGE.search(lines[top])) else ""
            lines[top], lines[bottom] = f"{prefix}{_FENCE}{language}", indent + _FENCE
            continue
        body = [lines[top][len(prefix) + 2 :]]
        body += (
            line.lstrip(" \t>" if ">" in prefix else " \t") for line in lines[top + 1 : bottom + 1]
        )
        # TeX does not mind line breaks, so the formula fits between the fences' own lines.
        tex = " ".join(line.partition(" %")[0] for line in body if not line.startswith("%"))
        inner = [indent + tex.rstrip().removesuffix("$$"), *[indent] * (bottom - top - 2)]
        lines[top : bottom + 1] = (
            [f"{prefix}{_FENCE}math", *inner, indent + _FENCE]
            if bottom - top > 1
            else [f"{prefix}$${tex}", indent]
        )
    blocks = parse_window(lines, 0, len(lines), first.flavor)
    nodes = [node.shifted(block.start) for block in blocks for node in block.nodes]
    return Block(first.start, lines, nodes, first.flavor)
