"""The short cut for a list that nobody has touched, which is written anew without being read."""

import re

from marktidy.document import Document
from marktidy.headings.headings import Heading, Headings
from marktidy.headings.titles import label_text
from marktidy.links.targets import targets
from marktidy.patterns import regex
from marktidy.settings import TocSettings
from marktidy.toc.drawing import ListStyle, new_list, step_of
from marktidy.toc.entries import link_alone
from marktidy.toc.markers import OURS, Toc
from marktidy.toc.pairing import makes_its_anchor
from marktidy.toc.selection import levels_asked, listable

_FIRST_ITEM = regex(r"([-*+]) \[")


def renewed_list(
    document: Document, toc: Toc, old: list[str], found: Headings, settings: TocSettings
) -> list[str] | None:
    """The new list, or None unless the old differs only by dead entries that could be our own.

    Where no two headings share an anchor, `planning` would make the same of it.
    """
    first = _FIRST_ITEM.match(old[0], len(toc.prefix)) if old else None
    if not first:
        return None
    below = found.all[found.count_above(toc.body.stop) :]
    chosen = listable(below, levels_asked(toc.options, settings))
    style = ListStyle(document.flavor, [first[1]])
    new = new_list(chosen, style, toc.prefix)
    if new == old:
        return new
    # The old entries show the style, and with another tool's marker the levels too.
    gone, step = set(old).difference(new), step_of(style)
    if not (toc.tool is OURS or toc.options.has_levels) or len(gone) == len(old):
        return None
    item = re.compile(rf"{re.escape(toc.prefix)}(?:{step})*+\{first[1]} (.*)")
    matches = map(item.fullmatch, gone)
    return new if all(each and _is_dead(document, each[1], found.all) for each in matches) else None


def _is_dead(document: Document, content: str, found: list[Heading]) -> bool:
    link = link_alone(content)
    text = link and label_text(link.label)
    return bool(
        link
        and text
        and targets(document).lacks(link.fragment)
        and makes_its_anchor(link, None, document.flavor.anchors)
        and text not in [heading.title.text for heading in found]
    )
