"""Writes a list, in the style of the one that is there."""

import re
from typing import NamedTuple

from marktidy.document.inline.reading import read_prose
from marktidy.document.prefixes import width
from marktidy.flavors import Flavor
from marktidy.headings.headings import Heading
from marktidy.headings.outline import depths
from marktidy.html.addresses import as_fragment
from marktidy.patterns import regex
from marktidy.toc.entries import BULLET_CYCLE, Groups, Item, bullets_by_depth, is_cycle
from marktidy.toc.linking import says

_BARE_IN_MDX = regex(r"\\.|[{}<]")


class ListStyle(NamedTuple):
    flavor: Flavor
    bullets: list[str]  # by depth; the last one goes for all below
    # What each depth adds. If empty, as much as the bullet above takes.
    indent: str = ""
    gap: str = " "
    counts_up: bool = False
    loose: bool = False
    ascii_only: bool = False
    linked: bool = True


def style_of(lists: list[Item], entries: list[Item], default: ListStyle) -> ListStyle:
    if not entries:
        return default
    bullets = bullets_by_depth(entries)
    if is_cycle(bullets):
        bullets += (BULLET_CYCLE * 2)[len(bullets) :]
    indents = {entry.lead.removeprefix(entry.parent.lead) for entry in entries if entry.parent}
    starts = {whole.line for whole in lists}
    later = [entry for entry in entries if entry.line not in starts]
    foreign = [e for e in entries if not e.links[0].fragment.replace("\ufe0f", "").isascii()]
    return default._replace(
        bullets=bullets,
        indent=min(sorted(indents), key=width, default=default.indent),
        gap=entries[0].gap if width(entries[0].gap) <= 4 else " ",
        counts_up=any(int(entry.bullet[:-1] or 0) > 1 for entry in entries),
        loose=bool(later) and all(entry.blanks_above for entry in later),
        ascii_only=bool(foreign) and all(e.content.rpartition("#")[2].isascii() for e in foreign),
    )


def new_list(chosen: list[Heading], style: ListStyle, prefix: str = "") -> list[str]:
    step = style.indent.ljust(max(len(style.bullets[0]) + 1, style.flavor.spelling.list_indent))
    leads = [f"{prefix}{step * depth}{style.bullets[0]} " for depth in range(6)]
    return [
        leads[depth] + _entry(_label(heading, style.flavor), heading, style)
        for heading, depth in zip(chosen, depths(chosen), strict=True)
    ]


def draw_list(whole: Item, groups: Groups, style: ListStyle) -> list[str]:
    """The list's new lines. Entries follow their headings, and other lines keep their parent."""
    nested = _nested(groups)
    lines: list[str] = []

    def draw(item: Item, drawn: Item, level: int) -> None:
        children = nested.get(item, [])
        if children != item.children:
            children = _with_writing(item, children)
        bullets = _bullets(children, item, level, style)
        sibling = None
        for child, bullet in zip(children, bullets, strict=True):
            if not bullet:
                lines.extend([*child.blanks_above, _shifted(child, item, drawn)])
                continue
            lead, gap = _lead(child, drawn, sibling, style), child.gap or style.gap
            sibling = child
            if lead != child.lead or bullet != child.bullet:
                sibling = Item(-1, lead, bullet, content_column=width(lead + bullet + gap))
            if lines and style.loose and child.line in (-1, whole.line):
                lines.append(lead.rstrip())
            elif lines:
                lines.extend(child.blanks_above)
            lines.append(lead + bullet + gap + _content(child, style))
            if child.children or child in nested:
                draw(child, sibling, level + 1 if child.heading else 0)

    draw(whole, whole, 0)
    return lines


