"""Gathers the tags of a Markdown text into stretches: whole elements that convert together."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from marktidy.document import Node
from marktidy.from_html import elements
from marktidy.patterns import regex

BLANK_LINE = regex(r"\n[ \t>]*\n")
# A `>` at the start of a line is that of a quote.
_NO_TEXT = regex(r"[\ufeff \t]*+(?:\n[ \t>]*+)*+")

# An "indented" tag is code, unless an element is open.
TagContext = Literal["html", "markdown", "indented"]


class Tag(NamedTuple):
    """A tag or a comment."""

    name: str
    start: int
    end: int
    attributes: Mapping[str, str]
    is_end: bool
    # Whether no end tag belongs to it.
    is_whole: bool
    context: TagContext
    # The innermost quote or list item around it.
    container: Node | None

    @property
    def is_block(self) -> bool:
        return self.name in elements.BLOCKS


class Stretch(NamedTuple):
    start: int
    end: int
    tags: list[Tag]

    @property
    def is_block(self) -> bool:
        return any(tag.is_block for tag in self.tags)


def find_stretches(tags: list[Tag], text: str, start: int, *, join: bool) -> list[Stretch]:
    """The stretches in order. With `join`, blocks with only blank lines between are one.

    The text is selected from `start` on.
    """
    closers = end_tags(tags)
    stretches: list[Stretch] = []
    index = 0
    while index < len(tags):
        first, tag = index, tags[index]
        closer = closers.get(tag.start)
        end = _end_of(tag, closer, text, start)
        if end is None:
            index += 1
            continue
        while index < len(tags) and tags[index].start < end:
            # An element that was left open takes in the whole of those that start in it.
            inner = closers.get(tags[index].start)
            end = max(end, inner.end if inner and inner.is_block else tags[index].end)
            index += 1
        if stays_whole(tag, closer, text):
            continue
        if stretches and _continues(stretches[-1], tag, text, join):
            stretches[-1].tags.extend(tags[first:index])
            stretches[-1] = stretches[-1]._replace(end=end)
        else:
            stretches.append(Stretch(tag.start, end, tags[first:index]))
    return stretches


def end_tags(tags: list[Tag]) -> dict[int, Tag]:
    """The end tags, by where their start tags start."""
    closers = {}
    waiting: dict[str, list[Tag]] = {}
    for tag in tags:
        if not (tag.is_end or tag.is_whole):
            waiting.setdefault(tag.name, []).append(tag)
        elif tag.is_end and waiting.get(tag.name):
            closers[waiting[tag.name].pop().start] = tag
    return closers


def stays_whole(tag: Tag, closer: Tag | None, text: str) -> bool:
    """Whether Markdown can say nothing of the element, so that it is kept as it is written."""
    # An icon, an anchor, or the place that a script fills.
    is_empty = closer is not None and tag.attributes and tag.name not in elements.HOLD_TEXT
    if is_empty and closer and is_blank_between(text, tag.end, closer.start):
        return True
    return elements.is_beyond_markdown(tag.name, tag.attributes)


def is_blank_between(text: str, start: int, end: int) -> bool:
    return _NO_TEXT.fullmatch(text, start, end) is not None


def _end_of(tag: Tag, closer: Tag | None, text: str, start: int) -> int | None:
    """Where the element ends, or None for a tag that starts none."""
    if tag.is_end or tag.context == "indented":
        return None
    if tag.is_whole:
        return tag.end
    if closer and (tag.is_block or tag.context == "html"):
        return closer.end
    if closer:
        return None if BLANK_LINE.search(text, tag.end, closer.start) else closer.end
    # In a sentence, an open tag is being talked about.
    if (tag.context != "html" and tag.start > start) or stays_whole(tag, None, text):
        return None
    blank = BLANK_LINE.search(text, tag.end)
    return blank.start() if blank else len(text.rstrip())


def _continues(above: Stretch, tag: Tag, text: str, join: bool) -> bool:
    if above.end == tag.start:
        return True
    last = above.tags[-1]
    if not (tag.is_block and last.is_block and tag.container == above.tags[0].container):
        return False
    if not is_blank_between(text, above.end, tag.start):
        return False
    return join or tag.name in elements.PARTS or not BLANK_LINE.search(text, above.end, tag.start)
