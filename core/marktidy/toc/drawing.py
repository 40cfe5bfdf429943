"""Writes the list, in the manner of the one that is there."""

from itertools import pairwise
from typing import NamedTuple

from marktidy.headings.headings import Heading
from marktidy.headings.outline import depths
from marktidy.headings.titles import label_text
from marktidy.html.addresses import as_fragment
from marktidy.toc.entries import (
    BULLET_CYCLE,
    Entry,
    bullets_by_depth,
    cycles_bullets,
    is_empty_line,
    width,
)


class Manner(NamedTuple):
    prefix: str
    bullets: list[str]  # by depth; the last one goes for all below
    # What each depth adds. Nothing means as much as the bullet above takes.
    indent: str = ""
    gap: str = " "
    counts_up: bool = False
    loose: bool = False
    ascii_only: bool = False
    linked: bool = True


class _Drawn(NamedTuple):
    lead: str
    bullet: str
    content_column: int


def manner_of(entries: list[Entry], default: Manner) -> Manner:
    if not entries:
        return default
    bullets = bullets_by_depth(entries)
    if cycles_bullets(entries):
        bullets += (BULLET_CYCLE * 2)[len(bullets) :]
    indents = (
        child.lead.removeprefix(parent.lead)
        for parent, child in pairwise(entries)
        if child.depth > parent.depth and child.lead.startswith(parent.lead)
    )
    return default._replace(
        bullets=bullets,
        indent=min(indents, key=width, default=default.indent),
        gap=entries[0].gap if width(entries[0].gap) <= 4 else " ",
        counts_up=len({entry.bullet[:-1] for entry in entries} - {""}) > 1,
        loose=len(entries) > 1
        and all(entry.notes and is_empty_line(entry.notes[-1]) for entry in entries[:-1]),
        ascii_only=any("%" in (entry.fragment or "") for entry in entries)
        and all((entry.fragment or "").isascii() for entry in entries)
        and any(entry.anchor.replace("\ufe0f", "").isascii() is False for entry in entries),
    )


def draw_list(
    chosen: list[Heading], manner: Manner, entries: list[Entry], kept: dict[int, Entry]
) -> list[str]:
    """The lines for `chosen`. `kept` has, by a heading's index, the entry that it has now."""
    lines, notes = _notes_to_keep(entries, {entry.offset for entry in kept.values()})
    # The items that are still open, outermost first.
    path: list[_Drawn] = []
    for heading, depth in zip(chosen, depths(chosen), strict=True):
        entry = kept.get(heading.index)
        in_place = entry if entry and entry.depth == depth else None
        sibling = path[depth] if depth < len(path) else None
        del path[depth:]
        lead = _lead(manner, path[-1] if path else None, sibling, in_place)
        bullet = _bullet(manner, depth, sibling, in_place)
        start = lead + bullet + (entry.gap if entry else manner.gap)
        path.append(_Drawn(lead, bullet, width(start)))
        if manner.loose and lines and not is_empty_line(lines[-1]):
            lines.append(manner.prefix.rstrip())
        lines.append(start + _content(heading, manner, entry))
        if entry:
            lines += notes[entry.offset]
    while lines and is_empty_line(lines[-1]):
        lines.pop()
    return lines


def is_current(chosen: list[Heading], entries: list[Entry], kept: dict[int, Entry]) -> bool:
    return len(chosen) == len(entries) and all(
        kept.get(heading.index) is entry
        and entry.depth == depth
        and entry.is_item
        and _leads_to(entry, heading)
        and _says(entry, heading)
        for heading, depth, entry in zip(chosen, depths(chosen), entries, strict=True)
    )


def _notes_to_keep(entries: list[Entry], kept: set[int]) -> tuple[list[str], dict[int, list[str]]]:
    """The writer's lines that open the list, and those that follow each entry that stays."""
    opening: list[str] = []
    notes: dict[int, list[str]] = {}
    current = opening
    for entry in entries:
        if entry.offset in kept:
            current = notes[entry.offset] = list(entry.notes)
        elif entry.has_remark:
            current += [entry.line, *entry.notes]
        elif not all(map(is_empty_line, entry.notes)):
            current += entry.notes
    return opening, notes


def _lead(
    manner: Manner, parent: _Drawn | None, sibling: _Drawn | None, entry: Entry | None
) -> str:
    """The entry's own indentation, if that puts it under its parent and beside its sibling."""
    least = parent.content_column if parent else width(manner.prefix)
    limit = min(least + 4, sibling.content_column) if sibling else least + 4
    if entry and least <= width(entry.lead) < limit:
        return entry.lead
    if sibling:
        return sibling.lead
    if parent is None:
        return manner.prefix
    if least <= width(parent.lead + manner.indent) < limit:
        return parent.lead + manner.indent
    return parent.lead + " " * (least - width(parent.lead))


def _bullet(manner: Manner, depth: int, sibling: _Drawn | None, entry: Entry | None) -> str:
    usual = manner.bullets[min(depth, len(manner.bullets) - 1)]
    bullet = entry.bullet if entry else sibling.bullet if sibling else usual
    if len(bullet) == 1:
        return bullet
    if sibling and len(sibling.bullet) > 1:
        return f"{int(sibling.bullet[:-1]) + manner.counts_up}{sibling.bullet[-1]}"
    # Only a list that starts at 1 can follow its parent's text directly.
    return f"1{bullet[-1]}"


def _content(heading: Heading, manner: Manner, entry: Entry | None) -> str:
    has_label = entry is not None and _says(entry, heading)
    has_fragment = entry is not None and _leads_to(entry, heading)
    if entry and has_label and has_fragment:
        return entry.content
    label = entry.label if entry and has_label else heading.title.label
    if not manner.linked:
        return label
    fragment = as_fragment(heading.anchor or "", ascii_only=manner.ascii_only)
    if entry:
        return f"{entry.before}[{label}](#{fragment}{entry.title}){entry.after}"
    return f"[{label}](#{fragment})"


def _leads_to(entry: Entry, heading: Heading) -> bool:
    if entry.fragment is None or entry.anchor == heading.anchor:
        return True
    return entry.anchor in heading.aliases or entry.fragment in heading.aliases


def _says(entry: Entry, heading: Heading) -> bool:
    """Tools differ in which formatting and spaces they keep, so only the words are compared."""
    if entry.label == heading.title.label:
        return True
    # doctoc writes an asterisk for each image.
    ignored = str.maketrans("", "", " \t*" if heading.title.has_image else " \t")
    text = label_text(entry.label)
    return text is not None and text.translate(ignored) == heading.text.translate(ignored)
