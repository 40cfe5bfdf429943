"""The headings of one block as they are written, before anything else in the document counts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document import Block, Node, Position, Span
from marktidy.document.blocks import PROSE
from marktidy.document.markdown_parser import to_xml
from marktidy.document.markup import TAG, NodeText, anchor_names
from marktidy.document.prefixes import container_prefix
from marktidy.headings.titles import OMIT_COMMENT

_HEADING_TAG = re.compile(r"<[hH][1-6][\s>]")
_ANY_HEADING_TAG = re.compile(r"h[1-6]", re.IGNORECASE)
_PREAMBLE = re.compile(
    rf"[\ufeff \t>]*+(?:(?:{OMIT_COMMENT.pattern}|<a\s[^<>]*+>|</a>)[ \t]*+)*+", re.I
)
_INLINE_END_LINE = re.compile(r'\n    <\w+ sourcepos="\d+:\d+-(\d+)')
_CONTINUATION = re.compile(r"\n[ \t>]*")


class Preamble(NamedTuple):
    """What the comments and empty anchors directly above a heading say about it."""

    omits: bool
    aliases: tuple[str, ...]


class Written(NamedTuple):
    """All that a heading's title and anchor depend on. It does not change as the heading moves."""

    level: int
    source: str
    is_html: bool
    nested: bool  # in a quote, a list, a footnote or a table
    preamble: Preamble | None
    ids: tuple[str, ...] = ()  # of an HTML heading's own tag


class Extent(NamedTuple):
    """Where a heading is, in lines counted from the start of its block."""

    node_start: int
    start: int
    end: int  # exclusive
    text: Span


class BlockHeadings(NamedTuple):
    written: list[Written]
    extents: list[Extent]
    # For a heading that opens the next block.
    preamble: Preamble | None


def headings_in(block: Block) -> BlockHeadings | None:
    found: list[tuple[Written, Extent]] = []
    has_html = "<" in "".join(block.lines)
    for node in block.nodes:
        if node.kind == "heading":
            found.append(_markdown_heading(block, node))
        elif has_html and (node.kind == "html_block" or node.kind in PROSE):
            found += _html_headings(block, node)
    preamble = None
    if has_html:
        found = [
            (written._replace(preamble=_preamble_above(block, extent.start)), extent)
            for written, extent in found
        ]
        if block.nodes and block.nodes[-1].kind in ("html_block", "paragraph"):
            preamble = _preamble_above(block, len(block.lines))
    if not (found or preamble):
        return None
    return BlockHeadings([pair[0] for pair in found], [pair[1] for pair in found], preamble)


def is_preamble(line: str) -> bool:
    """Whether the line is blank, or holds nothing but empty anchors and omit comments."""
    return _PREAMBLE.fullmatch(line) is not None


def _markdown_heading(block: Block, node: Node) -> tuple[Written, Extent]:
    lines, start = block.lines, node.start
    if node.end - start == 1:
        line = lines[start]
        opened = 0 if line.startswith("#") else len(container_prefix(line))
        column = len(line) - len(line[opened + node.level :].lstrip(" \t"))
        source = line[column:].rstrip(" \t")
        unclosed = source.rstrip("#")
        if not unclosed or unclosed[-1] in " \t":
            source = unclosed.rstrip(" \t")
        text = Span.on_line(start, column, column + len(source))
    else:
        last = node.end - 2
        start += _definition_lines(lines[start : last + 1])
        column = len(container_prefix(lines[start]))
        rest = (line.lstrip(" \t>") for line in lines[start + 1 : last + 1])
        source = "\n".join([lines[start][column:], *rest]).rstrip(" \t")
        end = max(len(lines[last].rstrip(" \t")), column if start == last else 0)
        text = Span(Position(start, column), Position(last, end))
    written = Written(node.level, source, False, not node.top_level, None)
    return written, Extent(node.start, start, node.end, text)


def _definition_lines(lines: list[str]) -> int:
    """How many lines of an underlined heading are the link definitions above its text."""
    if len(lines) == 1 or not any("]:" in line for line in lines):
        return 0
    first = lines[0][len(container_prefix(lines[0])) :]
    source = _CONTINUATION.sub("\n    ", "\n".join([first, *lines[1:]]))
    # comrak numbers the lines of the text as if the definitions were not there.
    text_lines = max(map(int, _INLINE_END_LINE.findall(to_xml(source))), default=len(lines))
    return max(0, len(lines) - text_lines)


def _html_headings(block: Block, node: Node) -> Iterator[tuple[Written, Extent]]:
    html = NodeText(block, node)
    for opening in html.opening_tags(_HEADING_TAG):
        if not _ANY_HEADING_TAG.fullmatch(opening["name"]):
            continue
        # As in a browser, any heading tag ends the heading.
        following = TAG.finditer(html.text, opening.end())
        closing = next((t for t in following if _ANY_HEADING_TAG.fullmatch(t["name"] or "")), None)
        end = closing.start() if closing else len(html.text)
        source = html.text[opening.end() : end]
        start = end - len(source.lstrip())
        text = html.span(start, start + len(source.strip()))
        if not node.top_level:
            source = _CONTINUATION.sub("\n", source)
        nested = not node.top_level or node.kind == "table"
        ids = tuple(anchor_names(opening))
        first = html.position(opening.start()).line
        yield (
            Written(int(opening["name"][1]), source, True, nested, None, ids),
            Extent(first, first, html.position(end).line + 1, text),
        )


def _preamble_above(block: Block, offset: int) -> Preamble | None:
    omits, aliases = False, []
    for above in range(offset - 1, -1, -1):
        line = block.lines[above]
        if not is_preamble(line):
            break
        omits = omits or bool(OMIT_COMMENT.search(line))
        aliases += [name for tag in TAG.finditer(line) for name in anchor_names(tag)]
    return Preamble(omits, tuple(aliases)) if omits or aliases else None
