"""The lines that a comment calls generated or not to be edited. A generator would undo a save."""

from typing import NamedTuple

from marktidy.document.blocks import Block
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.document import Document
from marktidy.document.ignores import merged, next_element
from marktidy.document.lines import BOM, is_blank
from marktidy.document.remarks import Remark, remark_of
from marktidy.document.source_map import source_map
from marktidy.document.verbatim import verbatim
from marktidy.patterns import regex

# The comments that start a line and are no HTML: a link definition that nothing uses, and those of
# Jinja, Liquid, Hugo and Obsidian.
_OTHER_COMMENT = regex(
    r"""(?msx) ^\ufeff? (?: \[(?://|comment|_)\]:\ *+(?:\#|<>)\ *+ ([^\n]++)
    | \{\#-?\s (.{0,400}?) \#\} | \{%-?\ *+comment\ *+-?%\} (.{0,400}?) \{%
    | \{\{-?\ ?/\* (.{0,400}?) \*/ | %% (.{0,400}?) %% )"""
)
_IN_FRONT_MATTER = regex(r"(?im)^(?:#(.*generat.*)|(?:auto[-_]?)?(generated) *[:=] *true\b)")


class Comment(NamedTuple):
    lines: range
    remark: Remark


def generated_lines(document: Document) -> list[range]:
    """The ranges in order, each with its comments."""
    if not any(each.remark.reach for _, own in _comments_in.everywhere(document) for each in own):
        return []
    found, whole = block_comments(document), range(len(document.lines))
    top = _first_content_line(document, found)
    ranges = []
    # The claims that wait for an end, each with the words that its end may repeat.
    waiting: list[Comment] = []
    endless: list[Comment] = []
    for above, comment in zip([None, *found], found, strict=False):
        lines, remark = comment
        if remark.reach == "file":
            return [whole]
        if waiting and waiting[-1].remark.reach != "region" and remark.reach and remark.opens:
            endless.append(waiting.pop())
        if waiting and _ends(waiting[-1].remark, remark):
            ranges.append(range(waiting.pop().lines.start, lines.stop))
        elif remark.reach and not remark.closes:
            if remark.opens or not (above and _adjoin(document, above, comment)):
                waiting.append(comment)
            elif above.remark.reach or above.remark.is_about_toc:
                # It goes on with what the comment above it says.
                continue
            else:
                # `<!-- sponsors:start -->`, and under it `<!-- Do not edit. -->`
                words = remark.words | above.remark.words
                reach = "next" if above.remark.opens else remark.reach
                waiting.append(Comment(lines, remark._replace(words=words, reach=reach)))
    tocs = {each.lines.start for each in found if each.remark.is_about_toc}
    for lines, remark in endless + waiting:
        if remark.reach in ("unsaid", "next") and _next_filled_line(document, lines.stop) in tocs:
            continue
        if remark.reach == "unsaid" and lines.start < top:
            return [whole]
        is_open_ended = remark.reach in ("region", "all below")
        end = whole.stop if is_open_ended else next_element(document, lines.stop).stop
        ranges.append(range(lines.start, end))
    return merged(ranges)


def block_comments(document: Document) -> list[Comment]:
    """The comments that stand outside prose and code, in order."""
    hidden = verbatim(document)
    return [
        Comment(range(block.start + lines.start, block.start + lines.stop), remark)
        for block, comments in _comments_in.everywhere(document)
        for lines, remark in comments
        if not hidden.at(block.start + lines.start)
    ]


def _ends(claim: Remark, remark: Remark) -> bool:
    if not remark.closes:
        return claim == remark and not remark.opens
    is_named = not remark.words or remark.words <= claim.words or claim.words <= remark.words
    return bool(remark.reach) or is_named


def _adjoin(document: Document, above: Comment, below: Comment) -> bool:
    return _next_filled_line(document, above.lines.stop) >= below.lines.start


def _next_filled_line(document: Document, line: int) -> int:
    while line < len(document.lines) and is_blank(document.lines[line]):
        line += 1
    return line


def _first_content_line(document: Document, comments: list[Comment]) -> int:
    """The first line that is not front matter, a comment, an import or the page's title."""
    commented = {line for each in comments if not each.remark.is_about_toc for line in each.lines}
    has_title = False
    for block in document.blocks:
        for node in block.nodes:
            if node.kind == "heading" and not has_title:
                has_title = True
            elif node.kind not in ("front_matter", "site_code") and (
                block.start + node.start not in commented
            ):
                return block.start + node.start
    return len(document.lines)


@only_blocks_with("<!--", "{/*", "[//]", "[comment]", "[_]", "{#", "{%", "{{", "%%", "---\n", "+++")
@per_block
def _comments_in(block: Block) -> list[Comment]:
    source = source_map(block)
    if block.nodes and block.nodes[0].kind == "front_matter":
        said = (found[1] or found[2] for found in _IN_FRONT_MATTER.finditer(source.text))
        claims = [each for each in map(remark_of, said) if each.reach in ("file", "unsaid")]
        return [Comment(range(1), each._replace(reach="file")) for each in claims[:1]]
    places = [
        (found.start(), found.end(), found[found.lastindex or 0])
        for found in _OTHER_COMMENT.finditer(source.text)
    ]
    if "<!--" in source.text or "{/*" in source.text:
        # Imported here because a save that comes this way seldom needs it.
        from marktidy.document.inline.inlines import comments

        for _, each in comments(block):
            text = source.text[each.start : each.end].removeprefix(BOM)
            places.append((each.start, each.end, text[4 if text[0] == "<" else 3 : -3]))
    found = []
    for start, end, text in sorted(places):
        lines = source.span(start, end).lines
        node = block.innermost_at(lines.start)
        if not (node and node.kind == "code_block"):
            found.append(Comment(lines, remark_of(text)))
    return found
