"""What each block takes from the rest of the document: heading ids and footnote numbers."""

from collections import Counter
from typing import NamedTuple

from marktidy.document import Block, Document
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import query
from marktidy.document.inline.definitions import footnote_numbers, footnote_references
from marktidy.headings.headings import headings

# (line in the block, id, whether the heading is written in HTML)
Anchors = tuple[tuple[int, str, bool], ...]
# (label, number, how many references to it stand above this block)
References = tuple[tuple[str, int, int], ...]


class Placement(NamedTuple):
    """What a block's HTML takes from the rest of the document."""

    anchors: Anchors = ()
    references: References = ()
    # Each item of a top-level list is a block, so the list's tags belong to the first and the last.
    continues_list: bool = False
    list_goes_on: bool = False
    list_is_loose: bool = False
    ends_document: bool = False
    # Whether an element that a block above has opened, such as `<details>`, is still open.
    is_in_html: bool = False
    # The names of the shortcodes that the document closes somewhere.
    paired_shortcodes: frozenset[str] = frozenset()


class Footnotes(NamedTuple):
    by_block: dict[Block, References]
    numbers: dict[str, int]
    counts: Counter[str]


@query
def anchors_by_block(document: Document) -> dict[Block, Anchors]:
    anchors: dict[Block, list[tuple[int, str, bool]]] = {}
    # After an edit, the cache has just gone through all headings to see whether they changed.
    pause_point()
    for heading in headings(document):
        own = heading.written.node_start, heading.anchor or "", heading.written.is_html
        anchors.setdefault(heading.block, []).append(own)
    return {block: tuple(own) for block, own in anchors.items()}


@query
def footnotes_of(document: Document) -> Footnotes:
    numbers, by_block, counts = footnote_numbers(document), {}, Counter[str]()
    for block, labels in footnote_references.everywhere(document):
        by_block[block] = tuple(
            (label, numbers[label], counts[label])
            for label in dict.fromkeys(labels)
            if label in numbers
        )
        counts.update(labels)
    return Footnotes(by_block, numbers, counts)
