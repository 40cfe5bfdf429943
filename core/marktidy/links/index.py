"""Which pages link to each file. Closed pages are read once, and again when they change on disk."""

import posixpath
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote
from weakref import WeakKeyDictionary
from zlib import crc32

from marktidy.document import Document, Edit, Span
from marktidy.document.caching.pausing import pause_point
from marktidy.document.lines import BOM
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.flavors.configuration import texts_at
from marktidy.flavors.routing.routes import FOLDER_PAGES, Route, is_markdown
from marktidy.headings.headings import headings
from marktidy.links.listings import entries_in, listing_files
from marktidy.links.mentions import WrittenLink, links, mentions
from marktidy.links.resolving import PathResolver
from marktidy.workspace.changes import PageEdits, check_page_is_writable
from marktidy.workspace.files import naming
from marktidy.workspace.names import folded
from marktidy.workspace.project import Project
from marktidy.workspace.snapshot import Snapshot
from marktidy.workspace.stamps import Stamp, stamp_of

# With more pages, a request that changes nothing may lag the disk by this long.
_FEW_PAGES = 100
_TRUSTED_SECONDS = 1.0
# After such a request more are likely, as while a symbol's name is typed.
_AWAITED_SECONDS = 5.0


class Place(NamedTuple):
    page: str
    span: Span
    # The text of the span's lines, by number, as far as it is not ASCII.
    lines: dict[int, str]


class Entry(NamedTuple):
    stamp: Stamp
    # Of the file, if it is in UTF-8.
    checksum: int | None
    flavor: Flavor
    links: list[WrittenLink]
    # Each heading's text and place, and all their texts in lower case, a line each.
    headings: list[tuple[str, Span]]
    titles: str
    lines: dict[int, str]
    # Whether it is a site's configuration, such as a sidebar. `flavor` is then the site's.
    is_configuration: bool = False


