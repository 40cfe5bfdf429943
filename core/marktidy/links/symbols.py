"""Finds headings, and the titles in front matter, by their words, in all pages of a project."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from marktidy.document import Position, Span
from marktidy.links.catalog import Card, cards_of
from marktidy.links.index import Entry, Place, index_of
from marktidy.workspace.snapshot import Snapshot

_LONGEST_QUERY = 200
_TOP = Span.caret(Position(0, 0))


class Symbol(NamedTuple):
    name: str
    place: Place
    is_in_front_matter: bool = False


def headings_matching(snapshot: Snapshot, query: str) -> list[Symbol]:
    """The headings that hold each word of the query or, if none does, its letters in order.

    They are looked for in the pages that `read_titles` has reached.
    """
    cards = cards_of(snapshot)
    entries, words = index_of(snapshot).current(snapshot), query[:_LONGEST_QUERY].lower().split()

    def has_words(text: str) -> bool:
        return all(word in text for word in words)

    found = [*_titles(cards, has_words), *_matching(entries, has_words)]
    if found or not words:
        return found
    letters = map(re.escape, "".join(words))
    pattern = re.compile("(?m)^" + "".join(f"[^{letter}\n]*+{letter}" for letter in letters))
    return [*_titles(cards, pattern.search), *_matching(entries, pattern.search)]


def _titles(cards: dict[str, Card], fits: Callable[[str], object]) -> Iterator[Symbol]:
    for page, (title, is_in_front_matter, _, entry) in cards.items():
        # A first heading that repeats the title stands for it.
        if is_in_front_matter and fits(title.lower()) and title not in dict(entry.headings[:1]):
            yield Symbol(title, Place(page, _TOP, {}), is_in_front_matter=True)


def _matching(entries: dict[str, Entry], fits: Callable[[str], object]) -> Iterator[Symbol]:
    for page, entry in entries.items():
        if fits(entry.titles):
            for (name, span), text in zip(entry.headings, entry.titles.split("\n"), strict=False):
                if text.strip() and fits(text):
                    yield Symbol(name, Place(page, span, entry.lines))
