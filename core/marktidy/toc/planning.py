"""Works out the lines that make one table of contents true to the headings."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from marktidy.document import Document
from marktidy.headings.headings import Headings
from marktidy.settings import TocSettings
from marktidy.toc.drawing import Manner, draw_list, is_current, manner_of
from marktidy.toc.entries import (
    ITEM,
    Landmarks,
    Listing,
    cycles_bullets,
    is_empty_line,
    landmarks,
    read_listing,
)
from marktidy.toc.markers import Toc
from marktidy.toc.selection import choose_headings, pair_up

_MOST_PASSES = 4
# The target of `[A](README.md#a)`, `1. [A](#a)`, `<a href="#a">` or `[A][a]`.
_ANY_LINK = re.compile(r"""(?:\]\(|href=["'])[^\s#()"':]*+(?:#([^\s)"']++))?|\]\[([^\[\]]++)\]""")


class Change(NamedTuple):
    """New lines for part of a TOC's body, counted from the body's first line."""

    start: int
    end: int
    lines: list[str]

    def moved(self, offset: int) -> int:
        return offset if offset < self.end else offset + len(self.lines) - (self.end - self.start)


def plan_change(
    document: Document, toc: Toc, body: list[str], found: Headings, settings: TocSettings
) -> Change | None:
    """What makes the list in `body` true to `found`. A rename passes both as they will be."""
    marks = landmarks(document, toc.body, found)
    listing = _listing(toc, body, marks, found)
    if not listing.entries and _is_other_kind_of_list(body, marks, found):
        return None
    above = found.count_above(toc.body.start + listing.start)
    change = _change(toc, body, listing, found, above, settings)
    is_final = listing.is_plain and not cycles_bullets(listing.entries)
    if change is None or is_final or not marks.literal.isdisjoint(range(*change[:2])):
        return change
    # Among the writer's own items, moving an entry can change how its neighbours are read, and a
    # list can lose the sign of its tool. One save must do all that a second one would.
    lines = body
    for _ in range(_MOST_PASSES):
        lines = [*lines[: change.start], *change.lines, *lines[change.end :]]
        marks = Landmarks(*({change.moved(offset) for offset in offsets} for offsets in marks))
        change = _change(toc, lines, _listing(toc, lines, marks, found), found, above, settings)
        if change is None:
            return None if lines == body else Change(0, len(body), lines)
    return None


def _change(
    toc: Toc, body: list[str], listing: Listing, found: Headings, above: int, settings: TocSettings
) -> Change | None:
    entries = listing.entries
    pairs = pair_up(entries, found, above)
    chosen = choose_headings(found, pairs, entries, above, toc.tool, toc.options, settings)
    wanted = set(chosen)
    kept = {heading.index: entry for entry, heading in pairs if heading in wanted}
    if is_current(chosen, entries, kept) or len(chosen) < listing.fewest_entries:
        return None
    bullet = "1." if toc.options.ordered else toc.tool.bullet or settings.bullet
    usual = Manner(toc.prefix, [bullet], toc.tool.indent, linked=listing.linked)
    lines = draw_list(chosen, manner_of(entries, usual), entries, kept)
    change = _fitted(lines, listing, body, toc.prefix.rstrip())
    return None if change.lines == body[change.start : change.end] else change


def _listing(toc: Toc, body: list[str], marks: Landmarks, found: Headings) -> Listing:
    """Some tools can write bare titles in place of links, and Sublime's does unless told not to."""
    listing = read_listing(body, toc.prefix, marks)
    linked = toc.options.linked
    if listing.entries or linked or (linked is None and toc.tool.name != "Sublime"):
        return listing
    bare = read_listing(body, toc.prefix, marks, linked=False)
    return bare if linked is False or pair_up(bare.entries, found, 0) else listing


def _is_other_kind_of_list(body: list[str], marks: Landmarks, found: Headings) -> bool:
    """Whether headings are listed in a form that we do not write, so ours would be a second TOC."""
    items = (
        line
        for offset, line in enumerate(body)
        if offset not in marks.literal and (ITEM.match(line) or "<li" in line)
    )
    names = [link[1] or link[2] for item in items for link in _ANY_LINK.finditer(item)]
    listed = sum(unquote(name or "") in found.by_name for name in names)
    return 2 * listed > len(names)


def _fitted(lines: list[str], listing: Listing, body: list[str], blank: str) -> Change:
    """With the blank lines that set a new list off, or without those that an old one leaves."""
    start, end = listing.start, listing.end
    blank_below = end < len(body) and is_empty_line(body[end])
    if not listing.entries:
        if blank_below and end + 1 < len(body) and is_empty_line(body[end + 1]):
            return Change(start + 1, end + 1, lines)
        return Change(start, end, [blank, *lines] if blank_below else [blank, *lines, blank])
    if lines:
        # Text that followed indented code would become part of the last item.
        was_code = not any(entry.is_item for entry in listing.entries)
        takes_in_text = was_code and not blank_below and end < len(body)
        return Change(start, end, [*lines, blank] if takes_in_text else lines)
    if start == 0 or end == len(body):
        return Change(start, end, [])
    blank_above = is_empty_line(body[start - 1])
    if blank_above or blank_below:
        return Change(start, end + (blank_above and blank_below), [])
    return Change(start, end, [blank])
