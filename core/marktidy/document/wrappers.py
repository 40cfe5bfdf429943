"""What opens on one line and closes on another, though Markdown itself does not pair the two.

These are `:::` containers, HTML and JSX elements, paired shortcodes and template tags, and the
regions between two comments.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document.blocks import PROSE, Block
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.document import Document
from marktidy.document.generated import block_comments
from marktidy.document.inline.inlines import inlines, unprefixed
from marktidy.document.source_map import source_map
from marktidy.document.verbatim import verbatim
from marktidy.flavors.patterns import COLON_FENCE
from marktidy.patterns import regex

# The start of a tag of Hugo, Liquid, Jinja, Markdoc or Handlebars, unless it closes itself.
_TEMPLATE_TAG = regex(
    r"""\{ (?: \{[<%\#] | %-? | \{(?=/) ) \s*+ (?P<closes> /\s*+ | end(?=[a-z]*+[\s%}-]) )?
    (?P<name> [\w./-]*+ ) (?! [^{}]*? / \s*+ [>%]\} )""",
    re.VERBOSE,
)
_BRANCHES = frozenset({"else", "elif", "elsif", "when"})
# The words that open and close a region, besides "start" and "end".
_SWITCHES_OFF = frozenset({"disable", "off", "region"})
_SWITCHES_ON = frozenset({"enable", "on", "endregion", "restore"})


class Wrapper(NamedTuple):
    # For a message, such as "<details> element".
    title: str
    lines: range


class _End(NamedTuple):
    line: int
    title: str
    closes: bool
    # An end closes the latest start of its kind whose names include its own, or the reverse.
    kind: str
    names: frozenset[str] = frozenset()


def wrappers(document: Document) -> list[Wrapper]:
    """The pairs, in the order of their ends. A start that nothing closes stands for itself."""
    hidden = verbatim(document)
    ends = [
        end._replace(line=block.start + end.line)
        for block, own in _ends_in.everywhere(document)
        for end in own
        if not hidden.at(block.start + end.line)
    ]
    ends = sorted([*ends, *_comment_ends(document)], key=lambda end: end.line)
    found = []
    waiting: dict[str, list[_End]] = {}
    for end in ends:
        starts = waiting.setdefault(end.kind, [])
        if not end.closes:
            starts.append(end)
            continue
        for index in reversed(range(len(starts))):
            if end.names <= starts[index].names or starts[index].names <= end.names:
                start = starts.pop(index)
                found.append(Wrapper(start.title, range(start.line, end.line + 1)))
                break
    return [each for each in found if len(each.lines) > 1]


def _comment_ends(document: Document) -> Iterator[_End]:
    for lines, remark in block_comments(document):
        closes = remark.closes or bool(remark.words & _SWITCHES_ON)
        if closes or remark.opens or remark.words & _SWITCHES_OFF:
            names = remark.words - _SWITCHES_OFF - _SWITCHES_ON
            yield _End(lines.start, "marked region", closes, "comment", names)


@only_blocks_with("<", "{", ":::", "///")
@per_block
def _ends_in(block: Block) -> list[_End]:
    source, text = source_map(block), unprefixed(block)
    found: list[tuple[int, _End]] = []

    def add(offset: int, title: str, closes: bool, kind: str, name: str = "") -> None:
        line, names = source.position(offset).line, frozenset({name} - {""})
        found.append((offset, _End(line, title, closes, kind, names)))

    in_code: set[int] = set()
    for inline in inlines(block):
        if inline.kind == "code":
            in_code.update(range(inline.start, inline.end))
        elif (tag := inline.token) and (tag.is_start or tag.is_end) and not tag.self_closing:
            add(inline.start, f"<{tag.name}> element", tag.is_end, f"<{tag.name}>")
    fence = block.flavor.syntax.container_fence or COLON_FENCE
    for node in block.nodes:
        if node.kind not in PROSE | {"container_fence", "site_code", "html_block"}:
            continue
        start, end = source.offsets_of(node)
        for mark in fence.finditer(text, start, end):
            add(mark.start(), f"{mark['marks']} container", not mark["name"], "fence")
        for mark in _TEMPLATE_TAG.finditer(text, start, end):
            if mark.start() in in_code:
                continue
            name, closes = mark["name"].rstrip("-"), bool(mark["closes"])
            if name in _BRANCHES:
                # It ends one branch of a condition, and starts the next.
                name = "case" if name == "when" else "if"
                add(mark.start(), "", True, "tag", name)
            if name or closes:
                add(mark.start(), f"{name} block", closes, "tag", name)
    return [end for _, end in sorted(found, key=lambda each: each[0])]
