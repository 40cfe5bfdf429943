"""Replaces a site's own syntax with Markdown and HTML that show it.

The document has found that syntax. All that is written here still passes the sanitizer.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from urllib.parse import quote

from marktidy.document import Block
from marktidy.document.blocks import CONTAINERS, PROSE, Node
from marktidy.document.inline.inlines import Inline, inlines, masked
from marktidy.document.inline.syntax import PIPE
from marktidy.document.prefixes import container_prefix
from marktidy.document.source_map import source_map
from marktidy.flavors.flavor import Syntax
from marktidy.patterns import LIST_MARKER, regex
from marktidy.render.fragments import Replacement
from marktidy.render.placement import Placement
from marktidy.render.sanitizing.embedded_html import OWN_CLASS, RAW_TEXT_TAGS
from marktidy.render.sites.components import (
    component_html,
    container_html,
    instruction_html,
    label_html,
    line_html,
    stands_alone,
)
from marktidy.render.sites.labels import is_placeholder
from marktidy.render.sites.links import sized_picture, wiki_link
from marktidy.render.sites.text_marks import ATTRIBUTE_LIST, text_marks

# A line that starts with this is a block of HTML that ends with the line.
_LINE_OF_HTML = "<!---->"
# A line that starts with this is prose, even if a tag follows.
_EMPTY_SPAN = "<span></span>"
# MDX's imports and exports, and Python-Markdown's `*[HTML]: Hyper Text Markup Language`.
_UNSEEN = regex(r"(?:import|export)\b|\*\[[^\]]+\]:")
_EXPRESSION_AS_VALUE = regex(r"\s(?:[\w:.-]+\s*=\s*)?\{[{\s]*")
_MARKER = regex(rf"{LIST_MARKER}|\[\^[^\]]+\]:")
# A line end and the next line's prefix. `>}}` ends a shortcode, and is no quote.
_LINE_START = regex(r"\n(?:[ \t]|>(?!\}\}))*")
_COLON = regex(r":([ \t]*+)")
_START = attrgetter("start")
_KINDS_WITH_ADDRESS = ("link", "image", "definition", "html", "autolink")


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
            filler = f"\n{_LINE_OF_HTML}" * (node.end - node.start - 1)
            found.append((start, end, _LINE_OF_HTML + html.replace("\n", " ") + filler))
        elif node.kind in PROSE or node.kind == "html_block":
            found += _inline_replacements(block, node, text, start, end, placement, strict)
    return found


def without_free_indentation(lines: list[str], nodes: list[Node], strict: bool) -> list[str]:
    """MDX's lines, each indented by no more than its quotes and list items take."""
    prefixes, rests = [""] * len(lines), lines.copy()
    for node in nodes:
        numbers, first = range(node.start, node.end), rests[node.start].lstrip(" \t")
        if node.kind == "block_quote":
            for number in numbers:
                prefixes[number] += "> "
                rests[number] = re.sub(r"^[ \t]*> ?", "", rests[number])
        elif node.kind in CONTAINERS and (marker := _MARKER.match(first)):
            indent = " " * (len(marker[0]) + 1 if node.kind == "item" else 4)
            for number in numbers:
                prefixes[number] += indent if number > node.start else f"{marker[0]} "
            column = len(rests[node.start]) - len(first) + marker.end()
            rests[node.start] = " " * column + rests[node.start][column:]
        else:
            # Code keeps what it is indented by beyond its fence.
            most = len(rests[node.start]) - len(first) if node.kind == "code_block" else ""
            for number in numbers:
                rest = re.sub(rf"^[ \t]{{0,{most}}}", "", rests[number])
                starts_html = node.kind == "paragraph" and rest[:1] == "<" and not strict
                rests[number] = _EMPTY_SPAN + rest if starts_html else rest
            if node.kind == "code_block" and not rests[node.end - 1].strip(" \t`~"):
                rests[node.end - 1] = rests[node.end - 1].strip()
    return [prefix + rest for prefix, rest in zip(prefixes, rests, strict=True)]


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
    for code in _inlines_between(block, start, end):
        if code.kind == "code":
            yield code.start, code.end, PIPE.sub(r"\\|", text[code.start : code.end])


def _description(text: str, start: int) -> Replacement:
    """Makes a list item of a definition, with a mark by which our styles hide its bullet."""
    colon = _COLON.search(text, start)
    assert colon
    return *colon.span(), f'-{colon[1]}<span {OWN_CLASS}="description"></span>'


def _inlines_between(block: Block, start: int, end: int) -> list[Inline]:
    found = inlines(block)
    return found[bisect_left(found, start, key=_START) : bisect_left(found, end, key=_START)]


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
                yield _tag(block, text, each, is_inline=False)
    yield words(text[done:end])


