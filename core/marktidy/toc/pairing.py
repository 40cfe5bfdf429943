"""Finds the heading that each entry stands for, and tells generated entries from the writer's."""

from collections import defaultdict

from marktidy.document import Document
from marktidy.flavors.flavor import Anchors
from marktidy.headings.headings import Heading, Headings
from marktidy.headings.titles import (
    ATTRIBUTE_LIST,
    ids_in_attribute_lists,
    label_text,
    markdown_title,
)
from marktidy.links.targets import targets
from marktidy.patterns import regex
from marktidy.toc.entries import Item, Link
from marktidy.toc.markers import Toc
from marktidy.toc.selection import is_listable, title_and_caption
from marktidy.toc.shared_anchors import SharedAnchors

# The entries that a refresh keeps in order together, by the list or the caption that holds them.
Groups = dict[Item, list[Item]]

_NUMBER = regex(r"[0-9]+")
# What tells the anchors of namesakes apart.
_SUFFIX = regex(r"[-_][0-9]+\Z")


def pair_up(
    document: Document, found: Headings, lists: list[Item], toc: Toc | None = None
) -> Groups:
    """`toc` is the one that the lists are in, unless they have no markers yet."""
    # A link in other words to one of these, as in "Back to top", is no entry.
    ways_back = title_and_caption(found, toc) if toc else ()
    groups = Groups()
    texts = found.texts
    # The groups in which an entry's link alone does not settle its heading.
    doubtful = set()
    # Who writes `{#id}` publishes where it works, whatever the flavor says.
    names = {
        name: heading
        for heading in found
        if "{" in heading.title.text
        for name, _, _ in ids_in_attribute_lists(heading.text)
    } | found.by_name
    shared = SharedAnchors(found, lists, toc) if toc and found.contested else None

    def is_entry(item: Item, link: Link, group: Item) -> bool:
        target = (shared and shared.take(link)) or names.get(link.fragment)
        if target is None:
            other = targets(document).find(link.fragment)
            if other and other.heading is not None:
                target = found[other.heading]
            elif not targets(document).lacks(link.fragment):
                return False
        is_named = says(link.label, target) if target else label_text(link.label) in texts
        is_ours = is_named or makes_its_anchor(link, target, document.flavor.anchors)
        if not is_ours and target in ways_back:
            return False
        is_plain = is_named and texts[target.title.text] == 1 if target else not is_named
        if link.follows_words or not is_plain:
            doubtful.add(group)
        item.target = item.heading = target
        item.is_generated = link.is_alone and is_ours
        return True

    def visit(item: Item, group: Item, parent: Item | None) -> None:
        for child in item.children:
            if child.links and is_entry(child, child.links[0], group):
                child.parent, child.depth = parent, parent.depth + 1 if parent else 0
                groups.setdefault(group, []).append(child)
                visit(child, group, child)
            else:
                visit(child, child, None)

    for each in lists:
        visit(each, each, None)
    for key, group in groups.items():
        targeted = [entry.target.index for entry in group if entry.target]
        if key in doubtful or len(set(targeted)) < len(targeted):
            _match_by_place(group, found, set(targeted))
    entries = [entry for group in groups.values() for entry in group]
    if any(entry.children and not entry.target for entry in entries):
        listed = {entry.heading for entry in entries}
        for group in groups.values():
            _match_reworded(group, found, listed)
    for entry in entries:
        if shared and entry.heading in shared.hidden:
            entry.heading = None
    return groups


def says(label: str, heading: Heading) -> bool:
    """Tools differ in which formatting and spaces they keep, so only the words are compared."""
    if label == heading.title.label:
        return True
    # doctoc writes an asterisk for each image.
    ignored = str.maketrans("", "", " \t*" if heading.title.has_image else " \t")
    wordings = (heading.text, ATTRIBUTE_LIST.sub("", heading.text))
    return (label_text(label) or "\0").translate(ignored) in [
        each.translate(ignored) for each in wordings
    ]


def _is_right(entry: Item) -> bool:
    link = entry.links[0]
    return entry.target is not None and not link.follows_words and says(link.label, entry.target)


def makes_its_anchor(link: Link, target: Heading | None, anchors: Anchors) -> bool:
    """Whether a heading with the link's label could have had the link's anchor."""
    slug = markdown_title(link.label, anchors).slug
    if target:
        return slug in (link.fragment, target.title.slug)
    # A picture at either end of a heading leaves a hyphen, and nothing in the label.
    forms = (link.fragment, _SUFFIX.sub("", link.fragment))
    return any(slug in (form, form.strip("-")) for form in forms)