class Index:
    def __init__(self) -> None:
        # Why each page or folder that could not be read could not.
        self.errors: list[str] = []
        self._entries: dict[str, Entry] = {}
        self._open: WeakKeyDictionary[Document, tuple[int, Entry]] = WeakKeyDictionary()
        # For each closed page, its links by the file that they reach.
        self._reaching: dict[str, dict[str, list[WrittenLink]]] = {}
        self._resolved_at = -1
        self._swept_at: float | None = None
        self._awaited_until = 0.0

    def update(
        self,
        snapshot: Snapshot,
        progress: Callable[[int, int], object] | None = None,
        is_wanted: Callable[[str, Flavor], bool] | None = None,
    ) -> None:
        """Reads what has changed on disk, or only the pages wanted. A paused update can go on."""
        pages, errors = snapshot.tree.pages, list(snapshot.tree.errors)
        entries, is_open = self._entries, snapshot.workspace.open_pages
        sites: dict[int, Flavor] = {}
        for done, page in enumerate(pages):
            pause_point()
            entry, stamp = entries.get(page), stamp_of(page)
            try:
                flavor = snapshot.flavor_of(page)
                sites[id(flavor)] = flavor
                if entry and stamp and entry.stamp == stamp and entry.flavor == flavor:
                    continue
                self.forget(page)
                if is_wanted is None or is_wanted(page, flavor):
                    entries[page] = read_entry(snapshot, page, stamp)
            except MarktidyError as error:
                self.forget(page)
                if page not in is_open:
                    errors.append(str(error))
            if progress:
                progress(done, len(pages))
        listed = self._update_listings(snapshot, sites.values(), errors)
        for page in entries.keys() - pages - listed:
            self.forget(page)
        self._resolve(snapshot)
        self.errors, self._swept_at = errors, None if is_wanted else time.monotonic()

    def _update_listings(
        self, snapshot: Snapshot, sites: Iterable[Flavor], errors: list[str]
    ) -> set[str]:
        """Reads the files in which the sites list their pages, and returns them."""
        found = {
            file: site.of_markdown or site
            for site in sites
            for file in listing_files(site, snapshot)
        }
        for file, site in found.items():
            entry, stamp = self._entries.get(file), stamp_of(file)
            if not (entry and stamp and entry.stamp == stamp and entry.flavor == site):
                self.forget(file)
                try:
                    self._entries[file] = _listing_entry(snapshot, file, site, stamp)
                except MarktidyError as error:
                    errors.append(str(error))
        return set(found)

    def refresh(self, snapshot: Snapshot, about: str | None = None) -> None:
        """Updates enough for a request that changes nothing, about one file or all."""
        self._awaited_until = time.monotonic() + _AWAITED_SECONDS
        if self._swept_at is None:
            # The background has not read everything yet, and most pages never name the file.
            self.update(snapshot, is_wanted=_may_link_to(snapshot, about) if about else None)
        elif (
            len(self._entries) <= _FEW_PAGES or time.monotonic() > self._swept_at + _TRUSTED_SECONDS
        ):
            self.update(snapshot)

    def keep_trusted(self, snapshot: Snapshot) -> None:
        """Rereads the disk between the requests of a series, so that none has to wait for it."""
        if self._swept_at is not None and time.monotonic() < self._awaited_until:
            self.update(snapshot)

    def distrust(self) -> None:
        """Makes the next request read the disk, where a page is likely to have changed."""
        if self._swept_at is not None:
            self._swept_at -= _TRUSTED_SECONDS

    def current(self, snapshot: Snapshot) -> dict[str, Entry]:
        """Every page's entry. Those that are open give their text as it is now."""
        return self._entries | {
            page: self._open_entry(snapshot, page) for page in snapshot.open_pages
        }

    def links_to(
        self, snapshot: Snapshot, file: str
    ) -> Iterator[tuple[str, Entry, list[WrittenLink]]]:
        """The pages that link to a file, or to the folder whose page it is, with those links."""
        file, is_open = snapshot.real(file), snapshot.workspace.open_pages
        for page in snapshot.open_pages:
            entry = self._open_entry(snapshot, page)
            if found := _by_file(snapshot, page, entry).get(file):
                yield page, entry, found
        for page, reaching in self._reaching.items():
            if file in reaching and page not in is_open:
                yield page, self._entries[page], reaching[file]

    def _open_entry(self, snapshot: Snapshot, page: str) -> Entry:
        with naming(snapshot.project.shown(page)):
            document = snapshot.document(page)
            revision, entry = self._open.get(document, (None, None))
            if entry is None or (revision, entry.flavor) != (document.revision, document.flavor):
                entry = _entry(document)
                self._open[document] = document.revision, entry
        return entry

    def forget(self, page: str) -> None:
        self._entries.pop(page, None)
        self._reaching.pop(page, None)

    def _resolve(self, snapshot: Snapshot) -> None:
        snapshot.renew_derived()
        if self._resolved_at != snapshot.project.revision:
            self._reaching, self._resolved_at = {}, snapshot.project.revision
        if len(self._reaching) < len(self._entries):
            for page, entry in self._entries.items():
                if page not in self._reaching:
                    pause_point()
                    self._reaching[page] = _by_file(snapshot, page, entry)


# Each project's indexes by `Snapshot.scope`, for as long as the project is open.
_INDEXES: WeakKeyDictionary[Project, defaultdict[str, Index]] = WeakKeyDictionary()


def index_of(snapshot: Snapshot) -> Index:
    """The project's index, as its last update left it."""
    return _INDEXES.setdefault(snapshot.project, defaultdict(Index))[snapshot.scope]


def complete_index(snapshot: Snapshot) -> Index:
    """The index as the disk is at this moment, or a refusal that says what could not be read."""
    index = index_of(snapshot)
    index.update(snapshot)
    if index.errors:
        raise MarktidyError(f"nothing was changed, as links may stand in {index.errors[0]}")
    return index


def page_edits(snapshot: Snapshot, page: str, entry: Entry, edits: list[Edit]) -> PageEdits:
    """The edits to an entry's links, if its page can be changed and is byte for byte the same."""
    if page in snapshot.workspace.open_pages:
        return PageEdits.of(page, snapshot.document(page), edits)
    check_page_is_writable(snapshot, page)
    content = snapshot.project.content_of(page)
    if crc32(content) != entry.checksum:
        # That refuses a page in another encoding.
        snapshot.project.parsed(page, content)
        index_of(snapshot).forget(page)
        raise MarktidyError(f"{snapshot.project.shown(page)} changed meanwhile; try again")
    has_lone_return = b"\r" in content and content.count(b"\r") > content.count(b"\r\n")
    return PageEdits(page, edits, defaultdict(str, entry.lines), has_lone_return, content)


