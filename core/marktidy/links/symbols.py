"""Finds headings by their words, in all pages of a project."""

import re
from collections.abc import Callable, Iterator

from marktidy.links.index import Entry, Place, index_of
from marktidy.workspace.snapshot import Snapshot

_LONGEST_QUERY = 200


def headings_matching(snapshot: Snapshot, query: str) -> list[tuple[str, Place]]:
    """The headings that hold each word of the query or, if none does, its letters in order."""
    index_of(snapshot).refresh(snapshot)
    entries, words = index_of(snapshot).current(snapshot), query[:_LONGEST_QUERY].lower().split()
    longest = max(words, key=len, default="")
    likely = {page: entry for page, entry in entries.items() if longest in entry.titles}
    found = list(_matching(likely, lambda text: all(word in text for word in words)))
    if found or not words:
        return found
    letters = map(re.escape, "".join(words))
    pattern = re.compile("(?m)^" + "".join(f"[^{letter}\n]*+{letter}" for letter in letters))
    return list(_matching(entries, pattern.search))


def _matching(
    entries: dict[str, Entry], fits: Callable[[str], object]
) -> Iterator[tuple[str, Place]]:
    for page, entry in entries.items():
        if fits(entry.titles):
            for (name, span), text in zip(entry.headings, entry.titles.split("\n"), strict=False):
                if text.strip() and fits(text):
                    yield name, Place(page, span, entry.lines)
