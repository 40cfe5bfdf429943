"""The short cut for an edit within one line that cannot change any node."""

from marktidy.document.blocks import Block
from marktidy.document.parsing.table_bodies import PLAIN_ROW
from marktidy.patterns import regex

# Any markers of lists and quotes, and then a letter, which starts no block outside MDX.
_WORDS = regex(r"([-+*>0-9.) \t]*+)[^\W\d_]")
# A longer line is parsed, so that the limits on a block see it.
_LONGEST_LINE = 10_000


def keeps_structure(block: Block, offset: int, text: str) -> bool:
    """Whether `text` in place of that line of the block is certain to change no node."""
    node, syntax = block.innermost_at(offset), block.flavor.syntax
    if node is None:
        return False
    if node.kind == "table" and node.top_level and offset >= node.start + 2:
        # A site's own blocks may hold a pipe, and none starts with one.
        return bool(PLAIN_ROW.match(text)) and (text[0] == "|" or not syntax.has_blocks)
    if node.kind != "paragraph" or syntax.mdx or len(text) > _LONGEST_LINE:
        return False
    old, new = _WORDS.match(block.lines[offset]), _WORDS.match(text)
    return bool(
        old
        and new
        and old[1] == new[1]
        # The number of cells decides whether the line is a table's header.
        and "|" not in old.string + text
        # A paragraph that opens otherwise may be, or become, a link's definition.
        and _WORDS.match(block.lines[node.start])
    )
