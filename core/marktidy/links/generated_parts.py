"""The parts of a page that a site fills with more than the source has: includes, components."""

import re

from marktidy.document import Block, Document
from marktidy.document.caching.queries import per_block, query
from marktidy.document.inline.inlines import inlines
from marktidy.document.source_map import source_map


@query
def generated_parts(document: Document) -> list[str]:
    """The source of each such part outside code."""
    if not document.flavor.anchors.generated_parts:
        return []
    return [part for _, found in _parts_in.everywhere(document) for part in found]


@per_block
def _parts_in(block: Block) -> list[str]:
    pattern = re.compile(block.flavor.anchors.generated_parts or "")
    if not pattern.search("\n".join(block.lines)):
        return []
    source = source_map(block)
    characters = list(source.text)
    for node in block.nodes:
        if node.kind == "code_block":
            start, end = source.starts[node.start], source.starts[node.end] - 1
            characters[start:end] = "\n" * (end - start)
    for inline in inlines(block):
        # The words of a code span count in a term or a tab's title.
        if inline.kind == "code":
            start, end = inline.start, inline.end
            characters[start:end] = re.sub(r"\W", "`", source.text[start:end])
    return [found[0] for found in pattern.finditer("".join(characters))]
