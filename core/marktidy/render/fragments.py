"""The pieces in which HTML is made and kept."""

from dataclasses import dataclass, field
from typing import NamedTuple

from marktidy.render.sanitizing.policy import SELF_ENDING_TAGS

# Browsers nest no deeper than this.
_DEEPEST_END_TAG = 512

# A start and an end in a block's text, and the Markdown that is rendered in place of that.
Replacement = tuple[int, int, str]
# A line that starts with this is a block of HTML that ends with the line.
LINE_OF_HTML = "<!---->"
# A line that starts with this is prose, even if a tag or nothing follows.
EMPTY_SPAN = "<span></span>"


class Section(NamedTuple):
    """HTML with no element left open, and the number of source lines that it shows."""

    html: str
    lines: int


@dataclass(slots=True)
class Fragment:
    """The HTML of one block, which may leave elements open."""

    html: str = ""
    has_embedded_html: bool = False
    # The embedded tags that may hold, or close around, other blocks: (name, is a start tag).
    tags: list[tuple[str, bool]] = field(default_factory=list)
    footnotes: dict[str, str] = field(default_factory=dict)
    # The length of the definitions that were parsed with the block.
    context_size: int = 0


def section_of(fragments: list[Fragment], lines: int) -> Section:
    html = "".join([each.html for each in fragments])
    if any(each.has_embedded_html for each in fragments):
        from marktidy.render.sanitizing.embedded_html import balanced

        html = balanced(html)
    return Section(html, lines)


def follow_tags(tags: list[tuple[str, bool]], open_tags: list[str]) -> None:
    """Updates `open_tags`, the elements that are still open, with a fragment's tags."""
    for tag, opens in tags:
        if opens and tag not in SELF_ENDING_TAGS:
            open_tags.append(tag)
        elif not opens and tag in open_tags[-_DEEPEST_END_TAG:]:
            while open_tags.pop() != tag:
                pass
