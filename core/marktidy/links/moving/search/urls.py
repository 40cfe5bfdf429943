"""Finds the addresses that moved pages and pictures had in their sites."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote

from marktidy.flavors import Flavor
from marktidy.flavors.routing.routes import is_markdown, is_within, joined, relative
from marktidy.flavors.routing.site_routes import SiteRoutes
from marktidy.links.index import Entry
from marktidy.links.moving.future import MovedFiles
from marktidy.links.moving.search.hits import Hit, path_before, starts_a_value
from marktidy.patterns import regex
from marktidy.workspace.snapshot import Snapshot

_FROM_A_SLASH = regex(r"/[\w.@~%+/-]*+")
_PAGE_ENDING = regex(r"(?:/index)?(?:\.html)?[/.]*\Z")

# The part of a full address by which a host serves the newest of several versions.
_LATEST = regex(r"(?<![^/])(?:en/)?(?:latest|stable)/")


class OldUrls:
    def __init__(self, snapshot: Snapshot, future: MovedFiles, entries: Mapping[str, Entry]):
        self._snapshot, self._entries = snapshot, entries
        # Each URL that will lead nowhere, less its outer slashes, with its file and its site.
        self.lost = {
            url: (file, site)
            for file, site in _moved_in_sites(snapshot, future, entries)
            for url in _lost_urls(snapshot, future, file, site)
        }
        names = {posixpath.basename(url) for url in self.lost}
        self._last_names = names | {quote(name, errors="surrogateescape") for name in names}

    def find(self, file: str, text: str) -> Iterator[Hit]:
        for found in self._ends_in(text):
            before = path_before(text, found.start())
            start = found.start() - len(before)
            written = unquote(_PAGE_ENDING.sub("", before + found[0], count=1))
            host, path = "", written
            if "//" in written:
                host, _, path = written.partition("//")[2].partition("/")
                path = path if path in self.lost else _LATEST.sub("", path)
            if path.strip("/") not in self.lost:
                continue
            old, site = self.lost[path.strip("/")]
            if host:
                is_ours = self._is_host_of(site, host)
            elif path.startswith("/"):
                # One name after a slash may be anything, unless it stands where a value does.
                is_ours = "/" in path.strip("/") or starts_a_value(text, start)
            else:
                is_beside = self._snapshot.kind(joined(posixpath.dirname(file), path)) == "file"
                is_ours = "/" in path and not is_beside
            if is_ours and (host or not self._is_in_another_site(file, site)):
                shown = self._snapshot.project.shown(old)
                yield Hit(start, f"still has the old address of {shown}")

    def may_be_in(self, text: str) -> bool:
        return any(self._ends_in(text))

    def _ends_in(self, text: str) -> Iterator[re.Match[str]]:
        """The paths, from their first slash on, whose last name is that of an old URL."""
        for found in _FROM_A_SLASH.finditer(text) if self.lost else ():
            last = found[0].rstrip("/.").removesuffix(".html").removesuffix("/index")
            if last.rpartition("/")[2] in self._last_names:
                yield found

    def _is_host_of(self, site: Flavor, host: str) -> bool:
        """Whether the configuration has the host's own address, or GitHub Pages is told of it."""
        assert isinstance(site.routes, SiteRoutes)
        text, base = self._snapshot.text, (site.routes.base or "").rstrip("/")
        address = re.compile(rf"//{re.escape(host)}(?:{re.escape(base)})?/?(?![\w/.-])")
        is_configured = any(address.search(text(file)) for file in site.configuration)
        domains = (text(f"{folder}/CNAME").strip() for folder in site.routes.static)
        return is_configured or host in domains

    def _is_in_another_site(self, file: str, site: Flavor) -> bool:
        """Whether the file is in another site, where the same URL is another page's."""
        entry = self._entries.get(file)
        return bool(entry and entry.flavor.configuration not in ((), site.configuration))


def _moved_in_sites(
    snapshot: Snapshot, future: MovedFiles, entries: Mapping[str, Entry]
) -> Iterator[tuple[str, Flavor]]:
    """Each moved page with its flavor, and each other moved file with that of every site."""
    sites = {entry.flavor.configuration: entry.flavor for entry in entries.values()}
    for file in snapshot.tree.files:
        if future.moved(file) == file:
            continue
        if not is_markdown(file):
            yield from ((file, site) for site in sites.values())
        elif file in entries:
            yield file, entries[file].flavor


def _lost_urls(snapshot: Snapshot, future: MovedFiles, file: str, site: Flavor) -> list[str]:
    routes = site.routes
    if not isinstance(routes, SiteRoutes) or future.takes_along_site_of(site):
        return []
    root = routes.root_of(file)
    if is_markdown(file):
        url = root and routes.url_of(file, snapshot)
    else:
        static = (folder for folder in routes.static if is_within(file, folder))
        url = next((f"/{relative(file, folder)}" for folder in static), None)
    if not url or routes.at(url, future).kind == "file":
        return []
    plain = _PAGE_ENDING.sub("", url, count=1)
    # A sidebar may name a page by the URL's part below its root, or with the base.
    below = plain.removeprefix(root.url) if root else plain
    forms = (plain, below, (routes.base or "").rstrip("/") + plain)
    # The home page's URL is also the site's own.
    return [form.strip("/") for form in forms if plain and form.strip("/")]
