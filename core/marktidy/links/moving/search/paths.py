"""Finds, in any text, the paths that a move leaves leading nowhere.

The text's syntax is not known, so a name counts only where it is clearly a path: it has a slash or
an extension, and it is that of a moved file and of no other.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote

from marktidy.flavors.routing.routes import is_markdown, is_within, joined, relative
from marktidy.flavors.routing.site_routes import is_file_name
from marktidy.links.moving.future import MovedFiles
from marktidy.links.moving.search.hits import PINNED, Hit, path_before, starts_a_value
from marktidy.patterns import regex
from marktidy.workspace.snapshot import Snapshot

_IN_A_NAME = regex(r"[A-Za-z0-9_.-]")
_PATH_AFTER = regex(r"(?:/[\w.@~%+-]*+)*+")
# What may stand before a whole path: steps, an alias such as `@site/`, or a variable's name.
_ANY_ROOT = regex(r"(?:[./]*+|[@~]\w*+/|[A-Z_]++/)")


class _Written(NamedTuple):
    """A path in a text, in three parts. `own` is the longest end of a moved path that it spells."""

    before: str
    own: str
    rest: str


class OldPaths:
    def __init__(self, snapshot: Snapshot, future: MovedFiles):
        self._snapshot, self._future = snapshot, future
        self._root = snapshot.project.root
        self._by_name: dict[str, list[str]] = {}
        for old in future.moves:
            for spelled in _spellings(posixpath.basename(old)):
                self._by_name.setdefault(spelled, []).append(old)
        names = "|".join(map(re.escape, sorted(self._by_name, key=len, reverse=True)))
        self._name = re.compile(rf"(?:{names})(?![A-Za-z0-9_-]|\.[A-Za-z0-9])")

    def find(self, file: str, text: str) -> Iterator[Hit]:
        for found in self._name.finditer(text):
            for old in self._by_name[found[0]]:
                if self._is_stale(file, old, found):
                    shown = self._snapshot.project.shown(old)
                    yield Hit(found.start(), f"still names {shown}")

    def _is_stale(self, file: str, old: str, found: re.Match[str]) -> bool:
        if (path := _written(found, old)) is None:
            return False
        name = posixpath.basename(old)
        if self._snapshot.kind(old) == "folder":
            if not self._is_folders_path(file, old, path, found):
                return False
        elif path.rest.strip("/"):
            return False
        elif path.before + path.own == name:
            return is_file_name(name) and self._is_stale_name(file, old)
        if "//" in path.before:
            return self._is_own_address(path, old)
        return self._is_stale_path(file, old, path)

    def _is_folders_path(self, file: str, old: str, path: _Written, found: re.Match[str]) -> bool:
        """Whether the name is the folder's, and no mere word, as in `input/output`."""
        name, whole = posixpath.basename(old), "".join(path)
        if whole == f"/{name}":
            return starts_a_value(found.string, found.start() - 1)
        if whole == f"{name}/":
            return posixpath.dirname(old) in (posixpath.dirname(file), self._root)
        if path.own == name:
            return whole != name and has_stem(self._snapshot, old + path.rest.rstrip("/"))
        return True

    def _is_stale_path(self, file: str, old: str, path: _Written) -> bool:
        """Whether it leads to the old place, from the nearest folder above that has it."""
        before, own, rest = path
        folder = posixpath.dirname(file)
        while True:
            place = joined(folder, before + own)
            if place == old:
                return not self._future.keeps(before + own, folder, self._future.moved(folder))
            if self._snapshot.kind(place) in ("file", "folder"):
                return False
            if folder == self._root or folder == posixpath.dirname(folder):
                break
            folder = posixpath.dirname(folder)
        if not (_ANY_ROOT.fullmatch(before) and is_within(file, self._root)):
            return False
        is_whole = "/" in own and own == relative(old, self._root)
        is_clear = "/" in own or (is_file_name(own + rest) and before != "./")
        is_stale = is_whole or (is_clear and self._ends[own] == 1)
        # A path that counts from an unknown folder may fit the new place as well.
        stays_true = not before and self._future.moved(old).endswith(f"/{own}")
        return is_stale and not stays_true

    def _is_stale_name(self, file: str, old: str) -> bool:
        """Whether a file's name, with no folder, is the moved file's and is now wrong."""
        name, new = posixpath.basename(old), self._future.moved(old)
        is_renamed = posixpath.basename(new) != name
        folder = posixpath.dirname(file)
        is_together = self._future.keeps(name, folder, self._future.moved(folder))
        # In prose, a name without a folder is as true as it was.
        if not is_renamed and (is_markdown(file) or is_together):
            return False
        is_this_one = self._ends[name] <= 1 or joined(folder, name) == old
        return is_this_one and is_within(file, self._root)

    def _is_own_address(self, path: _Written, old: str) -> bool:
        """Whether it is the full address of the file on a branch of the project's repository."""
        before, own, _ = path
        remotes = self._snapshot.remotes_of(old)
        is_ours = any(f"/{remote.path}/".lower() in before.lower() for remote in remotes)
        return is_ours and own == relative(old, self._root) and not PINNED.search(before)

    @cached_property
    def _ends(self) -> Counter[str]:
        """How many files and folders have each of the endings of the moved paths."""
        names = {posixpath.basename(old) for old in self._future.moves}
        ends: Counter[str] = Counter()
        for path in {*self._snapshot.tree.files, *self._snapshot.tree.stamps}:
            if posixpath.basename(path) in names:
                ends.update(path[at + 1 :] for at, mark in enumerate(path) if mark == "/")
        return ends


def _written(found: re.Match[str], old: str) -> _Written | None:
    """The path around the last name of `old`, or None if what was found ends a longer name."""
    names, start = old.split("/"), found.start()
    count = 1
    for name in reversed(names[1:-1]):
        spellings = (each + slash for each in _spellings(name) for slash in "/\\")
        spelled = next((each for each in spellings if found.string.endswith(each, 0, start)), "")
        is_cut = start > len(spelled) and _IN_A_NAME.match(found.string, start - len(spelled) - 1)
        if not spelled or is_cut:
            break
        start, count = start - len(spelled), count + 1
    before = path_before(found.string, start).replace("\\", "/")
    if _IN_A_NAME.match(before[-1:]):
        return None
    below = _PATH_AFTER.match(found.string, found.end())
    rest = unquote(below[0].rstrip(".")) if below else ""
    # Chinese and Japanese put no space between prose and a path.
    return _Written(before if before.endswith("/") else "", "/".join(names[-count:]), rest)


def _spellings(name: str) -> set[str]:
    return {name, quote(name, errors="surrogateescape"), name.replace(" ", "%20")}


def has_stem(snapshot: Snapshot, path: str) -> bool:
    """Whether something is at the path, or would be if the path had an extension."""
    folder, name = posixpath.split(path)
    return snapshot.kind(path) in ("file", "folder") or name in snapshot.once(_stems_in, folder)


def _stems_in(folder: str, snapshot: Snapshot) -> set[str]:
    return {name.partition(".")[0] for name in snapshot.names_in(folder)}
