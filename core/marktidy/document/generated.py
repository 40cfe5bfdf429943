"""The lines that a comment calls generated or not to be edited. A generator would undo a save."""

from typing import NamedTuple

from marktidy.document.blocks import Block
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.document import Document
from marktidy.document.ignores import merged, next_element
from marktidy.document.lines import BOM
from marktidy.document.remarks import Remark, may_claim, remark_of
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
_COMMENT_STARTS = ("<!--", "{/*", "[//]", "[comment]", "[_]", "{#", "{%", "{{", "%%")
_FRONT_MATTER_STARTS = ("---\n", "+++")


class Comment(NamedTuple):
    lines: range
    remark: Remark


def generated_lines(document: Document) -> list[range]:
    """The ranges in order, each with its comments."""
    if not _has_claim.everywhere(document):
        return []
    comments, whole = block_comments(document), range(len(document.lines))
    if any(each.remark.reach == "file" for each in comments):
        return [whole]
    ranges, lone = _regions(document, comments)
    top = _first_content_line(document, comments)
    tocs = {each.lines.start for each in comments if each.remark.is_about_toc}
    for lines, remark in lone:
        if remark.reach in ("region", "all below"):
            ranges.append(range(lines.start, whole.stop))
        elif document.next_filled_line(lines.stop) in tocs:
            continue
        elif remark.reach == "unsaid" and lines.start < top:
            return [whole]
        else:
            ranges.append(range(lines.start, _end_of_claim(document, lines.stop, remark)))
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


def _regions(document: Document, comments: list[Comment]) -> tuple[list[range], list[Comment]]:
    """The lines from each claim to the comment that ends it, and the claims that have no end."""
    regions = []
    waiting: list[Comment] = []
    lone: list[Comment] = []
    for above, comment in zip([None, *comments], comments, strict=False):
        lines, remark = comment
        opens_region = remark.reach and remark.opens
        # A claim that opened no region of its own has no end beyond the start of one.
        if opens_region and waiting and waiting[-1].remark.reach != "region":
            lone.append(waiting.pop())
        if waiting and _ends(waiting[-1].remark, remark):
            regions.append(range(waiting.pop().lines.start, lines.stop))
        elif not remark.reach or remark.closes:
            continue
        elif remark.opens or not (above and _goes_on(document, above, comment)):
            waiting.append(comment)
        elif not above.remark.reach:
            # `<!-- sponsors:start -->`, and under it `<!-- Do not edit. -->`
            words = remark.words | above.remark.words
            reach = "next" if above.remark.opens else remark.reach
            waiting.append(Comment(lines, remark._replace(words=words, reach=reach)))
    return regions, lone + waiting


def _end_of_claim(document: Document, line: int, remark: Remark) -> int:
    """The end of the table or other element from `line` on. Other text ends with its section."""
    element = next_element(document, line)
    first = document.next_filled_line(line)
    leaf = document.leaf_at(first) if first < len(document.lines) else None
    may_be_longer = remark.reach == "unsaid" or "section" in remark.words
    if not (leaf and may_be_longer) or leaf.kind == "table":
        return element.stop
    for block in document.blocks_in(document.block_at(element.stop - 1).end):
        level = block.nodes[0].level if block.nodes else 0
        if 0 < level <= (leaf.level or 6):
            return block.start
    return len(document.lines)


def _ends(claim: Remark, remark: Remark) -> bool:
    if not remark.closes:
        return claim == remark and not remark.opens
    is_named = not remark.words or remark.words <= claim.words or claim.words <= remark.words
    return bool(remark.reach) or is_named


def _goes_on(document: Document, above: Comment, below: Comment) -> bool:
    """Whether the lower comment adds to what the upper one says."""
    is_next = document.next_filled_line(above.lines.stop) >= below.lines.start
    return is_next and not above.remark.closes


def _first_content_line(document: Document, comments: list[Comment]) -> int:
    """The first line that is not front matter, a comment, an import or the page's title."""
    commented = {line for each in comments if not each.remark.is_about_toc for line in each.lines}
    has_title = False
    for block in document.blocks_in(0):
        for node in block.nodes:
            if node.kind == "heading" and not has_title:
                has_title = True
            elif node.kind not in ("front_matter", "site_code") and (
                block.start + node.start not in commented
            ):
                return block.start + node.start
    return len(document.lines)


@only_blocks_with(*_COMMENT_STARTS, *_FRONT_MATTER_STARTS)
@per_block
def _has_claim(block: Block) -> bool:
    return may_claim("\n".join(block.lines)) and any(each.reach for _, each in _comments_in(block))


@only_blocks_with(*_COMMENT_STARTS, *_FRONT_MATTER_STARTS)
@per_block
def _comments_in(block: Block) -> list[Comment]:
    source = source_map(block)
    if block.is_front_matter:
        return _claim_in_front_matter(source.text)
    places = [
        (found.start(), found.end(), found[found.lastindex or 0])
        for found in _OTHER_COMMENT.finditer(source.text)
    ]
    if "<!--" in source.text or "{/*" in source.text:
        # Imported here because a save that comes this way seldom needs it.
        from marktidy.document.inline.inlines import comments

        for _, each in comments(block):
            text = source.text[each.start : each.end].removeprefix(BOM)
            opener = "<!--" if text.startswith("<") else "{/*"
            places.append((each.start, each.end, text[len(opener) : -len("-->")]))
    found = []
    for start, end, text in sorted(places):
        lines = source.span(start, end).lines
        node = block.innermost_at(lines.start)
        if not (node and node.kind == "code_block"):
            found.append(Comment(lines, remark_of(text)))
    return found


def _claim_in_front_matter(text: str) -> list[Comment]:
    """At most one comment, which is about the whole file."""
    for found in _IN_FRONT_MATTER.finditer(text):
        remark = remark_of(found[1] or found[2])
        if remark.reach in ("file", "unsaid"):
            return [Comment(range(1), remark._replace(reach="file"))]
    return []
