"""Finds the heading that each entry stands for.

An entry starts out with the heading that its link leads to. These rules then apply in turn:

1. Headings that have the same anchor and label take their entries in turn.
2. An entry that has its heading's words and place keeps that heading.
3. Another goes to a free heading with its words, as numbered anchors shift between namesakes.
4. A heading keeps one entry. Other links to it are notes, and stay where they are.
5. A dead entry with lines under it goes to the heading that was reworded.
"""

from collections import defaultdict, deque

from marktidy.headings.headings import Heading
from marktidy.headings.outline import parents_among
from marktidy.toc.entries import Groups, Item, entries_in
from marktidy.toc.reworded import follow_reworded
from marktidy.toc.selection import Scope
from marktidy.toc.shared_anchors import take_turns

# For each heading, the listed one that its entry would be nested in.
_Parents = dict[Heading, Heading | None]


def pair_up(groups: Groups, scope: Scope) -> None:
    """Sets the `heading` of each entry."""
    for entry in entries_in(groups):
        if entry.target in scope.excluded:
            entry.heading = None
            if entry.is_generated:
                entry.target, entry.is_named = None, entry.text in scope.found.texts
    take_turns(entries_in(groups), scope)
    by_text = defaultdict(list)
    for heading in scope.candidates:
        by_text[heading.title.text].append(heading)
    for entries in groups.values():
        targets = {entry.target for entry in entries if entry.target}
        if not _is_in_doubt(entries, len(targets), scope):
            continue
        texts = {entry.text for entry in entries}
        namesakes = [heading for text in texts if text for heading in by_text[text]]
        parents = parents_among(targets, namesakes)
        _follow_namesakes(entries, namesakes, parents)
        _keep_one_entry_each(entries, parents)
    follow_reworded(groups, scope.found, scope.candidates)


def _is_in_doubt(entries: list[Item], target_count: int, scope: Scope) -> bool:
    """Whether any entry needs more than its link to tell its heading."""

    def is_clear(entry: Item) -> bool:
        if entry.target is None:
            return not entry.is_named
        is_unique = scope.found.texts[entry.target.title.text] == 1
        return entry.is_named and is_unique and not entry.links[0].follows_words

    has_doubles = sum(entry.target is not None for entry in entries) > target_count
    return has_doubles or not all(map(is_clear, entries))


def _follow_namesakes(entries: list[Item], namesakes: list[Heading], parents: _Parents) -> None:
    anywhere: dict[str | None, deque[Heading]] = defaultdict(deque)
    by_place: dict[tuple[str | None, Heading | None], deque[Heading]] = defaultdict(deque)
    for heading in namesakes:
        anywhere[heading.text].append(heading)
        by_place[heading.text, parents[heading]].append(heading)
    settled = {e.heading: e for e in reversed(entries) if e.is_right and _is_in_place(e, parents)}
    taken = set(settled)

    def take(choices: deque[Heading]) -> Heading | None:
        while choices and choices[0] in taken:
            choices.popleft()
        return choices.popleft() if choices else None

    for entry in entries:
        if settled.get(entry.heading) is entry and _is_in_place(entry, parents):
            continue
        here = by_place[entry.text, entry.enclosing_heading]
        if entry.is_generated and entry.is_right:
            entry.heading = take(here) or entry.target
        elif entry.is_generated:
            # Where a site drops Chinese from anchors, `#_1` tells nothing about its heading.
            own = entry.target if entry.target and entry.target.title.slug else None
            entry.heading = take(here) or take(anywhere[entry.text]) or own
        elif entry.target in settled or not (entry.enclosing_heading and entry.opens_with_link):
            continue
        elif namesake := take(here):
            entry.heading = entry.target = namesake
            entry.is_relinked = True
        taken.add(entry.heading)


def _keep_one_entry_each(entries: list[Item], parents: _Parents) -> None:
    in_place = {entry for entry in entries if _is_in_place(entry, parents)}

    def rank(entry: Item) -> tuple[bool, bool, bool, str]:
        return entry not in in_place, not entry.is_generated, not entry.holds_writing, entry.content

    for entry in entries:
        # Any two of these make a link a reference to another section.
        marks = [entry.links[0].follows_words, entry.is_aside, entry not in in_place]
        if sum(marks) >= 2:
            entry.heading = None
    owners: dict[Heading | None, Item] = {}
    for entry in sorted(entries, key=rank):
        owner = owners.setdefault(entry.heading, entry)
        is_copy = (owner.parent, owner.content) == (entry.parent, entry.content)
        if owner is not entry and not (is_copy and entry.holds_writing):
            entry.heading = None


def _is_in_place(entry: Item, parents: _Parents) -> bool:
    return entry.heading is not None and parents[entry.heading] is entry.enclosing_heading
