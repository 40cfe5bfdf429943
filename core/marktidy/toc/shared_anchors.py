"""Tells apart the entries of headings that have one anchor, as namesakes do in Obsidian."""

from bisect import insort
from collections import Counter, defaultdict
from itertools import combinations_with_replacement

from marktidy.headings.headings import Heading
from marktidy.headings.outline import depths
from marktidy.toc.entries import Item
from marktidy.toc.selection import Scope


def take_turns(entries: list[Item], scope: Scope) -> None:
    """Gives the headings that have one link, in order, to the entries with that link."""
    turns: dict[object, list[Item]] = defaultdict(list)
    for entry in entries:
        if entry.target and entry.target.anchor in scope.found.contested and not entry.is_remark:
            turns[entry.target.link].append(entry)
    if not turns or not scope.found.share_an_anchor:
        return
    due = scope.due if scope.levels else _at_likeliest_levels(scope.due, entries)
    twins: dict[object, list[Heading]] = defaultdict(list)
    for heading in due:
        twins[heading.link].append(heading)
    # The title and the caption take a turn only where an entry is left over.
    for heading in scope.optional:
        if sum(entry.is_generated for entry in turns[heading.link]) > len(twins[heading.link]):
            insort(twins[heading.link], heading, key=lambda each: each.index)
    for link, waiting in turns.items():
        _hand_out(twins[link], waiting)


def _hand_out(headings: list[Heading], entries: list[Item]) -> None:
    """Gives each entry the next heading. The writer's entries use one up only if one is spare."""
    spare = len(headings) - sum(entry.is_generated for entry in entries)
    turn = 0
    for entry in entries if headings else ():
        entry.target = entry.heading = headings[min(turn, len(headings) - 1)]
        turn += entry.is_generated or spare > 0
        spare -= not entry.is_generated


def _at_likeliest_levels(headings: list[Heading], entries: list[Item]) -> list[Heading]:
    """The headings in that range of levels whose list would be most like the one that is there."""
    listed = [(entry.target.link, entry.depth) for entry in entries if entry.target]
    targets = {entry.target for entry in entries}
    links = Counter(link for link, _ in listed)

    def unlikeness(chosen: list[Heading]) -> tuple[int, bool, int, int]:
        own = [each.link for each in chosen]
        left_over = links - Counter(own)
        is_different = list(zip(own, depths(chosen), strict=True)) != listed
        return left_over.total(), is_different, len(targets - set(chosen)), len(own)

    ranges = combinations_with_replacement(sorted({each.level for each in headings}), 2)
    choices = ([each for each in headings if low <= each.level <= high] for low, high in ranges)
    return min(choices, key=unlikeness, default=[])
