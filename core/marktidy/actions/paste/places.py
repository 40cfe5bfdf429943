"""What kind of place a paste lands in."""

import re

from marktidy.document import Document, Span
from marktidy.document.inline.inlines import Inline, inlines_at
from marktidy.document.inline.syntax import CODE_SPAN, ESCAPE
from marktidy.document.prefixes import container_prefix
from marktidy.document.source_map import offset_in
from marktidy.document.verbatim import is_literal
from marktidy.patterns import regex

_CLOSED_CODE = regex(f"{ESCAPE}|{CODE_SPAN}")
# What is being typed before the cursor, and means nothing to the parser yet.
_LEFT_OPEN = regex(
    r"""`                                        # code
      | (?<!\S)\$\$?$                            # math
      | ^\[(?!\^)[^\[\]]++\]:[ \t]*+\S*+$      # a definition
      | \]\([^\s()]*+$                          # a link's address
      | <[A-Za-z][^<>]*=["'][^"'<>]*+$           # an attribute's value
    """,
    re.VERBOSE,
)


def is_in_code(document: Document, span: Span) -> bool:
    """Whether the paste lands in code, math, HTML or front matter, and leaves some of it."""
    line = span.start.line
    leaf = document.leaf_at(line)
    if not is_literal(document, line):
        return leaf is None and _continues_open_fence(document, line)
    if leaf is None or leaf.kind == "paragraph" or span.is_empty:
        return True
    whole = document.span_of_lines(leaf.start, leaf.end)
    return not (span.start <= whole.start and whole.end <= span.end)


def takes_only_text(document: Document, span: Span) -> bool:
    """Whether the span starts in a part of a line that holds no Markdown, such as an address."""
    line, column = span.start
    leaf, head = document.leaf_at(line), document.lines[line][:column]
    if leaf and leaf.kind == "table" and line == leaf.start + 1:
        return True
    if _LEFT_OPEN.search(_CLOSED_CODE.sub(" ", head[len(container_prefix(head)) :])):
        return True
    return any(
        not _is_in_text_of(inline, offset) for inline, offset in _inlines_around(document, span)
    )


def is_in_link_text(document: Document, span: Span) -> bool:
    return any(inline.kind != "shortcut" for inline, _ in _inlines_around(document, span))


def is_within_line(document: Document, span: Span) -> bool:
    """Whether the span shares its line with text, or with the marker of an item."""
    line, column = span.start
    return bool(document.lines[line][:column].strip("\ufeff \t>")) or has_text_after(document, span)


def has_text_after(document: Document, span: Span) -> bool:
    line, column = span.end
    return bool(document.lines[line][column:].strip())


def _inlines_around(document: Document, span: Span) -> list[tuple[Inline, int]]:
    """The inlines that the span starts in, each with that offset. A bare address has no end."""
    offset = offset_in(document.block_at(span.start.line), span.start)
    return [
        (inline, offset)
        for inline in inlines_at(document, span.start)
        if inline.start < offset and (offset < inline.end or inline.target_end == offset)
    ]


def _is_in_text_of(inline: Inline, offset: int) -> bool:
    return inline.kind in ("link", "reference", "shortcut") and offset <= inline.text_end


def _continues_open_fence(document: Document, line: int) -> bool:
    """Whether this is the empty last line under an open fence, which the parser leaves out."""
    if not line or line != len(document.lines) - 1:
        return False
    above = document.leaf_at(line - 1)
    if above is None or above.kind != "code_block" or not above.top_level:
        return False
    fence = re.match(r" {0,3}(`{3,}|~{3,})", document.lines[above.start])
    is_closed = line - 1 > above.start and fence and fence[1] in document.lines[line - 1]
    return bool(fence) and not is_closed
