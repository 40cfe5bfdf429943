"""Works out the lines that make one table of contents true to the headings.

A refresh rewrites and removes only what it could have written itself: a link alone on its line,
whose label is its heading's text or makes its own anchor. All other lines keep their words.
"""

from collections.abc import Collection
from itertools import takewhile
from typing import NamedTuple

from marktidy.document import Document
from marktidy.document.prefixes import has_text
from marktidy.document.source_map import source_map, span_of
from marktidy.headings.headings import Heading, Headings
from marktidy.headings.titles import label_text
from marktidy.links.mentions import links_in
from marktidy.settings import TocSettings
from marktidy.toc.drawing import ListStyle, draw_list, new_list, style_of
from marktidy.toc.entries import Groups, Item, Link, entries_in, is_cycle, read_lists
from marktidy.toc.linking import find_entries, says
from marktidy.toc.markers import Toc
from marktidy.toc.pairing import pair_up
from marktidy.toc.selection import choose_headings, keeps_its_levels, levels_asked, scope_of


class Change(NamedTuple):
    body: list[str]
    # The entries that a refresh relinks or removes, counted from the body's first line.
    mended: Collection[int]
    # Whether the new list might be read in another way, as when entries of namesakes have moved.
    is_ambiguous: bool


def plan_change(
    document: Document, toc: Toc, found: Headings, settings: TocSettings
) -> Change | None:
    """The new lines between the markers, or None where those are right or not ours to redraw."""
    lines = toc.body
    old = document.lines[lines.start : lines.stop]
    lists = read_lists(document, found, lines, toc.prefix)
    items = [item for each in lists for item in each.descendants()]
    has_links = any(item.links for item in items)
    if has_links and document.flavor.anchors.unmodelled:
        # Our anchors would be guesses, and the writer may have copied the real ones.
        return None
    if not has_links and _lists_in_another_form(document, found, lines, items):
        return None
    if not has_links and _may_list_bare_titles(toc):
        _link_titles(items, found)
    is_bare = not has_links and (toc.options.linked is False or any(i.links for i in items))
    groups = find_entries(document, found, lists, lines)
    entries = entries_in(groups)
    chosen = _pair_and_choose(groups, found, toc, settings)
    missing = chosen - {entry.heading for entry in entries} - _mentioned(items, found)
    missing -= _in_wrapped_links(document, items, found)

    bullet = "1." if toc.options.ordered else toc.tool.bullet or settings.bullet
    usual = ListStyle(document.flavor, [bullet], toc.tool.indent, linked=not is_bare)
    style = style_of(lists, entries, usual)
    body, blank = old.copy(), toc.prefix.rstrip()
    if missing and not groups:
        in_order = [heading for heading in found if heading in missing]
        _add_list(body, new_list(in_order, usual, toc.prefix), blank)
    elif missing:
        _add_entries(groups, missing, found)
    for whole in reversed(lists):
        start, end = whole.line - lines.start, whole.end - lines.start
        _replace_list(body, start, end, draw_list(whole, groups, style), blank)
    if body == old:
        return None
    mended = frozenset(entry.line - lines.start for entry in entries if _is_mended(entry))
    return Change(body, mended, _is_ambiguous(entries, found, style))


def _may_list_bare_titles(toc: Toc) -> bool:
    """Whether the marker says that entries are no links. Sublime's say so by saying nothing."""
    return toc.tool.name == "Sublime" if toc.options.linked is None else not toc.options.linked


def _is_mended(entry: Item) -> bool:
    """Whether the refresh gives the entry a right link, or removes it."""
    is_ours = entry.is_generated or entry.is_relinked
    return is_ours and (entry.heading is not None or not entry.holds_writing)


def _is_ambiguous(entries: list[Item], found: Headings, style: ListStyle) -> bool:
    has_writing = not all(entry.is_generated for entry in entries)
    # A list of markdown-toc's that becomes flat passes for ours.
    may_lose_its_look = is_cycle(style.bullets) and any(entry.depth for entry in entries)
    return found.share_an_anchor or (has_writing and bool(found.contested)) or may_lose_its_look


