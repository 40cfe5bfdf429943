"""Which pages link to each file. Closed pages are read once, and again when they change on disk."""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from marktidy.document import Document, Span
from marktidy.document.pausing import pause_point
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.links.addresses import Address
from marktidy.links.mentions import Link, links
from marktidy.links.resolving import Origin
from marktidy.links.targets import Target, targets
from marktidy.workspace.files import naming
from marktidy.workspace.look import Look
from marktidy.workspace.project import Stamp, stamp_of

# A request that changes nothing asks the disk about every page again only after this long for
# each, which keeps that to a small share of the time. A small project is always asked about.
_SECONDS_TRUSTED_PER_PAGE = 0.0001
_FEW_PAGES = 100


class Place(NamedTuple):
    page: str
    span: Span
    # The text of the span's lines, by number, as far as it is not ASCII.
    lines: dict[int, str]


class Outgoing(NamedTuple):
    """A link as the index keeps it."""

    address: Address
    kind: str
    span: Span


class Entry(NamedTuple):
    stamp: Stamp
    flavor: Flavor
    links: list[Outgoing]
    headings: list[Target]
    # All headings in lower case, a line each.
    titles: str
    lines: dict[int, str]


class Index:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        # Why each page or folder that could not be read could not.
        self.errors: list[str] = []
        # For each closed page, its links by the file that they reach.
        self._reaching: dict[str, dict[str, list[Outgoing]]] = {}
        self._open: WeakKeyDictionary[Document, tuple[int, Entry]] = WeakKeyDictionary()
        self._resolved_at = -1
        self._swept_at: float | None = None

    def update(
        self, look: Look, *, at_once: bool, progress: Callable[[int, int], object] | None = None
    ) -> None:
        """A paused update goes on where it was. `at_once` is for a request that will edit."""
        count, now = len(self.entries), time.monotonic()
        is_recent = self._swept_at and now < self._swept_at + count * _SECONDS_TRUSTED_PER_PAGE
        if is_recent and count > _FEW_PAGES and not at_once:
            return
        pages, errors = look.tree.pages, list(look.tree.errors)
        is_open = look.workspace.open_pages
        for done, page in enumerate(pages):
            entry, stamp = self.entries.get(page), stamp_of(page)
            try:
                flavor = look.flavor_of(page)
                if entry and stamp and entry.stamp == stamp and entry.flavor == flavor:
                    continue
                pause_point()
                self._forget(page)
                document = look.read(page, flavor)
                with naming(look.project.shown(page)):
                    self.entries[page] = _entry(document, stamp)
            except MarktidyError as error:
                self._forget(page)
                errors += [str(error)] * (page not in is_open)
            if progress:
                progress(done, len(pages))
        for page in self.entries.keys() - pages:
            self._forget(page)
        self._resolve(look)
        self.errors, self._swept_at = errors, time.monotonic()

    def _open_entry(self, look: Look, page: str) -> Entry:
        with naming(look.project.shown(page)):
            document = look.document(page)
        revision, entry = self._open.get(document, (None, None))
        if entry is None or (revision, entry.flavor) != (document.revision, document.flavor):
            entry = _entry(document, None)
            self._open[document] = document.revision, entry
        return entry

    def _forget(self, page: str) -> None:
        self.entries.pop(page, None)
        self._reaching.pop(page, None)

    def _resolve(self, look: Look) -> None:
        look.renew_derived()
        if self._resolved_at != look.project.revision:
            self._reaching, self._resolved_at = {}, look.project.revision
        if len(self._reaching) < len(self.entries):
            for page, entry in self.entries.items():
                if page not in self._reaching:
                    pause_point()
                    self._reaching[page] = _by_file(look, page, entry)

    def current(self, look: Look) -> dict[str, Entry]:
        """Every page's entry. Those that are open give their text as it is now."""
        return self.entries | {page: self._open_entry(look, page) for page in look.open_pages}

    def links_to(self, look: Look, file: str) -> Iterator[tuple[str, Entry, list[Outgoing]]]:
        """The pages that link to a file, or to the folder whose page it is, with those links."""
        file, is_open = look.real(file), look.workspace.open_pages
        for page in look.open_pages:
            entry = self._open_entry(look, page)
            if found := _by_file(look, page, entry).get(file):
                yield page, entry, found
        for page, reaching in self._reaching.items():
            if file in reaching and page not in is_open:
                yield page, self.entries[page], reaching[file]


def index_of(look: Look) -> Index:
    """The project's index, as its last update left it."""
    index: Index = look.project.indexes.setdefault(look.scope, Index())
    return index


def complete_index(look: Look) -> Index:
    """The index as the disk is at this moment, or a refusal that says what could not be read."""
    index = index_of(look)
    index.update(look, at_once=True)
    if index.errors:
        raise MarktidyError(f"nothing was changed, as links may stand in {index.errors[0]}")
    return index


def _entry(document: Document, stamp: Stamp) -> Entry:
    outgoing = [_outgoing(link) for link in links(document)]
    headings = [each for each in targets(document).detached().all if each.heading is not None]
    spans = [link.span for link in outgoing] + [heading.span for heading in headings]
    numbers = {position.line for span in spans for position in span}
    lines = {number: line for number in numbers if not (line := document.lines[number]).isascii()}
    titles = "\n".join([heading.text for heading in headings]).lower()
    return Entry(stamp, document.flavor, outgoing, headings, titles, lines)


def _outgoing(link: Link) -> Outgoing:
    return Outgoing(link.address, link.inline.kind, link.address_span)


def _by_file(look: Look, page: str, entry: Entry) -> dict[str, list[Outgoing]]:
    origin = Origin(page, entry.flavor, look)
    found: dict[str, list[Outgoing]] = {}
    for link in entry.links:
        route = origin.route(link.address, link.kind)
        if route.kind in ("file", "folder"):
            for file in {route.path, route.page} - {""}:
                found.setdefault(look.real(file), []).append(link)
    return found
