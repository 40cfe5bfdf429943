"""Finds old names that look like no path, such as `link="setup"` or an id in a sidebar.

A mere word is no path, so such a name counts only as a value, in a place that says what it is.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from urllib.parse import unquote

from marktidy.flavors.mentions.scalars import Script, picked
from marktidy.flavors.routing.routes import is_markdown, is_within, joined, relative
from marktidy.flavors.routing.site_routes import SiteRoutes
from marktidy.links.addresses import Address
from marktidy.links.index import Entry
from marktidy.links.moving.future import MovedFiles
from marktidy.links.moving.proof import PageMove
from marktidy.links.moving.search.hits import Hit
from marktidy.links.moving.search.urls import OldUrls
from marktidy.patterns import regex
from marktidy.workspace.snapshot import Snapshot

_LINK_KEYS = frozenset({"href", "link", "to", "url"})
_SIDEBAR_KEYS = _LINK_KEYS | {"base", "directory", "dirName", "docId", "id", "path", "slug"}
# The value of such a key, as an attribute or in data, up to a fragment. No scheme may start it.
_LINK = regex(
    rf"""\b(?:{"|".join(_LINK_KEYS)})(?:=["']|: ["']?)(?P<name>[\w.][\w.%/-]*+)(?=["'#?\n])"""
)
_IMPORT = regex(r"""(?:from|import|require)[ (]["'](?P<name>\.\.?/[^"'\n]*+)""")
# What a template of Jekyll or Hugo, or a page's front matter, has the site look up by its name.
_LOOKUP = regex(
    r"""(?:\{[%{]-? *+(?:include\w*+|post_url|partial\w*+)|\nlayout:) ++["']?(?P<name>[\w./-]++)"""
)
_DATA = regex(r"\.(?:[cm]?[jt]s|json|ya?ml|toml)\Z")
_SIDEBAR = regex(r"(?i)(?<![a-z])(?:sidebars?|nav|navigation|menus?)(?![a-z])")
# What a page's path has and its id lacks.
_ENDING = regex(r"(?:/(?:_?index|README))?(?:\.\w+)?\Z")


class OldValues:
    def __init__(
        self, snapshot: Snapshot, future: MovedFiles, entries: Mapping[str, Entry], urls: OldUrls
    ) -> None:
        self._snapshot, self._future, self._entries, self._urls = snapshot, future, entries, urls
        files = [old for old in future.moves if snapshot.kind(old) == "file"]
        self._by_stem = {_ENDING.sub("", old, count=1): old for old in files}
        names = {posixpath.basename(path) for path in (*future.moves, *self._by_stem)}
        names |= {name.replace(" ", "%20") for name in names}
        self._name = re.compile("|".join(map(re.escape, names)))
        sites = {entry.flavor.configuration for entry in entries.values()}
        self._configuration = {file for site in sites for file in site}

    def has_old_name(self, text: str) -> bool:
        """Whether the text holds a moved file's name, if only without its extension."""
        return bool(self._name.search(text))

    def find(self, file: str, text: str) -> Iterator[Hit]:
        if _DATA.search(file):
            yield from self._in_navigation(file, text)
        if self._future.moved(file) != file or self.has_old_name(text):
            yield from self._links_in(file, text)
            yield from self._imports_in(file, text)
            yield from self._lookups_in(text)

    def _links_in(self, page: str, text: str) -> Iterator[Hit]:
        """The relative URLs in a theme's tags, which the browser follows from the page's URL."""
        entry = self._entries.get(page)
        if not entry or entry.is_configuration or not isinstance(entry.flavor.routes, SiteRoutes):
            return
        move = PageMove(self._snapshot, self._future, page, entry)
        for found in _LINK.finditer(text):
            path = unquote(found["name"])
            if lost := move.lost_target(Address(path, None), "href", path):
                yield Hit(found.start("name"), f"{path} may no longer reach {self._shown(lost)}")

    def _imports_in(self, file: str, text: str) -> Iterator[Hit]:
        folder = posixpath.dirname(file)
        for found in _IMPORT.finditer(text):
            # TypeScript is imported by the name that it is built to.
            place = joined(folder, found["name"].removesuffix(".js"))
            old = self._by_stem.get(place.removesuffix("/index"))
            if old and not is_markdown(old) and self._future.moved(file) == file:
                yield self._hit(found.start("name"), old)

    def _lookups_in(self, text: str) -> Iterator[Hit]:
        for found in _LOOKUP.finditer(text):
            for stem, old in self._by_stem.items():
                is_template = not is_markdown(old) or "/_" in old
                ending = f"/{found['name']}"
                if is_template and (old.endswith(ending) or stem.endswith(ending)):
                    yield self._hit(found.start("name"), old)

    def _in_navigation(self, file: str, text: str) -> Iterator[Hit]:
        """The ids and paths that count from a site's folder, or from a base that a script adds."""
        is_sidebar = bool(_SIDEBAR.search(self._shown(file)))
        if not (self._ids and (is_sidebar or file in self._configuration)):
            return
        extension = posixpath.splitext(file)[1]
        # A site's main configuration also lists its plugins, its languages and more.
        lists_ids = is_sidebar or ("config" not in self._shown(file) and extension[-1] == "s")
        for kind, value in picked(text, extension, _strings):
            name = value.partition("#")[0].strip("/")
            is_path = "/" in value or is_markdown(name)
            if is_path or kind in _SIDEBAR_KEYS or (kind == "item" and lists_ids):
                for old, site in self._ids.get(name, ()):
                    if file in site or file not in self._configuration:
                        yield self._hit(value.start, old)

    @cached_property
    def _ids(self) -> dict[str, set[tuple[str, tuple[str, ...]]]]:
        """What moves within a site, with that site's configuration, by each name that it loses."""
        ids = defaultdict(set)
        for url, (file, site) in self._urls.lost.items():
            ids[url].add((file, site.configuration))
        for page, entry in self._entries.items():
            routes, old = entry.flavor.routes, self._future.moved_with(page)
            root = old and isinstance(routes, SiteRoutes) and routes.root_of(page)
            if not (old and root) or entry.is_configuration or is_within(root.folder, old):
                continue
            for path in (page, old):
                for name in self._names_below(root.folder, path, with_endings=path == old):
                    ids[name].add((path, entry.flavor.configuration))
        return ids

    def _names_below(self, folder: str, path: str, *, with_endings: bool) -> Iterator[str]:
        """The path from the folder, with and without its extension, and the ends of those."""
        names = relative(path, folder).split("/")
        for start in range(len(names) if with_endings else 1):
            end = "/".join(names[start:])
            if not start or self._snapshot.kind(f"{folder}/{end}") == "missing":
                yield from (end, posixpath.splitext(end)[0])

    def _hit(self, start: int, old: str) -> Hit:
        return Hit(start, f"still names {self._shown(old)}")

    def _shown(self, path: str) -> str:
        return self._snapshot.project.shown(path)


def _strings(values: object, key: str = "") -> Iterator[tuple[str, object]]:
    """Every value with its key, or with "item" where it stands in a list."""
    if isinstance(values, Script):
        # Each literal is listed, also one that stands in another.
        yield from (("item", each) for items in values.arrays for each in items)
        yield from (pair for table in values.objects for pair in table.items())
    elif isinstance(values, list):
        for each in values:
            yield from _strings(each, "item")
    elif isinstance(values, dict):
        for name, each in values.items():
            yield from _strings(each, name)
    else:
        yield key, values