def _pair_and_choose(
    groups: Groups, found: Headings, toc: Toc, settings: TocSettings
) -> set[Heading]:
    """The headings to list. Each entry is left with one of them, or with none."""
    entries, asked = entries_in(groups), levels_asked(toc.options, settings)
    levels = None if keeps_its_levels(toc, entries) else asked
    scope = scope_of(found, entries, toc.body, toc.tool, levels)
    pair_up(groups, scope)
    chosen = choose_headings(scope, entries, asked)
    for entry in entries:
        entry.heading = entry.heading if entry.heading in chosen else None
    return chosen


def _add_entries(groups: Groups, missing: set[Heading], found: Headings) -> None:
    """Adds each heading to the group of its elder sibling, its parent, or else the first entry."""
    by_size = sorted(groups.values(), key=len)
    homes = {entry.heading: group for group in by_size for entry in group}
    first = next((homes[heading] for heading in found if heading in homes), by_size[-1])
    by_level = [first] * 7
    for heading in found:
        if heading in missing:
            homes[heading] = by_level[heading.level]
            homes[heading].append(Item(-1, "", heading=heading, is_generated=True))
        if heading in homes:
            by_level[heading.level :] = [homes[heading]] * (7 - heading.level)


def _mentioned(items: list[Item], found: Headings) -> set[Heading | None]:
    """The headings that the writer's own items list, though they are not those items' entries."""
    named = [(link, found.by_name.get(link.fragment)) for i in items for link in i.links[1:]]
    in_later_links = {heading for link, heading in named if heading and says(link.label, heading)}
    return in_later_links | {item.target for item in items if not item.is_generated}


def _in_wrapped_links(
    document: Document, items: list[Item], found: Headings
) -> set[Heading | None]:
    """The headings listed by links that run over two lines, which no item holds whole."""
    blocks = {document.block_at(i.line) for i in items if not i.bullet and "](" in i.content}
    wrapped = (
        address.fragment or ""
        for block in blocks
        for inline, address in links_in(block)
        if not address.path and "\n" in source_map(block).text[inline.start : inline.end]
    )
    return set(map(found.by_name.get, wrapped))


def _link_titles(items: list[Item], found: Headings) -> None:
    """Gives each bare title, as some tools write them, the link that it stands for."""
    anchors: dict[str | None, list[str]] = {}
    for heading in reversed(found.all):
        anchors.setdefault(heading.text, []).append(heading.anchor or "")
    for item in items:
        if item.bullet and (free := anchors.get(label_text(item.content.rstrip()))):
            item.links = (Link(item.content.rstrip(), free.pop(), is_alone=True),)


def _lists_in_another_form(
    document: Document, found: Headings, lines: range, items: list[Item]
) -> bool:
    """Whether HTML, a table or other links list the headings, so ours would be a second TOC."""
    is_list = bool(items) or any("<li" in document.lines[number] for number in lines)
    names = [
        address.fragment
        for block in document.blocks_in(lines.start, lines.stop)
        for inline, address in links_in(block)
        if span_of(block, inline.start, inline.end).start.line in lines
    ]
    # One link outside a list is a way back to the top.
    return 2 * sum(name in found.by_name for name in names) > max(len(names), 0 if is_list else 2)


def _add_list(body: list[str], new: list[str], blank: str) -> None:
    """Adds the list between blank lines, below any title and inside a closing `<details>`."""
    place = len(body)
    while place and body[place - 1].strip(" \t>").lower() in ("", "</details", "</div", "</nav"):
        place -= 1
    blanks = len(list(takewhile(lambda line: not has_text(line), body[place : place + 2])))
    if blanks == 2:
        body[place + 1 : place + 1] = new
    else:
        body[place:place] = [blank, *new] if blanks else [blank, *new, blank]


def _replace_list(body: list[str], start: int, end: int, new: list[str], blank: str) -> None:
    """Replaces a list, and leaves one blank line if it is emptied or could take in later text."""
    if new and new[-1] != body[end - 1] and end < len(body) and has_text(body[end]):
        new = [*new, blank]
    elif not new and start and end < len(body):
        blanks = 2 - has_text(body[start - 1]) - has_text(body[end])
        new, end = [blank] * (blanks == 0), end + (blanks == 2)
    body[start:end] = new
