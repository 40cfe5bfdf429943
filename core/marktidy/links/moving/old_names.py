"""Finds, in any text, the paths and URLs that a move leaves leading nowhere.

The text's syntax is not known, so a name counts only where it is clearly a path: it has a slash or
an extension, and it is that of a moved file and of no other.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote

from marktidy.flavors.routing.routes import is_markdown, is_within, joined, relative
from marktidy.flavors.routing.site_routes import SiteRoutes, is_file_name
from marktidy.links.index import Entry
from marktidy.links.moving.future import MovedFiles
from marktidy.patterns import regex
from marktidy.workspace.snapshot import Snapshot

_LONGEST_PATH = 400
# Matched against reversed text, from a name back to where its path starts.
_PATH_BEFORE = regex(r"(?:[\w.@~%+/\\-]|(?<=//):)*+")
_IN_A_NAME = regex(r"[A-Za-z0-9_.-]")
_PATH_AFTER = regex(r"(?:/[\w.@~%+-]*+)*+")
_FROM_A_SLASH = regex(r"/[\w.@~%+/-]*+")
_PAGE_ENDING = regex(r"(?:/index)?(?:\.html)?[/.]*\Z")
# What may stand before a whole path: steps, an alias such as `@site/`, or a variable's name.
_ANY_ROOT = regex(r"(?:[./]*+|[@~]\w*+/|[A-Z_]++/)")
# An address of one commit or release stays right.
_PINNED = regex(r"/(?:[0-9a-f]{7,40}|v?\d[\w.-]*+|release[\w.-]*+)/")
_OPENS_A_VALUE = regex(r"""(?:["'(=]|: )\Z""")
_RELATIVE_PATH = regex(
    r"""(?<![\w./@~$}-])\.\.?/[\w.@~%+/-]*\w|(?:(?<=["'(=])|(?<=: ))[\w@][\w.@~%+/-]*\.\w++"""
)


class Hit(NamedTuple):
    """Offsets in the text, and why the writer should look there."""

    start: int
    end: int
    reason: str


class OldNames:
    def __init__(self, snapshot: Snapshot, future: MovedFiles, entries: Mapping[str, Entry]):
        self._snapshot, self._future, self._entries = snapshot, future, entries
        self._root = snapshot.project.root
        self._by_name: dict[str, list[str]] = {}
        for old in future.moves:
            name = posixpath.basename(old)
            for spelled in {name, quote(name, errors="surrogateescape"), name.replace(" ", "%20")}:
                self._by_name.setdefault(spelled, []).append(old)
        names = "|".join(map(re.escape, sorted(self._by_name, key=len, reverse=True)))
        self._name = re.compile(rf"(?:{names})(?![A-Za-z0-9_-]|\.[A-Za-z0-9])")

    def may_be_in(self, text: str) -> bool:
        return bool(self._name.search(text) or next(self._url_ends(text), None))

    def may_be_linked_in(self, text: str) -> bool:
        """As `may_be_in`, but a link may also leave out a name's extension."""
        stems = (posixpath.splitext(name)[0] for name in self._by_name)
        return any(stem in text for stem in stems) or self.may_be_in(text)

    def paths_in(self, file: str, text: str) -> Iterator[Hit]:
        for found in self._name.finditer(text):
            for old in self._by_name[found[0]]:
                if self._is_stale(file, old, found):
                    shown = self._snapshot.project.shown(old)
                    yield Hit(*found.span(), f"still names {shown}")

    def urls_in(self, file: str, text: str) -> Iterator[Hit]:
        """The addresses that moved pages had in their sites."""
        for found in self._url_ends(text):
            before = _path_before(text, found.start())
            start = found.start() - len(before)
            written = unquote(_PAGE_ENDING.sub("", before + found[0], count=1))
            host, path = "", written
            if "//" in written:
                host, _, path = written.partition("//")[2].partition("/")
            page = self._old_urls.get(path.strip("/"))
            if page is None or (host and not self._is_host_of(page, host)):
                continue
            # One name after a slash may be anything, unless it stands where a value does.
            is_value = _OPENS_A_VALUE.search(text, max(0, start - 2), start)
            is_clear = "/" in path.strip("/") or (is_value and path.startswith("/"))
            if host or (is_clear and self._is_in_site_of(page, file)):
                shown = self._snapshot.project.shown(page)
                yield Hit(start, found.end(), f"still has the old address of {shown}")

    def left_behind_by(self, file: str, text: str) -> Iterator[Hit]:
        """The paths in a moved file that count from the folder that it leaves."""
        before, after = (posixpath.dirname(each) for each in (file, self._future.moved(file)))
        for found in _RELATIVE_PATH.finditer(text) if before != after else ():
            path = unquote(found[0])
            is_dotted = path.startswith(".")
            if not is_dotted and before == self._root:
                continue
            target = self._existing(joined(before, path), with_any_extension=is_dotted)
            is_parted = target and target != file and not self._follows(before, after, path)
            if is_parted and (is_dotted or self._snapshot.kind(target) == "file"):
                yield Hit(*found.span(), f"{path} counts from the file's old folder")

    def _is_stale(self, file: str, old: str, found: re.Match[str]) -> bool:
        text, is_folder = found.string, self._snapshot.kind(old) == "folder"
        before, own = _written_path(found, old)
        if before and not before.endswith("/"):
            if _IN_A_NAME.match(before[-1]):
                return False
            before = ""
        below = _PATH_AFTER.match(text, found.end())
        rest = unquote(below[0].rstrip(".")) if below else ""
        path, name = before + own, posixpath.basename(old)
        if not is_folder and rest.strip("/"):
            return False
        if "/" not in path + rest and (is_folder or not is_file_name(name)):
            return False
        if is_folder and own == name and not self._existing(old + rest.rstrip("/"), True):
            return False
        is_value = _OPENS_A_VALUE.search(text, max(0, found.start() - 3), found.start() - 1)
        if is_folder and path + rest == f"/{name}" and not is_value:
            return False
        if "//" in before:
            return self._is_own_address(before, own, old)
        if path == name and not is_folder:
            return self._is_stale_name(file, old)
        return self._is_stale_path(file, old, before, own)

    def _is_stale_path(self, file: str, old: str, before: str, own: str) -> bool:
        """A path may count from the file's folder or any above it. The nearest that has it wins."""
        folder = posixpath.dirname(file)
        while True:
            place = joined(folder, before + own)
            if place == old:
                return not self._follows(folder, self._future.moved(folder), before + own)
            if self._snapshot.kind(place) in ("file", "folder"):
                return False
            if folder == self._root or folder == posixpath.dirname(folder):
                break
            folder = posixpath.dirname(folder)
        if not (_ANY_ROOT.fullmatch(before) and is_within(file, self._root)):
            return False
        is_whole = own == relative(old, self._root)
        is_clear = self._ends[own] == 1 and ("/" in own or (is_file_name(own) and before != "./"))
        return ((is_whole and "/" in own) or is_clear) and not self._stays_true(old, own, before)

    def _is_stale_name(self, file: str, old: str) -> bool:
        """Whether a file's name, with no folder, is the moved file's and is now wrong."""
        name, new = posixpath.basename(old), self._future.moved(old)
        is_renamed = posixpath.basename(new) != name
        folder = posixpath.dirname(file)
        is_together = self._follows(folder, self._future.moved(folder), name)
        # In prose, a name without a folder is as true as it was.
        if not is_renamed and (is_markdown(file) or is_together):
            return False
        is_this_one = self._ends[name] <= 1 or joined(folder, name) == old
        return is_this_one and is_within(file, self._root)

    def _stays_true(self, old: str, own: str, before: str) -> bool:
        """Whether a path that counts from an unknown folder fits the new place as well."""
        return not before and self._future.moved(old).endswith(f"/{own}")

    def _is_own_address(self, before: str, own: str, old: str) -> bool:
        remotes = self._snapshot.remotes_of(old)
        is_ours = any(f"/{remote.path}/".lower() in before.lower() for remote in remotes)
        return is_ours and own == relative(old, self._root) and not _PINNED.search(before)

    def _follows(self, before: str, after: str, path: str) -> bool:
        """Whether the path leads to the same place from the folder that it will count from."""
        return self._future.moved(joined(before, path)) == joined(after, path)

    def _existing(self, path: str, with_any_extension: bool) -> str:
        if self._snapshot.kind(path) in ("file", "folder"):
            return path
        folder, name = posixpath.split(path)
        is_there = with_any_extension and name in self._snapshot.once(_stems_in, folder)
        return path if is_there else ""

    def _url_ends(self, text: str) -> Iterator[re.Match[str]]:
        for found in _FROM_A_SLASH.finditer(text) if self._old_urls else ():
            last = found[0].rstrip("/.").removesuffix(".html").removesuffix("/index")
            if last.rpartition("/")[2] in self._last_names:
                yield found

    def _is_host_of(self, page: str, host: str) -> bool:
        files = self._entries[page].flavor.configuration
        return any(f"//{host}" in self._snapshot.text(file) for file in files)

    def _is_in_site_of(self, page: str, file: str) -> bool:
        """Whether the file is in no other site, where the same URL is another page's."""
        entry = self._entries.get(file)
        other = entry.flavor.configuration if entry else ()
        return not other or other == self._entries[page].flavor.configuration

    @cached_property
    def _ends(self) -> Counter[str]:
        """How many files and folders have each of the endings of the moved paths."""
        names = {posixpath.basename(old) for old in self._future.moves}
        ends: Counter[str] = Counter()
        for path in {*self._snapshot.tree.files, *self._snapshot.tree.stamps}:
            if posixpath.basename(path) in names:
                ends.update(path[at + 1 :] for at, mark in enumerate(path) if mark == "/")
        return ends

    @cached_property
    def _old_urls(self) -> dict[str, str]:
        """The moved pages, by each URL that will no longer lead to them, less its outer slashes."""
        urls: dict[str, str] = {}
        for page, entry in self._entries.items():
            routes, new = entry.flavor.routes, self._future.moved(page)
            if new == page or entry.is_configuration or not isinstance(routes, SiteRoutes):
                continue
            root = routes.root_of(page)
            url = root and routes.url_of(page, self._snapshot)
            if not (root and url) or self._future.takes_along_site_of(entry.flavor):
                continue
            if routes.at(url, self._future).kind != "file":
                key = _PAGE_ENDING.sub("", url, count=1)
                # A sidebar may name a page by the URL's part below its root, or with the base.
                forms = (key, key.removeprefix(root.url), (routes.base or "").rstrip("/") + key)
                urls |= dict.fromkeys((form.strip("/") for form in forms), page)
        urls.pop("", None)
        return urls

    @cached_property
    def _last_names(self) -> set[str]:
        names = {posixpath.basename(url) for url in self._old_urls}
        return names | {quote(name, errors="surrogateescape") for name in names}


def _written_path(found: re.Match[str], old: str) -> tuple[str, str]:
    """What stands before, and the longest end of `old` that is spelled up to the found name."""
    names, start = old.split("/"), found.start()
    count = 1
    for name in reversed(names[1:-1]):
        spellings = (each + slash for each in (name, name.replace(" ", "%20")) for slash in "/\\")
        spelled = next((each for each in spellings if found.string.endswith(each, 0, start)), "")
        is_cut = start > len(spelled) and _IN_A_NAME.match(found.string, start - len(spelled) - 1)
        if not spelled or is_cut:
            break
        start, count = start - len(spelled), count + 1
    return _path_before(found.string, start).replace("\\", "/"), "/".join(names[-count:])


def _path_before(text: str, end: int) -> str:
    found = _PATH_BEFORE.match(text[max(0, end - _LONGEST_PATH) : end][::-1])
    return found[0][::-1] if found else ""


def _stems_in(folder: str, snapshot: Snapshot) -> set[str]:
    return {name.partition(".")[0] for name in snapshot.names_in(folder)}