def _content(item: Item, style: ListStyle) -> str:
    heading = item.heading
    if heading and item.is_relinked:
        before, opener, rest = item.content.partition(f"[{item.links[0].label}](#")
        fragment = as_fragment(heading.anchor or "", ascii_only=style.ascii_only)
        return before + opener + fragment + re.sub(r"\A[^\s)]*", "", rest)
    if not (heading and item.is_generated):
        return item.content
    has_label = bool(item.links) and says(item.links[0].label, heading)
    if has_label and item.target is heading:
        return item.content
    label = item.links[0].label if has_label else _label(heading, style.flavor)
    return _entry(label, heading, style)


def _entry(label: str, heading: Heading, style: ListStyle) -> str:
    fragment = as_fragment(heading.anchor or "", ascii_only=style.ascii_only)
    return f"[{label}](#{fragment})" if style.linked else label


def _label(heading: Heading, flavor: Flavor) -> str:
    label = heading.title.label
    if not (flavor.syntax.mdx and _BARE_IN_MDX.search(label)):
        return label
    found = read_prose(label, [(0, len(label))], flavor.syntax)
    shown = {at for i in found if i.kind in ("code", "math") for at in range(i.start, i.end)}
    return _BARE_IN_MDX.sub(
        lambda mark: mark[0] if len(mark[0]) > 1 or mark.start() in shown else "\\" + mark[0], label
    )


def _nested(groups: Groups) -> Groups:
    """The entries that belong directly in each group, and in each entry."""
    nested = Groups()
    for group, entries in groups.items():
        pairs = [(entry.heading, entry) for entry in entries if entry.heading]
        pairs.sort(key=lambda pair: pair[0].index)
        path = [group]
        for (_, entry), level in zip(pairs, depths(pair[0] for pair in pairs), strict=True):
            path[level + 1 :] = [entry]
            nested.setdefault(path[level], []).append(entry)
    return nested


def _with_writing(item: Item, entries: list[Item]) -> list[Item]:
    """The entries, each followed by the writer's lines that followed it in `item`."""
    following: dict[Item, list[Item]] = {entry: [] for entry in (item, *entries)}
    last = item
    for child in item.children:
        if child in following:
            last = child
        elif child.heading is None and child.holds_writing:
            following[last].append(child)
    return following[item] + [each for entry in entries for each in (entry, *following[entry])]


def _shifted(line: Item, item: Item, drawn: Item) -> str:
    """A line of text in `item`, moved as far as the item's own text was."""
    old, new = item.content_column, drawn.content_column
    if old == new or width(line.lead) < old:
        return line.lead + line.content
    return drawn.lead.expandtabs(4).ljust(new) + line.lead.expandtabs(4)[old:] + line.content


def _lead(item: Item, parent: Item, sibling: Item | None, style: ListStyle) -> str:
    """The item's own indentation, if that puts it under its parent and beside its sibling."""
    least = parent.content_column
    if parent.bullet:
        least = max(least, width(parent.lead) + style.flavor.spelling.list_indent)
    limit = min(least + 4, sibling.content_column) if sibling else least + 4
    if item.line >= 0 and least <= width(item.lead) < limit:
        return item.lead
    if sibling or not parent.bullet:
        return (sibling or parent).lead
    if least <= width(parent.lead + style.indent) < limit:
        return parent.lead + style.indent
    return parent.lead + " " * (least - width(parent.lead))


def _bullets(children: list[Item], parent: Item, level: int, style: ListStyle) -> list[str]:
    """A bullet for each child. New entries take their siblings' bullet, and numbers run on."""
    bullets = [child.bullet for child in parent.children]
    if children == parent.children:
        return bullets
    usual = style.bullets[min(level, len(style.bullets) - 1)]
    usual = next((child.bullet for child in parent.children if child.heading), usual)
    # Only a list that starts at 1 can follow its parent's text directly.
    number = int(bullets[0][:-1] or 1) if bullets and not parent.bullet else 1
    own = dict(zip(parent.children, bullets, strict=True))
    bullets = [own.get(child, usual) for child in children]
    for index, bullet in enumerate(bullets):
        if len(bullet) > 1:
            bullets[index] = f"{number}{bullet[-1]}"
        number = number + style.counts_up if len(bullet) > 1 else 1
    return bullets