def read_entry(snapshot: Snapshot, page: str, stamp: Stamp = None) -> Entry:
    content = snapshot.project.content_of(page)
    try:
        document, checksum = snapshot.project.parsed(page, content), crc32(content)
    except MarktidyError:
        document, checksum = snapshot.project.parsed(page, content, leniently=True), None
    with naming(snapshot.project.shown(page)):
        return _entry(snapshot.recent_pages.shared(document), stamp, checksum)


def _listing_entry(snapshot: Snapshot, file: str, site: Flavor, stamp: Stamp) -> Entry:
    content = snapshot.project.content_of(file)
    text = content.decode(errors="replace")
    checksum = crc32(content) if text.encode() == content else None
    found, lines = entries_in(site, file, text.removeprefix(BOM))
    numbers = {link.span.start.line for link in found}
    wide = {number: lines[number] for number in numbers if not lines[number].isascii()}
    return Entry(stamp, checksum, site, found, [], "", wide, is_configuration=True)


def _entry(document: Document, stamp: Stamp = None, checksum: int | None = None) -> Entry:
    outgoing = [link.written for link in links(document)]
    found = [(heading.text, heading.text_span) for heading in headings(document)]
    spans = [link.span for link in outgoing] + [span for _, span in found]
    spans += [link.label.span for link in outgoing if link.label]
    numbers = {line for start, end in spans for line in range(start.line, end.line + 1)}
    lines = {number: line for number in numbers if not (line := document.lines[number]).isascii()}
    titles = "\n".join([text for text, _ in found]).lower()
    return Entry(stamp, checksum, document.flavor, outgoing, found, titles, lines)


def _by_file(snapshot: Snapshot, page: str, entry: Entry) -> dict[str, list[WrittenLink]]:
    resolver = PathResolver(page, entry.flavor, snapshot)
    by_address: dict[tuple[str, str], list[WrittenLink]] = {}
    for link in entry.links:
        by_address.setdefault((link.address.path, link.kind), []).append(link)
    found: dict[str, list[WrittenLink]] = {}
    for alike in by_address.values():
        for file in _files_at(snapshot, resolver.route(alike[0].address, alike[0].kind)):
            found.setdefault(file, []).extend(alike)
    return found


def _files_at(snapshot: Snapshot, route: Route) -> set[str]:
    """The file or folder that a route reaches, and the page that is shown for it."""
    if route.kind not in ("file", "folder"):
        return set()
    return {snapshot.real(route.path), snapshot.real(route.page or route.path)}


def _may_link_to(snapshot: Snapshot, file: str) -> Callable[[str, Flavor], bool]:
    """A test of whether a page is the file or links to it, which works out no places."""
    words: dict[Flavor, re.Pattern[str]] = {}

    def test(page: str, flavor: Flavor) -> bool:
        if page == file:
            return True
        text = snapshot.project.content_of(page).decode(errors="replace").replace("\0", "")
        if flavor not in words:
            words[flavor] = _words_in_links_to(snapshot, file, page, flavor)
        if not words[flavor].search(folded(unquote(text))):
            return False
        document, resolver = snapshot.read(page, flavor), PathResolver(page, flavor, snapshot)
        with naming(snapshot.project.shown(page)):
            found = {each for _, own in mentions(document) for each in own}
        real = snapshot.real(file)
        return any(real in _files_at(snapshot, resolver.route(*each)) for each in found)

    return test


def _words_in_links_to(snapshot: Snapshot, file: str, page: str, flavor: Flavor) -> re.Pattern[str]:
    """A pattern for `folded` words, of which each link to the file holds at least one."""
    # A link to a folder's own page may be `..` alone, and decoding may change a name with `%`.
    if "%" in file or posixpath.splitext(posixpath.basename(file))[0].lower() in FOLDER_PAGES:
        return re.compile("")
    paths = [file, *flavor.routes.spellings(page, file, "link", snapshot).values()]
    for key in ("aliases", "redirect_from") if is_markdown(file) else ():
        paths += texts_at(snapshot.front_matter(file), key)
    names = (posixpath.splitext(posixpath.basename(path.rstrip("/")))[0] for path in paths)
    words = {max(re.findall(r"[^\W_]+", folded(name)), key=len, default="") for name in names}
    return re.compile(f"(?:{'|'.join(words)})(?![a-z0-9])")
