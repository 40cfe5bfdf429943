"""References whose labels the site's plugins define, as in `[Model][package.Model]`."""

import re
from collections.abc import Container
from urllib.parse import quote

from marktidy.document import Block, Document
from marktidy.document.caching.queries import only_blocks_with, per_block, query
from marktidy.document.inline.inlines import inlines
from marktidy.document.source_map import source_map
from marktidy.patterns import regex

# In `grid[i][j]` and in `[1][2]` the brackets are text, though the site might define any label.
_BEFORE_AN_INDEX = regex(r"[A-Za-z0-9_\])]")
_LETTER = regex(r"[^\W\d_]")


def site_definitions(block: Block, defined: Container[str], given: frozenset[str]) -> str:
    """Definitions for the block's references that only the site can resolve.

    Each leads to an anchor of the label's name, since that is what such a label mostly is.
    """
    by_site = block.flavor.syntax.labels
    return "".join(
        f"[{label}]: <#{quote(label.strip('`'), errors='replace')}>\n"
        for label in _reference_labels(block)
        if label not in defined
        and (label in given or (by_site and re.fullmatch(by_site, label, re.IGNORECASE)))
    )


@query
def given_labels(document: Document) -> frozenset[str]:
    """The words in the comments that a hook replaces, for which it may define labels."""
    return frozenset(word for _, words in _given_words.everywhere(document) for word in words)


def is_placeholder(comment: str, block: Block) -> bool:
    """Whether the site puts something in this comment's place."""
    instructions = block.flavor.anchors.instructions
    return bool(instructions and comment.startswith("<!--") and re.match(instructions, comment))


@per_block
def _reference_labels(block: Block) -> list[str]:
    text = source_map(block).text
    return [
        each.label
        for each in inlines(block)
        if each.kind == "reference"
        and _LETTER.search(each.label)
        and not each.label.endswith("\\")
        and not (each.start and _BEFORE_AN_INDEX.match(text, each.start - 1))
    ]


@only_blocks_with("<!--")
@per_block
def _given_words(block: Block) -> list[str]:
    text = source_map(block).text
    written = (text[each.start : each.end] for each in inlines(block) if each.kind == "comment")
    return [
        word for each in written if is_placeholder(each, block) for word in each.casefold().split()
    ]
