"""The short cut for a list that nobody has touched, which is written anew without being read."""

import re
from collections import Counter

from marktidy.document import Document
from marktidy.headings.headings import Headings
from marktidy.headings.titles import label_text
from marktidy.html.addresses import as_fragment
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
    levels, texts = levels_asked(toc.options, settings), Counter([h.title.text for h in found])
    if not (toc.tool is OURS or toc.options.has_levels):
        # The list itself tells the levels. A namesake may have taken over an entry's anchor.
        linked = (found.by_name.get(line.rpartition("](#")[2][:-1]) for line in old)
        listed = {heading.level for heading in linked if heading and texts[heading.text] == 1}
        levels = range(min(listed, default=0), max(listed, default=0) + 1)
    style = ListStyle(document.flavor, [first[1]], toc.tool.indent)
    new = new_list(
        listable(found.all[found.count_above(toc.body.stop) :], levels), style, toc.prefix
    )
    kept, gone = set(old).intersection(new), set(old).difference(new)
    if not (kept and gone):
        return new if kept else None
    # A dead entry that is deeper than all others tells of a level, or of another indentation.
    step, start = step_of(style), len(toc.prefix)
    deepest = (max(line.index(first[1], start) for line in kept) - start) // len(step)
    item = re.compile(rf"{re.escape(toc.prefix)}(?:{step}){{0,{deepest}}}\{first[1]} (.*)")
    matches = map(item.fullmatch, gone)
    return new if all(each and _is_dead(document, each[1], texts) for each in matches) else None


def _is_dead(document: Document, content: str, texts: Counter[str]) -> bool:
    link = link_alone(content)
    text = link and label_text(link.label)
    return bool(
        link
        and text
        and text not in texts
        # Another spelling of the anchor is a style that new entries copy.
        and content.endswith(f"(#{as_fragment(link.fragment)})")
        and targets(document).lacks(link.fragment)
        and makes_its_anchor(link, None, document.flavor.anchors)
    )
