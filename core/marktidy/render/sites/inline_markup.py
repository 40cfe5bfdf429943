"""Replaces a site's syntax within a line: components, shortcodes, wiki links and pictures."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from urllib.parse import quote

from marktidy.document import Block
from marktidy.document.blocks import PROSE, Node
from marktidy.document.inline.inlines import Inline, inlines, masked
from marktidy.patterns import regex
from marktidy.render.fragments import EMPTY_SPAN, LINE_OF_HTML, Replacement
from marktidy.render.placement import Placement
from marktidy.render.sanitizing.embedded_html import RAW_TEXT_TAGS
from marktidy.render.sites.components import (
    component_html,
    container_html,
    instruction_html,
    label_html,
    stands_alone,
)
from marktidy.render.sites.labels import is_placeholder
from marktidy.render.sites.links import sized_picture, wiki_link
from marktidy.render.sites.text_marks import text_marks

_EXPRESSION_AS_VALUE = regex(r"\s(?:[\w:.-]+\s*=\s*)?\{[{\s]*")
# A line end and the next line's prefix. `>}}` ends a shortcode, and is no quote.
_LINE_START = regex(r"\n(?:[ \t]|>(?!\}\}))*")
_START = attrgetter("start")
_KINDS_WITH_ADDRESS = ("link", "image", "definition", "html", "autolink")


def inline_replacements(
    block: Block, node: Node, text: str, start: int, end: int, placement: Placement, strict: bool
) -> Iterator[Replacement]:
    """The replacements in a paragraph, a heading, a table or a block of HTML."""
    flavor, syntax, is_prose = block.flavor, block.flavor.syntax, node.kind in PROSE
    own = inlines_between(block, start, end)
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
            new = tag_html(block, text, each, is_inline=is_prose)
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


def inlines_between(block: Block, start: int, end: int) -> list[Inline]:
    found = inlines(block)
    return found[bisect_left(found, start, key=_START) : bisect_left(found, end, key=_START)]


def tag_html(block: Block, text: str, inline: Inline, *, is_inline: bool) -> str:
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
    return LINE_OF_HTML * (not is_prose) + label_html(comment[4:-3].strip(), is_inline=True)


def _instruction(
    block: Block, node: Node, text: str, inline: Inline, placement: Placement
) -> str | None:
    """The HTML for a shortcode, an expression or a site's own comment among other text."""
    written, is_prose = text[inline.start : inline.end], node.kind in PROSE
    if inline.kind == "comment" or written.startswith("%%"):
        return EMPTY_SPAN if is_prose else None
    # One with lines of its own is a box, like the line that may close it.
    is_shortcode = written.startswith(("{{<", "{{%"))
    is_alone = is_shortcode and node.kind != "table" and stands_alone(text, inline)
    paired, syntax = placement.paired_shortcodes, block.flavor.syntax
    html = instruction_html(written, paired, syntax, is_inline=not is_alone)
    return EMPTY_SPAN + html if is_prose else html


def _line_ends(written: str, new: str) -> str:
    """A tag that shows nothing, and takes up the lines that the replacement has not."""
    lost = _LINE_START.findall(written)[new.count("\n") :]
    # Each line holds an attribute of no meaning, since a blank one would end the tag.
    attributes = "".join(f"{start}a" for start in lost)
    return f"<span{attributes}></span>" if lost else ""