def _inline_replacements(
    block: Block, node: Node, text: str, start: int, end: int, placement: Placement, strict: bool
) -> Iterator[Replacement]:
    """The replacements in a paragraph, a heading, a table or a block of HTML."""
    flavor, syntax, is_prose = block.flavor, block.flavor.syntax, node.kind in PROSE
    own = _inlines_between(block, start, end)
    for each, holder in _with_holders(own, is_prose):
        written, new = text[each.start : each.end], None
        if each.kind == "ref":
            new = quote(each.address, safe="/#", errors="replace")
        elif each.kind in ("wiki", "embed"):
            new = wiki_link(written, each, flavor, strict)
        elif holder and each.kind == "site_code":
            new = _in_address(text, each, holder)
        elif strict or holder:
            pass
        elif each.kind == "html" and syntax.trusts_html:
            new = _tag(block, text, each, is_inline=is_prose)
        elif each.kind == "image" and (picture := sized_picture(text, each, syntax)):
            yield picture
        elif each.kind == "comment" and each.token:
            new = _placeholder(written, block, is_prose)
        elif each.kind in ("site_code", "comment"):
            new = _instruction(block, node, text, each, placement)
        if new is not None and new != written:
            yield each.start, each.end, new + _line_ends(written, new)
    if not (is_prose or strict) and syntax.container_fence:
        # A container also ends directly under a tag.
        for fence in syntax.container_fence.finditer(text, start, end):
            if not fence["name"]:
                yield fence.start("marks"), fence.end(), container_html(fence, syntax)
    if is_prose and not strict:
        yield from text_marks(text[start:end], start, own, flavor, is_table=node.kind == "table")


def _with_holders(own: list[Inline], is_prose: bool) -> Iterator[tuple[Inline, Inline | None]]:
    """Each inline, and the one that holds it if no HTML can stand there.

    That is so in an address, a picture's description, a tag, and the text of a script or a style.
    """
    around: list[Inline] = []
    script = None
    for each in own:
        around = [one for one in around if one.end > each.start]
        if each.token:
            script = None
        holders = (one for one in around if one.kind != "link" or one.text_end <= each.start)
        yield each, next(holders, script)
        if each.kind in _KINDS_WITH_ADDRESS:
            around.append(each)
        if not is_prose and each.token and each.token.is_start and each.token.name in RAW_TEXT_TAGS:
            script = each


def _in_address(text: str, code: Inline, holder: Inline) -> str | None:
    """A site's code in an address, without the spaces that would undo the link."""
    is_in_address = holder.target_start <= code.start < holder.target_end
    if not is_in_address or holder.kind == "autolink" or "\n" in text[code.start : code.end]:
        return None
    # Before a picture's path it stands for the site's root, where the picture can be found.
    is_root = code.start == holder.target_start and text.startswith("/", code.end)
    if is_root and holder.kind == "image":
        return ""
    return quote(text[code.start : code.end], errors="replace")


def _placeholder(comment: str, block: Block, is_prose: bool) -> str | None:
    """A box for a comment that the site replaces, without which a heading may be empty."""
    if "\n" in comment or not is_placeholder(comment, block):
        return None
    # In a block of HTML, an empty comment keeps the lines that the block takes.
    return _LINE_OF_HTML * (not is_prose) + label_html(comment[4:-3].strip(), is_inline=True)


def _instruction(
    block: Block, node: Node, text: str, inline: Inline, placement: Placement
) -> str | None:
    """The HTML for a shortcode, an expression or a site's own comment among other text."""
    written, is_prose = text[inline.start : inline.end], node.kind in PROSE
    if inline.kind == "comment" or written.startswith("%%"):
        return _EMPTY_SPAN if is_prose else None
    # One with lines of its own is a box, like the line that may close it.
    is_shortcode = written.startswith(("{{<", "{{%"))
    is_alone = is_shortcode and node.kind != "table" and stands_alone(text, inline)
    paired, syntax = placement.paired_shortcodes, block.flavor.syntax
    html = instruction_html(written, paired, syntax, is_inline=not is_alone)
    return _EMPTY_SPAN + html if is_prose else html


def _tag(block: Block, text: str, inline: Inline, *, is_inline: bool) -> str:
    assert inline.token
    written = text[inline.start : inline.end]
    # In prose, `List<String>` is no component.
    is_word = is_inline and written[1:-1].isalnum() and f"</{written[1:]}" not in text
    if is_word and not block.flavor.syntax.mdx:
        return written
    html = component_html(written, inline.token, block.flavor.syntax, is_inline=is_inline)
    if html is not None:
        return html
    if block.flavor.syntax.mdx and "{" in written:
        without_expressions = masked(block)[inline.start : inline.end]
        return _EXPRESSION_AS_VALUE.sub(" ", without_expressions).replace("\n", " ")
    return written


def _line_ends(written: str, new: str) -> str:
    """A tag that shows nothing, and takes up the lines that the replacement has not."""
    lost = _LINE_START.findall(written)[new.count("\n") :]
    # Each line holds an attribute of no meaning, since a blank one would end the tag.
    attributes = "".join(f"{start}a" for start in lost)
    return f"<span{attributes}></span>" if lost else ""
