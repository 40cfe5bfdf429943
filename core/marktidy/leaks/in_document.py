"""The leaks in a document. Its blocks and inlines say which markup stands in code."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document import Block, Document, Position
from marktidy.document.blocks import CONTAINERS
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.ignores import ignored_lines, is_ignored
from marktidy.document.inline.inlines import inlines
from marktidy.document.inline.syntax import CODE_SPAN
from marktidy.document.lines import BOM
from marktidy.document.prefixes import container_prefix
from marktidy.document.source_map import source_map, span_of
from marktidy.document.verbatim import verbatim
from marktidy.leaks.calls import Call
from marktidy.leaks.leak import Leak
from marktidy.leaks.line_kinds import HEAD, starts_line
from marktidy.leaks.patterns import ANY_MARKUP, CODE_ELEMENTS, TRIGGERS, markup_at
from marktidy.leaks.verdicts import LOOKAHEAD, MAX_GAP, Neighbours, judge, stray_leak
from marktidy.patterns import regex

_ESCAPE_OR_BACKTICKS = regex(r"\\[`\\<]|(?P<ticks>`++)")
_NEXT_ROW = regex(r"\n[ \t>]*+\|")
# In a block of HTML the parser sees no code, but the writer means it all the same.
_MEANT_AS_CODE = regex(rf"\\[`\\<]|{CODE_SPAN}|^ *~~~.*?(?:^ *~~~|\Z)", re.DOTALL | re.MULTILINE)


class _Piece(NamedTuple):
    """A piece of markup, or of code that hides any markup in it, by its offsets in a block."""

    start: int
    # None for an element that only its end tag closes, in whichever block that stands.
    end: int | None
    # "markup", "literal", or the name of a code element, with a "/" for its end tag.
    kind: str


def leaks_in(document: Document) -> list[Leak]:
    """The leaks in order, less those in code, math, front matter and `marktidy-ignore` ranges."""
    if not any(has_markup for _, has_markup in _has_markup.everywhere(document)):
        return []
    ignored, regions = ignored_lines(document, own_only=True), verbatim(document)
    return [
        leak
        for leak in _leaks_outside_code(document)
        if not (is_ignored(ignored, leak.span.start.line) or regions.at(leak.span.start.line))
    ]


def _leaks_outside_code(document: Document) -> Iterator[Leak]:
    # Pieces before `done` are passed over, unless `closer` ends the open code element sooner.
    done, closer = Position(0, 0), ""
    line_of_mention = line_under_stray_tag = -1
    for block, pieces in _pieces_in.everywhere(document):
        pause_point()
        for piece in pieces:
            start, end = span_of(block, piece.start, piece.end or piece.start)
            if start < done:
                done = start if piece.kind == closer else done
                continue
            closer = "/" + piece.kind
            if piece.kind != "markup":
                done = document.span.end if piece.end is None else end
                continue
            ahead = _text_ahead(document, start)
            if not (first := markup_at(ahead, 0)):
                continue
            before, line_start = _line_before(document, start)
            around = Neighbours(
                before, start.line == line_of_mention, start.line == line_under_stray_tag
            )
            verdict = judge(ahead, first, around)
            done = Position(start.line, start.column + verdict.length)
            if verdict.kind == "mention":
                line_of_mention = start.line
            elif verdict.kind == "call":
                call = Call(ahead[: first.end], start, line_start, first.depth, first.depth, done)
                done, ends_line = _follow(call, document)
                yield call.as_leak(ends_line=ends_line)
            elif verdict.kind != "keep":
                yield stray_leak(ahead, verdict, start, line_start)
                if verdict.kind == "tag" and verdict.ends_line:
                    line_under_stray_tag = start.line + 1


def _text_ahead(document: Document, start: Position) -> str:
    first = document.lines[start.line][start.column : start.column + LOOKAHEAD]
    below = document.lines[start.line + 1 : start.line + MAX_GAP + 2]
    return "\n".join([first, *(line[:LOOKAHEAD] for line in below), ""])[:LOOKAHEAD]


def _line_before(document: Document, start: Position) -> tuple[str, Position | None]:
    """The text for `Neighbours.before`, and the line's start if only a little indent precedes."""
    line, column = document.lines[start.line], start.column
    first = int(start.line == 0 and line.startswith(BOM))
    head = HEAD.match(line, first)
    if not (head and starts_line(head[0], column - first)):
        return line[max(first, column - 2) : column], None
    is_indent = len(head[0]) <= MAX_GAP and not head[0].strip(" \t")
    return "", Position(start.line, first) if is_indent else None


