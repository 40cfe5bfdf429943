"""kramdown's `{: #id .class}` on its own line, which applies to the heading that it touches."""

import re

from marktidy.document import Block, Document
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.lines import is_blank
from marktidy.headings.titles import Title, ids_in_attribute_lists
from marktidy.patterns import regex

_NO_TOC = regex(r"\.no_toc(?![\w-])")


def with_attributes(title: Title, attributes: str) -> Title:
    """The title with the last id that these lines set. kramdown's own TOC omits `.no_toc`."""
    for name, _, _ in ids_in_attribute_lists(attributes):
        title = title._replace(fixed_anchor=name)
    return title._replace(omitted=True) if _NO_TOC.search(attributes) else title


def attributes_by_line(document: Document) -> dict[int, str]:
    """The text of such lines, by the number of the line of the block that they apply to.

    That is the line above it or, if that one is blank, the line below.
    """
    found = _attribute_lines_in.everywhere(document)
    if found:
        # Whether two blocks touch can change while both stay as they are.
        _ends_in_blank_line.everywhere(document)
    attributes: dict[int, str] = {}
    lines = document.lines
    # The last run of such lines, which all apply to one block.
    run = range(0)
    for block, own in found:
        for offset, text in own:
            if block.start + offset not in run:
                run = _run_around(block.start + offset, block, lines)
            is_attached = run.start and not is_blank(lines[run.start - 1])
            line = run.start - 1 if is_attached else run.stop
            attributes[line] = attributes.get(line, "") + text
    return attributes


def top_with_attributes(document: Document, line: int) -> int:
    """The nearest line up from `line` above which a cut parts no block from its attributes."""
    if not 0 < line < len(document.lines):
        return line
    block, lines = document.block_at(line), document.lines
    is_own = _is_attribute_line(block, lines[line])
    top = _run_around(line, block, lines).start
    is_attached_above = top > 0 and not is_blank(lines[top - 1])
    if not is_attached_above:
        return top
    return top - 1 if is_own else line


def _run_around(line: int, block: Block, lines: list[str]) -> range:
    start, stop = line, line + 1
    while start and _is_attribute_line(block, lines[start - 1]):
        start -= 1
    while stop < len(lines) and _is_attribute_line(block, lines[stop]):
        stop += 1
    return range(start, stop)


@only_blocks_with("{:")
@per_block
def _attribute_lines_in(block: Block) -> list[tuple[int, str]]:
    return [
        (node.start, block.lines[node.start])
        for node in block.nodes
        if node.kind == "site_code" and _is_attribute_line(block, block.lines[node.start])
    ]


@per_block
def _ends_in_blank_line(block: Block) -> bool:
    return is_blank(block.lines[-1])


def _is_attribute_line(block: Block, line: str) -> bool:
    pattern = block.flavor.anchors.attribute_line
    return bool(pattern and re.fullmatch(pattern, line.strip(" \t>")))
