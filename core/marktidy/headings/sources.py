"""The headings of one block as they are written, before anything else in the document counts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document import Block, Node, Position, Span
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.inline.inlines import defined_in, inlines, unprefixed
from marktidy.document.prefixes import container_prefix
from marktidy.document.source_map import source_map
from marktidy.flavors.flavor import Anchors
from marktidy.headings.titles import OMIT_COMMENT, Title, html_title, markdown_title
from marktidy.html.tokens import tokens
from marktidy.patterns import regex

_HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_may_hold_html_heading = re.compile(r"<[hH][1-6]").search
_PREAMBLE = regex(rf"[\ufeff \t>]*+(?:(?:{OMIT_COMMENT.pattern}|<a\s[^<>]*+>|</a>)[ \t]*+)*+", re.I)
_TRIGGERS = (
    regex(r"#(?:(?![^ \t\n])|(?<![^\n]#))"),
    regex(r"\n[ \t>]*+(?:=++|-++)[ \t]*+(?![^\n])"),
    regex(r"<(?i:h[1-6]|a\s|!--\s*(?:omit|doctoc|toc|markdowntoc))"),
    "{/*",
)


class Preamble(NamedTuple):
    """What the comments and empty anchors directly above a heading say about it."""

    omits: bool
    aliases: tuple[str, ...]


class HeadingSource(NamedTuple):
    """A heading as its block has it. Lines count from the start of the block."""

    level: int
    source: str
    is_html: bool
    nested: bool  # in a quote, a list, a footnote or a table
    node_start: int
    start: int
    end: int  # exclusive
    text: Span
    ids: tuple[str, ...] = ()  # of an HTML heading's own tag
    preamble: Preamble | None = None


class BlockHeadings(NamedTuple):
    # The titles hold where no heading has a `[`, and so none uses a definition.
    titled: list[tuple[HeadingSource, Title]]
    source: str  # of all of them together
    # For a heading that opens the next block.
    preamble: Preamble | None


@only_blocks_with(*_TRIGGERS)
@per_block
def headings_in(block: Block) -> BlockHeadings | None:
    found = [_markdown_heading(block, node) for node in block.nodes if node.kind == "heading"]
    preamble = None
    if "<" in (text := "".join(block.lines)) or "{/*" in text:
        if _may_hold_html_heading(text):
            found = sorted([*found, *_html_headings(block)], key=lambda each: each.text)
        found = [each._replace(preamble=_preamble_above(block, each.start)) for each in found]
        if block.nodes and block.nodes[-1].kind in ("html_block", "paragraph"):
            preamble = _preamble_above(block, len(block.lines))
    if not (found or preamble):
        return None
    titled = [(each, title_of(each, block.flavor.anchors)) for each in found]
    return BlockHeadings(titled, "".join([each.source for each in found]), preamble)


def title_of(
    written: HeadingSource,
    anchors: Anchors,
    context: str = "",
    footnotes: dict[str, int] | None = None,
) -> Title:
    if written.is_html:
        return html_title(written.source, anchors)
    return markdown_title(written.source, anchors, context, footnotes)


def is_preamble(line: str) -> bool:
    """Whether the line is blank, or holds nothing but empty anchors and omit comments."""
    return _PREAMBLE.fullmatch(line) is not None


def after_hashes(line: str, level: int) -> tuple[int, str]:
    """The column and the source of a `#` heading's text."""
    opened = 0 if line.startswith("#") else len(container_prefix(line))
    column = len(line) - len(line[opened + level :].lstrip(" \t"))
    source = line[column:].rstrip(" \t")
    unclosed = source.rstrip("#")
    if not unclosed or unclosed[-1] in " \t":
        source = unclosed.rstrip(" \t")
    return column, source


def _markdown_heading(block: Block, node: Node) -> HeadingSource:
    lines, start = block.lines, node.start
    if node.end - start == 1:
        column, source = after_hashes(lines[start], node.level)
        text = Span.on_line(start, column, column + len(source))
    else:
        last = node.end - 2
        start = _below_definitions(block, node)
        column = len(container_prefix(lines[start]))
        rest = (line.lstrip(" \t>") for line in lines[start + 1 : last + 1])
        source = "\n".join([lines[start][column:], *rest]).rstrip(" \t")
        end = max(len(lines[last].rstrip(" \t")), column if start == last else 0)
        text = Span(Position(start, column), Position(last, end))
    return HeadingSource(
        node.level, source, False, not node.top_level, node.start, start, node.end, text
    )


def _below_definitions(block: Block, node: Node) -> int:
    """The first line of an underlined heading's own text."""
    ends = (
        source_map(block).position(each.end).line
        for each in defined_in(block)
        if each.kind == "definition"
    )
    return max((end + 1 for end in ends if node.start <= end < node.end - 2), default=node.start)


def _html_headings(block: Block) -> Iterator[HeadingSource]:
    source = source_map(block)
    tags = [
        each.token for each in inlines(block) if each.token and each.token.name in _HEADING_TAGS
    ]
    for opening, following in zip(tags, [*tags[1:], None], strict=False):
        first = source.position(opening.start).line
        node = next(node for node in reversed(block.nodes) if node.start <= first < node.end)
        if not opening.is_start or node.kind == "heading":
            continue
        # As in a browser, any heading tag ends the heading.
        end = min(source.starts[node.end] - 1, following.start if following else len(source.text))
        html = unprefixed(block)[opening.end : end]
        start = end - len(html.lstrip())
        yield HeadingSource(
            int(opening.name[1]),
            html if node.top_level else re.sub(r"\n[ \t]*", "\n", html),
            True,
            not node.top_level or node.kind == "table",
            first,
            first,
            source.position(end).line + 1,
            source.span(start, start + len(html.strip())),
            tuple(opening.anchor_names),
        )


def _preamble_above(block: Block, offset: int) -> Preamble | None:
    omits, aliases = False, []
    for above in range(offset - 1, -1, -1):
        line = block.lines[above]
        if not is_preamble(line):
            break
        omits = omits or bool(OMIT_COMMENT.search(line))
        aliases += (
            [name for token in tokens(line) for name in token.anchor_names] if "<" in line else []
        )
    return Preamble(omits, tuple(aliases)) if omits or aliases else None
