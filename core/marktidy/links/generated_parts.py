"""What shows that a site puts more into a page than its source has: an include, a component."""

import re

from marktidy.document import Block, Document
from marktidy.document.caching.queries import per_block, query
from marktidy.document.inline.inlines import inlines
from marktidy.document.source_map import source_map


@query
def clues(document: Document) -> list[str]:
    """Each match of the flavor's `clues`, outside code."""
    if not document.flavor.anchors.clues:
        return []
    return [clue for _, found in _clues_in.everywhere(document) for clue in found]


@per_block
def _clues_in(block: Block) -> list[str]:
    pattern = re.compile(block.flavor.anchors.clues or "")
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
