"""The pieces in which HTML is made and kept."""

from dataclasses import dataclass, field
from typing import NamedTuple

from marktidy.render.policy import SELF_ENDING_TAGS

# Browsers nest no deeper than this.
_DEEPEST_END_TAG = 512
_PLACE_OF_PARTS = ' class="parts">'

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
    parts: tuple[Section, ...] = ()
    # The characters of the definitions that were parsed with it.
    context_size: int = 0


def section_of(fragments: list[Fragment], lines: int) -> Section:
    """Only the first fragment that has parts keeps them apart."""
    parts = next((fragment.parts for fragment in fragments if fragment.parts), ())
    html = "".join([each.html if each.parts is parts else _whole(each) for each in fragments])
    if any(fragment.has_embedded_html for fragment in fragments):
        from marktidy.render.embedded_html import balanced

        html = balanced(html)
    return Section(html, lines, parts)


def follow_tags(tags: list[tuple[str, bool]], open_tags: list[str]) -> None:
    for tag, opens in tags:
        if opens and tag not in SELF_ENDING_TAGS:
            open_tags.append(tag)
        elif not opens and tag in open_tags[-_DEEPEST_END_TAG:]:
            while open_tags.pop() != tag:
                pass


def _whole(fragment: Fragment) -> str:
    content = "".join([part.html for part in fragment.parts])
    return fragment.html.replace(_PLACE_OF_PARTS, f">{content}", 1)
