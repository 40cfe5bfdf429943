"""Replaces a site's own syntax with Markdown and HTML that show it.

The document has found that syntax. All that is written here still passes the sanitizer.
"""

import re
from collections.abc import Iterator

from marktidy.document import Block
from marktidy.document.blocks import PROSE, Node
from marktidy.document.inline.inlines import inlines
from marktidy.document.inline.syntax import PIPE
from marktidy.document.prefixes import container_prefix
from marktidy.document.source_map import source_map
from marktidy.flavors.flavor import Syntax
from marktidy.patterns import regex
from marktidy.render.fragments import LINE_OF_HTML, Replacement
from marktidy.render.placement import Placement
from marktidy.render.sanitizing.embedded_html import OWN_CLASS
from marktidy.render.sites.components import (
    container_html,
    instruction_html,
    line_html,
)
from marktidy.render.sites.inline_markup import inline_replacements, inlines_between, tag_html
from marktidy.render.sites.text_marks import ATTRIBUTE_LIST

# MDX's imports and exports, and Python-Markdown's `*[HTML]: Hyper Text Markup Language`.
_UNSEEN = regex(r"(?:import|export)\b|\*\[[^\]]+\]:")
_COLON = regex(r":([ \t]*+)")


def replacements(block: Block, text: str, placement: Placement, strict: bool) -> list[Replacement]:
    """The replacements in a block. In strict mode, only those of headings and wiki links."""
    starts = source_map(block).starts
    found: list[Replacement] = []
    for node in block.nodes:
        start = starts[node.start] + len(container_prefix(block.lines[node.start]))
        end = starts[node.end] - 1
        if node.kind == "heading":
            found += _heading(block, text, start, starts[max(node.start + 1, node.end - 1)] - 1)
        if node.kind == "table" and block.flavor.syntax.pipes_in_code:
            found += _pipes_in_code(block, text, start, end)
        html = None if strict else _block_html(block, node, text, start, end, placement)
        if not strict and node.kind == "description":
            found.append(_description(text, start))
        elif html is not None:
            if node.kind == "code_block":
                start = starts[node.start]
            filler = f"\n{LINE_OF_HTML}" * (node.end - node.start - 1)
            found.append((start, end, LINE_OF_HTML + html.replace("\n", " ") + filler))
        elif node.kind in PROSE or node.kind == "html_block":
            found += inline_replacements(block, node, text, start, end, placement, strict)
    return found


def _heading(block: Block, text: str, start: int, end: int) -> Iterator[Replacement]:
    flavor, line = block.flavor, text[start:end]
    if flavor.syntax.tight_headings and (marks := re.match(r"#++(?=\S)", line)):
        yield start, start + marks.end(), f"{marks[0]} "
    if flavor.anchors.explicit_ids and (
        suffix := re.search(flavor.anchors.id_suffix, line.rstrip(" \t#"))
    ):
        yield start + suffix.start(), start + suffix.end(), ""


def _pipes_in_code(block: Block, text: str, start: int, end: int) -> Iterator[Replacement]:
    """Escapes the pipes in a table's code spans, at which comrak would end the cell."""
    for code in inlines_between(block, start, end):
        if code.kind == "code":
            yield code.start, code.end, PIPE.sub(r"\\|", text[code.start : code.end])


def _description(text: str, start: int) -> Replacement:
    """Makes a list item of a definition, with a mark by which our styles hide its bullet."""
    colon = _COLON.search(text, start)
    assert colon
    return *colon.span(), f'-{colon[1]}<span {OWN_CLASS}="description"></span>'


def _block_html(
    block: Block, node: Node, text: str, start: int, end: int, placement: Placement
) -> str | None:
    """The HTML of a node that comrak would not take for one block of it."""
    syntax, line = block.flavor.syntax, block.lines[node.start]
    if node.kind == "container_fence" and syntax.container_fence:
        fence = syntax.container_fence.match(text[start:end])
        return container_html(fence, syntax) if fence else None
    if node.kind == "site_code":
        return _site_code_html(text[start:end].strip(), placement, syntax)
    if node.kind == "code_block" and node.top_level and line.lstrip().startswith(("{{<", "{{%")):
        # Shortcodes run however far they are indented, as they are inside each other.
        lines = list(filter(None, map(str.strip, block.lines[node.start : node.end])))
        if syntax.code_line and all(map(syntax.code_line.match, lines)):
            return "".join(_site_code_html(each, placement, syntax) for each in lines)
    if node.kind == "html_block" and syntax.mdx:
        return "".join(_tags_and_words(block, text, start, end))
    is_tag_line = node.kind == "html_block" and syntax.tag_line and syntax.tag_line.match(line)
    return text[start:end] if is_tag_line and node.end == node.start + 1 else None


def _site_code_html(written: str, placement: Placement, syntax: Syntax) -> str:
    if _UNSEEN.match(written) or ATTRIBUTE_LIST.fullmatch(written):
        return ""
    return instruction_html(written, placement.paired_shortcodes, syntax, is_inline=False)


def _tags_and_words(block: Block, text: str, start: int, end: int) -> Iterator[str]:
    """The HTML of MDX's lines of tags. Words may follow a tag that runs over several lines."""

    def words(between: str) -> str:
        shown = between.strip(" \t\n>")
        return between.replace(shown, line_html(shown, block.flavor.syntax)) if shown else ""

    done = start
    for each in inlines(block):
        if done <= each.start < end and each.kind in ("html", "site_code", "comment"):
            yield words(text[done : each.start])
            done = each.end
            if each.kind == "html":
                yield tag_html(block, text, each, is_inline=False)
    yield words(text[done:end])
