"""The leaks in a document, found by the stream's scanner and kept block by block."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document import Block, Document, Position, Span
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.ignores import ignored_lines, is_ignored
from marktidy.document.verbatim import verbatim
from marktidy.leaks.leak import Leak
from marktidy.leaks.patterns import ANY_MARKUP
from marktidy.leaks.scanner import Scanner


class _Scan(NamedTuple):
    # With lines counted from the start of the block. None where the following blocks decide.
    leaks: list[Leak] | None


def leaks_in(document: Document) -> list[Leak]:
    """In order, without those in code, math, front matter and `marktidy-ignore` ranges."""
    leaks: list[Leak] = []
    scanned_to = 0
    for block, scan in _scan_block.everywhere(document):
        pause_point()
        if scan is None or block.start < scanned_to:
            continue
        if scan.leaks is None:
            scanned_to = _scan_on(document, block, leaks)
        else:
            leaks += (_moved(leak, block.start) for leak in scan.leaks)
    if not leaks:
        return []
    ignored, regions = ignored_lines(document, own_only=True), verbatim(document)
    return [
        leak
        for leak in leaks
        if not (is_ignored(ignored, leak.span.start.line) or regions.at(leak.span.start.line))
    ]


@only_blocks_with(ANY_MARKUP, re.compile("<(?i:code|pre|kbd|samp|tt)"))
@per_block
def _scan_block(block: Block) -> _Scan | None:
    source = "\n".join(block.lines)
    if not (ANY_MARKUP.search(source) or _leaves_code_open(source)):
        return None
    leaks: list[Leak] = []
    scanner = Scanner(leaks.append, indented_code=False)
    _feed(scanner, block)
    if not scanner.is_at_rest:
        return _Scan(None)
    return _Scan(leaks) if leaks else None


def _leaves_code_open(source: str) -> bool:
    return any(source.count(f"<{name}") > source.count(f"</{name}") for name in ("code", "pre"))


def _scan_on(document: Document, first: Block, leaks: list[Leak]) -> int:
    """Scans block after block until nothing is open. Returns the line at which it stopped."""
    scanner = Scanner(leaks.append, line=first.start, indented_code=False)
    blocks = document.blocks
    for position in range(document.block_index_at(first.start), len(blocks)):
        pause_point()
        _feed(scanner, blocks[position])
        if scanner.is_at_rest:
            return blocks[position].end
    scanner.feed("", final=True)
    return len(document.lines)


def _feed(scanner: Scanner, block: Block) -> None:
    """The parser knows better than the scanner what is code, except inside a call."""
    literal = set(_literal_lines(block))
    if not literal:
        scanner.feed("\n".join(block.lines) + "\n")
        return
    for offset, line in enumerate(block.lines):
        scanner.feed("\n" if offset in literal and not scanner.in_call else line + "\n")


def _literal_lines(block: Block) -> Iterator[int]:
    for node in block.nodes:
        is_preformatted = node.kind == "html_block" and "<pre" in block.lines[node.start].lower()
        if is_preformatted or node.kind in ("code_block", "front_matter"):
            yield from range(node.start, node.end)


def _moved(leak: Leak, lines: int) -> Leak:
    def moved(span: Span) -> Span:
        return Span(*(Position(line + lines, column) for line, column in span))

    return Leak(leak.kind, leak.text, moved(leak.span), moved(leak.removal))
