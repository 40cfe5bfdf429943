"""What each block takes from the rest of the document: heading ids and footnote numbers."""

from collections import Counter
from typing import NamedTuple

from marktidy.document import Block, Document
from marktidy.document.definitions import footnote_numbers, footnote_references
from marktidy.headings.headings import Headings, headings
from marktidy.settings import Settings

# (line in the block, id, whether the heading is written in HTML)
Anchors = tuple[tuple[int, str, bool], ...]
# (label, number, how many references to it stand above this block)
References = tuple[tuple[str, int, int], ...]


class Givens(NamedTuple):
    """What a block's HTML takes from the rest of the document."""

    anchors: Anchors = ()
    references: References = ()
    # Each item of a top-level list is a block, so the list's tags belong to the first and the last.
    continues_list: bool = False
    list_goes_on: bool = False
    list_is_loose: bool = False
    ends_document: bool = False


class Footnotes(NamedTuple):
    by_block: dict[Block, References]
    numbers: dict[str, int]
    counts: Counter[str]


def anchors_by_block(document: Document, settings: Settings) -> dict[Block, Anchors]:
    found = headings(document, settings)
    revision = document.survey(_has_heading).revision
    return document.remember("anchors by block", (found, revision), lambda: _anchors(found))


def footnotes_of(document: Document) -> Footnotes:
    numbers, references = footnote_numbers(document), document.survey(footnote_references)

    def count() -> Footnotes:
        by_block, counts = {}, Counter[str]()
        for block, labels in references.entries:
            by_block[block] = tuple(
                (label, numbers[label], counts[label])
                for label in dict.fromkeys(labels)
                if label in numbers
            )
            counts.update(labels)
        return Footnotes(by_block, numbers, counts)

    return document.remember("footnotes by block", (numbers, references.revision), count)


def _has_heading(block: Block) -> bool:
    return any(node.kind == "heading" for node in block.nodes) or "<h" in block.source.lower()


def _anchors(found: Headings) -> dict[Block, Anchors]:
    anchors: dict[Block, list[tuple[int, str, bool]]] = {}
    for heading in found:
        block, offset = heading.place
        anchors.setdefault(block, []).append((offset, heading.anchor or "", heading.is_html))
    return {block: tuple(own) for block, own in anchors.items()}
