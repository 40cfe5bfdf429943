"""The terms of definition lists, which some sites give anchors as they do to headings."""

from collections.abc import Iterator

from marktidy.document import Block, Document
from marktidy.document.caching.queries import per_block
from marktidy.document.inline.definitions import addresses_by_label, context_for
from marktidy.document.prefixes import container_prefix, has_text
from marktidy.document.verbatim import Place
from marktidy.headings.titles import markdown_title
from marktidy.patterns import regex

_DESCRIPTION = regex(r"[ \t>]*+:[ \t]")


def terms(document: Document) -> Iterator[tuple[Place, str]]:
    """Each term's line and its slug, in order."""
    lines, rule = document.lines, document.flavor.anchors
    for block, paragraphs in _paragraphs_in.everywhere(document):
        for start, end in paragraphs:
            first, last = block.start + start, block.start + end
            # A blank line may stand between the terms and their description.
            is_gap = last < len(lines) and not has_text(lines[last])
            following = range(first, min(last + 1 + is_gap, len(lines)))
            described = next((line for line in following if _DESCRIPTION.match(lines[line])), first)
            for line in range(first, min(described, last)):
                source = lines[line][len(container_prefix(lines[line])) :].strip()
                context = context_for(addresses_by_label(document), source) if "[" in source else ""
                yield Place(block, line - block.start), markdown_title(source, rule, context).slug


@per_block
def _paragraphs_in(block: Block) -> list[tuple[int, int]]:
    # Every block counts, since one may start with the description of the term above it.
    return [(node.start, node.end) for node in block.nodes if node.kind == "paragraph"] or [(0, 0)]