def _follow(call: Call, document: Document) -> tuple[Position, bool]:
    """Reads the call to its end. Returns where Markdown goes on, and if the call ends its line."""
    first, column = call.end
    for number in range(first, len(document.lines)):
        pause_point()
        line = document.lines[number]
        if number > first and not call.takes_line(line):
            return Position(number, 0), True
        for found in ANY_MARKUP.finditer(line, column if number == first else 0):
            if not (tag := markup_at(line, found.start())):
                continue
            if call.is_broken_off_by(tag):
                return Position(number, found.start()), call.end.line < number
            if tag.depth and call.take(tag, Position(number, tag.end)):
                return call.end, tag.end == len(line)
        call.end_line(Position(number, len(line)))
    return document.span.end, True


@only_blocks_with(*TRIGGERS)
@per_block
def _has_markup(block: Block) -> bool:
    return ANY_MARKUP.search(source_map(block).text) is not None


@only_blocks_with(*TRIGGERS, re.compile(f"</?(?i:{'|'.join(CODE_ELEMENTS)})"))
@per_block
def _pieces_in(block: Block) -> list[_Piece]:
    markup = ANY_MARKUP.finditer(source_map(block).text)
    pieces = [*_code_in_inlines(block), *_code_in_nodes(block)]
    pieces += (_Piece(*found.span(), "markup") for found in markup)
    return sorted(pieces, key=lambda piece: piece.start)


def _code_in_inlines(block: Block) -> Iterator[_Piece]:
    source = source_map(block)
    for inline in inlines(block):
        tag = inline.token
        if inline.kind == "code":
            yield _Piece(inline.start, inline.end, "literal")
        elif tag and tag.name in CODE_ELEMENTS and tag.is_end:
            yield _Piece(inline.start, inline.end, "/" + tag.name)
        elif tag and tag.name in CODE_ELEMENTS and not tag.self_closing:
            line, column = source.position(inline.start)
            is_block = tag.name == "pre" or column <= len(container_prefix(block.lines[line]))
            node = None if is_block else block.innermost_at(line)
            yield _Piece(inline.start, source.starts[node.end] - 1 if node else None, tag.name)


def _code_in_nodes(block: Block) -> Iterator[_Piece]:
    """Blocks of code, escapes, and the rest of a paragraph or row after an unclosed backtick."""
    source = source_map(block)
    for node in block.nodes:
        start, end = source.offsets_of(node)
        is_preformatted = node.kind == "html_block" and "<pre" in block.lines[node.start].lower()
        if is_preformatted or node.kind in ("code_block", "front_matter"):
            yield _Piece(start, end, "literal")
        elif node.kind not in CONTAINERS:
            if node.kind in ("html_block", "site_code"):
                code = _MEANT_AS_CODE.finditer(source.text, start, end)
                yield from (_Piece(*found.span(), "literal") for found in code)
            stops = [row.start() for row in _NEXT_ROW.finditer(source.text, start, end)] + [end]
            for found in _ESCAPE_OR_BACKTICKS.finditer(source.text, start, end):
                stop = stops[bisect_left(stops, found.end())] if found["ticks"] else found.end()
                yield _Piece(found.start(), stop, "literal")