def _match_by_place(entries: list[Item], found: Headings, targeted: set[int]) -> None:
    """Numbered anchors shift when headings come and go, so an entry's words and parent count first.

    A heading keeps one entry. Other links to it are notes, and stay where they are.
    """
    parents: dict[Heading, Heading | None] = {}
    by_text: dict[str | None, list[Heading]] = defaultdict(list)
    by_place: dict[tuple[str | None, Heading | None], list[Heading]] = defaultdict(list)
    path: list[Heading] = []
    # A list that names no heading above itself takes no namesake from there.
    below = found.count_above(entries[0].line)
    dead = {label_text(entry.links[0].label) for entry in entries if not entry.target}
    lists_above = any(each.index in targeted or each.text in dead for each in found.all[:below])
    for heading in found.all[0 if lists_above else below :]:
        outer = [each for each in path if each.level < heading.level]
        parent = parents[heading] = outer[-1] if outer else None
        path = [*outer, heading] if heading.index in targeted else path
        if is_listable(heading):
            by_text[heading.text].append(heading)
            by_place[heading.text, parent].append(heading)

    def fits(entry: Item) -> bool:
        return entry.heading is not None and parents[entry.heading] is _heading_above(entry)

    settled = {e.heading: e for e in reversed(entries) if fits(e) and _is_right(e)}
    taken = set(settled)
    for entry in entries:
        if entry.is_generated and not (settled.get(entry.heading) is entry and fits(entry)):
            text = label_text(entry.links[0].label)
            choices = by_place[text, _heading_above(entry)]
            choices = choices if _is_right(entry) else choices + by_text[text]
            # Where a site drops Chinese from anchors, `#_1` tells nothing about its heading.
            kept = entry.target and (entry.target.title.slug or _is_right(entry))
            own = entry.target if kept else None
            entry.heading = next((each for each in choices if each not in taken), own)
            taken.add(entry.heading)
        elif not entry.is_generated and entry.target not in settled and _heading_above(entry):
            choices = by_place[label_text(entry.links[0].label), _heading_above(entry)]
            free = next((each for each in choices if each not in taken), None)
            if free and entry.opens_with_link:
                entry.heading = entry.target = free
                entry.is_relinked = True
                taken.add(free)
    owners: dict[Heading | None, Item] = {}
    ranked = sorted(
        entries,
        key=lambda e: (not fits(e), not e.is_generated, not e.holds_writing, e.content),
    )
    for entry, is_in_place in [(entry, fits(entry)) for entry in ranked]:
        if _is_cross_reference(entry, is_in_place):
            entry.heading = None
        owner = owners.setdefault(entry.heading, entry)
        is_twin = (owner.parent, owner.content) == (entry.parent, entry.content)
        if owner is not entry and not (is_twin and entry.holds_writing):
            entry.heading = None


def _is_cross_reference(entry: Item, is_in_place: bool) -> bool:
    """It has two of these: words before the link, its own label under an entry, a wrong place."""
    is_aside = bool(entry.parent) and not (entry.is_generated or entry.children)
    is_aside = is_aside and not (entry.target and says(entry.links[0].label, entry.target))
    return entry.links[0].follows_words + is_aside + (not is_in_place) >= 2


def _match_reworded(entries: list[Item], found: Headings, listed: set[Heading | None]) -> None:
    """An unlisted heading takes a dead entry whose subentries it holds, or its place and words."""
    levels = {entry.parent: entry.heading.level for entry in entries if entry.heading}
    above = found.count_above(entries[0].line)
    lists_above = any(each and each.index < above for each in listed)
    starts, start = [], 0
    for entry in entries:
        starts.append(start)
        start = entry.heading.index + 1 if entry.heading else start
    below: Item | None = None
    for entry, start in zip(reversed(entries), reversed(starts), strict=True):
        following = below and below.heading
        if entry.is_generated and not (entry.heading or entry.target) and entry.children:
            gap = found.all[start : following.index if following else None]
            if below and following and below.parent is entry and not entry.holds_writing:
                outer = [each for each in gap if each.level < following.level]
                gap = [each for each in outer[-1:] if each.level == following.level - 1]
            else:
                gap = [each for each in gap if _is_rewording(entry.links[0].label, each)]
                # Words in common with the page's title do not make it the entry's heading.
                in_reach = [each for each in gap if lists_above or each.index >= above]
                has_subentry = below is not None and below.parent is entry
                if in_reach or not has_subentry:
                    gap = in_reach
            gap = [each for each in gap if levels.get(entry.parent, each.level) == each.level]
            if len(gap) == 1 and gap[0] not in listed and is_listable(gap[0]):
                entry.heading = gap[0]
                listed.add(gap[0])
        below = entry if entry.heading else below


def _is_rewording(label: str, heading: Heading) -> bool:
    old, new = (label_text(label) or label).casefold(), heading.text.casefold()
    short, long = sorted((old, new), key=len)
    is_part = long.startswith(short) or long.endswith(short)
    return is_part and _NUMBER.findall(old) == _NUMBER.findall(new)


def _heading_above(entry: Item) -> Heading | None:
    return (entry.parent.heading or _heading_above(entry.parent)) if entry.parent else None
