"""The pieces in which HTML is made and kept."""

from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from marktidy.document import Block
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import per_block
from marktidy.render.sanitizing.policy import SELF_ENDING_TAGS

# Browsers nest no deeper than this.
_DEEPEST_END_TAG = 512

# From a start to an end in a block's text, and the Markdown that is rendered in its place.
Replacement = tuple[int, int, str]


class Section(NamedTuple):
    """HTML that is complete in itself."""

    html: str
    lines: int
    # On the live page, runs of a long list's items or a long table's rows. They belong before the
    # element of the class `parts`, each in an element like it.
    parts: tuple["Section", ...] = ()


@dataclass(slots=True)
class Fragment:
    """The HTML of one block, which may leave elements open."""

    html: str = ""
    has_embedded_html: bool = False
    # The embedded tags that may hold, or close around, other blocks: (name, is a start tag).
    tags: list[tuple[str, bool]] = field(default_factory=list)
    footnotes: dict[str, str] = field(default_factory=dict)
    # The characters of the definitions that were parsed with it.
    context_size: int = 0
    # The same HTML for the live page: parts, and the rest with an empty element in their place.
    parts: tuple["Part", ...] = ()
    frame: str = ""


class Part(NamedTuple):
    """A run of items or rows."""

    slice: Block
    fragment: Fragment
    lines: int


def joined(fragments: list[Fragment]) -> Fragment:
    return Fragment(
        "".join([each.html for each in fragments]),
        any(each.has_embedded_html for each in fragments),
        [tag for each in fragments for tag in each.tags],
    )


def section_of(fragments: list[Fragment], lines: int) -> Section:
    """Only the first fragment that has parts keeps them apart, and only if that changes nothing."""
    has_html = any(each.has_embedded_html for each in fragments)
    long = next((each for each in fragments if each.parts), None)
    html = "".join([each.frame if each is long else each.html for each in fragments])
    parts = _sections(long.parts, html if has_html else "") if long else ()
    if long and not parts:
        html = "".join([each.html for each in fragments])
    if has_html:
        from marktidy.render.sanitizing.embedded_html import balanced

        html = balanced(html)
    return Section(html, lines, parts)


def follow_tags(tags: list[tuple[str, bool]], open_tags: list[str]) -> None:
    if not (open_tags or any(map(itemgetter(1), tags))):
        return
    for tag, opens in tags:
        if opens and tag not in SELF_ENDING_TAGS:
            open_tags.append(tag)
        elif not opens and tag in open_tags[-_DEEPEST_END_TAG:]:
            while open_tags.pop() != tag:
                pass


def _sections(parts: tuple[Part, ...], frame: str) -> tuple[Section, ...]:
    """Empty where a tag reaches across a part's edge. Only embedded HTML needs the `frame`."""
    around = ""
    if frame:
        from marktidy.render.sanitizing.embedded_html import open_around_parts

        if not (around := open_around_parts(frame)):
            return ()
    sections = []
    for own, fragment, lines in parts:
        if not (section := _section(own, fragment.html, lines, around)):
            return ()
        sections.append(section)
    return tuple(sections)


@per_block
def _section(_slice: Block, html: str, lines: int, around: str) -> Section | None:
    if not around:
        return Section(html, lines)
    from marktidy.render.sanitizing.embedded_html import balanced_part

    pause_point()
    own = balanced_part(html, around)
    return None if own is None else Section(own, lines)
