"""The short cut for a list that nobody has touched, which is written anew without being read."""

import re
from collections.abc import Collection
from typing import NamedTuple

from marktidy.document import Document
from marktidy.document.caching.queries import query
from marktidy.document.lines import only_difference
from marktidy.headings.headings import Headings, headings
from marktidy.headings.titles import label_text
from marktidy.html.addresses import as_fragment
from marktidy.links.targets import targets
from marktidy.patterns import regex
from marktidy.settings import TocSettings
from marktidy.toc.drawing import ListStyle, new_list, step_of
from marktidy.toc.entries import ITEM, is_empty_line, link_alone
from marktidy.toc.markers import OURS, Toc
from marktidy.toc.pairing import makes_its_anchor
from marktidy.toc.selection import is_listable, levels_asked, listable

_FIRST_ITEM = regex(r"([-*+]) \[")


class _Wanted(NamedTuple):
    first_heading: int
    levels: Collection[int]
    style: ListStyle
    prefix: str


class _Drawn(NamedTuple):
    lines: list[str]
    # Each listed heading's line, by the heading's index.
    places: dict[int, int]


def list_in(document: Document, toc: Toc, body: list[str]) -> range | None:
    """From the body's first item to its last, where blank lines keep any title and notes apart."""
    start = next((at for at, line in enumerate(body) if ITEM.match(line)), None)
    if start is None:
        return None
    end = next(at for at in range(len(body), start, -1) if ITEM.match(body[at - 1]))
    notes = [line for line in body[end:] if not is_empty_line(line)]
    is_apart = all(map(is_empty_line, body[:start][-1:] + body[end : end + 1])) and not (
        notes and notes[0].removeprefix(toc.prefix)[0] in " \t>"
    )
    first = document.leaf_at(toc.body.start + start)
    return range(start, end) if is_apart and first and first.kind == "paragraph" else None


def renewed_list(
    document: Document, toc: Toc, old: list[str], found: Headings, settings: TocSettings
) -> list[str] | None:
    """The new list, or None unless the old differs only by dead entries that could be our own."""
    first = _FIRST_ITEM.match(old[0], len(toc.prefix))
    if not first:
        return None
    levels = levels_asked(toc.options, settings)
    if not (toc.tool is OURS or toc.options.has_levels):
        # Equal lines, which headings that share an anchor have, would hide a missing level.
        if len(set(old)) < len(old):
            return None
        levels = _levels_listed(old, found)
    style = ListStyle(document.flavor, [first[1]], toc.tool.indent)
    wanted = _Wanted(found.count_above(toc.body.stop), levels, style, toc.prefix)
    new = _drawn(document, wanted).lines
    gone = set(old).difference(new)
    item = re.compile(rf"({re.escape(toc.prefix)}(?:{step_of(style)})*+)\{first[1]} (.*)")
    leads = [toc.prefix]
    for entry in map(item.fullmatch, gone):
        if not (entry and _is_dead(document, entry[2], found)):
            return None
        leads.append(entry[1])
    # A dead entry that is deeper than all others tells of a level, or of another indentation.
    deepest = max(leads, key=len)
    return new if any(line.startswith(deepest) and line not in gone for line in old) else None


def _levels_listed(old: list[str], found: Headings) -> range:
    """A heading with a namesake does not count, as it may have taken over an entry's anchor."""
    linked = (found.by_name.get(line.rpartition("](#")[2][:-1]) for line in old)
    listed = {each.written.level for each in linked if each and found.texts[each.title.text] == 1}
    return range(min(listed, default=0), max(listed, default=0) + 1)


@query
def _drawn(document: Document, wanted: _Wanted) -> _Drawn:
    chosen = listable(headings(document).all[wanted.first_heading :], wanted.levels)
    places = {heading.index: place for place, heading in enumerate(chosen)}
    return _Drawn(new_list(chosen, wanted.style, wanted.prefix), places)


@_drawn.revised_for(headings)
def _with_one_redrawn(
    _: Document, drawn: _Drawn, before: Headings, after: Headings, wanted: _Wanted
) -> _Drawn | None:
    index = only_difference(before.all, after.all)
    if index is None:
        return None
    old, new = before[index], after[index]
    if (old.level, is_listable(old)) != (new.level, is_listable(new)):
        return None
    if index not in drawn.places or (old.title, old.anchor) == (new.title, new.anchor):
        return drawn
    lines, place = drawn.lines.copy(), drawn.places[index]
    lead = lines[place].partition(wanted.style.bullets[0])[0]
    lines[place : place + 1] = new_list([new], wanted.style, lead)
    return drawn._replace(lines=lines)


def _is_dead(document: Document, content: str, found: Headings) -> bool:
    link = link_alone(content)
    text = link and label_text(link.label)
    return bool(
        link
        and text
        and text not in found.texts
        # Another spelling of the anchor is a style that new entries copy.
        and content.endswith(f"(#{as_fragment(link.fragment)})")
        and targets(document).lacks(link.fragment)
        and makes_its_anchor(link, None, document.flavor.anchors)
    )
