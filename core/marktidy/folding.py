"""The runs of lines that an editor can fold."""

from collections.abc import Iterator

from marktidy.document import Block, Document
from marktidy.document.caching.queries import per_block
from marktidy.document.verbatim import verbatim
from marktidy.headings.outline import sections, without_blank_lines
from marktidy.toc.markers import tocs

_NEVER_FOLDED = ("paragraph", "heading")


def folds(document: Document) -> list[tuple[int, int]]:
    """The first and last line of each fold. Of those that start on one line, the longest."""
    last_lines: dict[int, int] = {}
    for first, last in _all_folds(document):
        if last > last_lines.get(first, first):
            last_lines[first] = last
    return sorted(last_lines.items())


def _all_folds(document: Document) -> Iterator[tuple[int, int]]:
    for section in sections(document):
        yield section.first_line, section.last_line
    for block, found in _folds_in.everywhere(document):
        for first, last in found:
            yield block.start + first, block.start + last
    for region in verbatim(document).regions:
        yield region.first.line, region.last.line
    for toc in tocs(document):
        if toc.closing:
            yield toc.start.start.line, toc.end.end.line


@per_block
def _folds_in(block: Block) -> list[tuple[int, int]]:
    return [
        (node.start, without_blank_lines(block.lines, node.start + 1, node.end) - 1)
        for node in block.nodes
        if node.end - node.start > 1 and node.kind not in _NEVER_FOLDED
    ]
