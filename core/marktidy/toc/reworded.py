"""Finds the heading that a dead entry stood for before its words were changed."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter

from marktidy.headings.headings import Heading, Headings
from marktidy.patterns import regex
from marktidy.toc.entries import Groups, Item, entries_in

_NUMBER = regex(r"[0-9]+")
_index = attrgetter("index")


def follow_reworded(groups: Groups, found: Headings, candidates: list[Heading]) -> None:
    """Gives a dead entry the unlisted heading that holds its subentries, or has like words.

    The heading must lie between those of the entry's neighbors, at the level of its siblings.
    """
    dead = {entry for entry in entries_in(groups) if entry.is_dead and entry.children}
    if not dead:
        return
    free = set(candidates) - {entry.heading for entry in entries_in(groups)}
    alike = rewordings(dead, candidates)
    for entries in groups.values():
        levels = {entry.parent: entry.heading.level for entry in entries if entry.heading}
        starts = [0]
        for entry in entries[:-1]:
            starts.append(entry.heading.index + 1 if entry.heading else starts[-1])
        next_paired, stop = None, len(found)
        for entry, start in zip(reversed(entries), reversed(starts), strict=True):
            if entry in dead:
                level = levels.get(entry.parent)
                if next_paired and next_paired.parent is entry and not entry.holds_writing:
                    parent = found.parents[stop]
                    choices = [parent] if parent and level in (None, parent.level) else []
                else:
                    choices = alike[_words(entry), level]
                first, end = (bisect_left(choices, at, key=_index) for at in (start, stop))
                if end - first == 1 and choices[first] in free:
                    entry.heading = choices[first]
                    free.remove(choices[first])
            if entry.heading:
                next_paired, stop = entry, entry.heading.index


def rewordings(
    entries: Iterable[Item], headings: list[Heading]
) -> dict[tuple[str, int | None], list[Heading]]:
    """The headings that are a label with words added or dropped at one end, and no other number.

    They are in document order, by label and level, and by label and None for all levels.
    """
    labels, texts = set(map(_words, entries)), {each.text.casefold() for each in headings}
    labels_like = defaultdict(set)
    for text, label in [*_ends(texts, labels), *((b, a) for a, b in _ends(labels, texts))]:
        if _NUMBER.findall(text) == _NUMBER.findall(label):
            labels_like[text].add(label)
    result: dict[tuple[str, int | None], list[Heading]] = defaultdict(list)
    for heading in headings:
        for label in labels_like[heading.text.casefold()]:
            result[label, heading.level].append(heading)
            result[label, None].append(heading)
    return result


def _ends(wholes: Collection[str], parts: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each of `wholes`, paired with each of `parts` that it starts or ends with."""
    lengths = set(map(len, parts))
    for whole in wholes:
        for length in lengths:
            yield from ((whole, end) for end in (whole[:length], whole[-length:]) if end in parts)


def _words(entry: Item) -> str:
    return (entry.text or entry.links[0].label).casefold()
