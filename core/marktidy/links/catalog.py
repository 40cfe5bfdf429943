"""Each page's title, and the other words that it is found by."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from marktidy.document.caching.pausing import pause_point
from marktidy.errors import MarktidyError
from marktidy.flavors.configuration import texts_at
from marktidy.links.index import Entry, Index, index_of
from marktidy.workspace.snapshot import Snapshot

# The keys of front matter that give a page another name or URL than its file's.
_OTHER_NAMES = ("linkTitle", "sidebar_label", "slug", "url", "permalink", "id", "aliases")


class Card(NamedTuple):
    # From the front matter, or else the first heading.
    title: str
    is_in_front_matter: bool
    # The title and the page's other names, in lower case.
    words: str
    # What it was made from.
    entry: Entry


_CARDS: WeakKeyDictionary[Index, dict[str, Card]] = WeakKeyDictionary()


def cards_of(snapshot: Snapshot) -> dict[str, Card]:
    """The cards by page, as the last update left them."""
    return _CARDS.setdefault(index_of(snapshot), {})


def read_titles(snapshot: Snapshot) -> None:
    """Brings the index and the cards up to date with the disk. A paused reading can go on."""
    index_of(snapshot).refresh(snapshot)
    update_cards(snapshot)


def update_cards(snapshot: Snapshot) -> None:
    """Makes a card for each page that the index has read anew. A paused update can go on."""
    cards, entries = cards_of(snapshot), index_of(snapshot).current(snapshot)
    for page, entry in entries.items():
        if not (entry.is_configuration or (page in cards and cards[page].entry is entry)):
            pause_point()
            cards[page] = _card(snapshot, page, entry)
    for page in cards.keys() - entries.keys():
        del cards[page]


def _card(snapshot: Snapshot, page: str, entry: Entry) -> Card:
    try:
        values = snapshot.front_matter(page)
    except MarktidyError:
        values = {}
    given = values.get("title")
    title = " ".join(str(given).split()) if isinstance(given, str | int | float) else ""
    heading = entry.headings[0][0] if entry.headings else ""
    names = (name for key in _OTHER_NAMES if key in values for name in texts_at(values, key))
    return Card(title or heading, bool(title), " ".join([title or heading, *names]).lower(), entry)
